"""A held call as one of a run's `interruptions`. Importing this module sets the hooks."""

import dataclasses
from typing import Any

from agents import Agent, RunContextWrapper
from agents.run_internal import tool_execution

from masguard.adapters.pausing import HELD, HeldCalls
from masguard.boundary.patching import Body, patch
from masguard.boundary.speaker import Speaker
from masguard.boundary.tap import Tap
from masguard.core.sync import in_thread


def can_pause(speaker: Speaker) -> bool:
    return isinstance(speaker.holder, Agent)


async def _evaluate(tap: Tap, original: Body, tool: Any, context: Any, arguments: str, call_id: str) -> Any:
    evaluation = await original(tool, context, arguments, call_id)
    held: HeldCalls | None = tap.state.get(HELD)
    if held is not None and await in_thread(lambda: held.is_pending(call_id) is True):
        return dataclasses.replace(evaluation, outcome="require_approval")
    return evaluation


def _status(tap: Tap, original: Body, context: Any, tool_name: str, call_id: str, **options: Any) -> Any:
    status = original(context, tool_name, call_id, **options)
    held: HeldCalls | None = tap.state.get(HELD)
    # Only an answer to this very interruption counts, and not an earlier `always_approve`.
    if held is None or options.get("existing_pending") is None:
        return status
    if status is not None:
        held.decide(call_id, status)
        return status
    # Decided elsewhere. The SDK still asks for the tool's own approval, and the gate for the guard's.
    return True if held.is_pending(call_id) is False else None


patch(tool_execution, "evaluate_function_tool_approval", _evaluate)
patch(RunContextWrapper, "get_approval_status", _status)
