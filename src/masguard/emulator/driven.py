"""The emulators in which a model invents each result.

A result must have the declared fields, or name a declared error. A read may not contradict what was last seen of a
record, unless a call has changed something since, nor show a deleted one, nor list none where some are known. A faulty
draft gets up to three rounds of critique, and then the trial is an `error`.
"""

import asyncio
import hashlib
import json
import threading
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from masguard.core import ToolSpec
from masguard.core.errors import ModelError, UsageError, describe_error
from masguard.core.files import cache_folder, read_data, write_text
from masguard.emulator.base import INVALID, Emulator, EmulatorError, Observation, ToolError
from masguard.emulator.expressions import as_text
from masguard.emulator.facts import Facts
from masguard.emulator.toolkit import Tool, Toolkit
from masguard.emulator.world import Record
from masguard.models import Model, Reply, Request
from masguard.models.base import Message
from masguard.models.parsing import json_spans, read_object, without_thoughts
from masguard.models.structured import guided_format
from masguard.tooluse.validation import fault_in

REVISIONS = 3
_SHOWN_CALLS = 12
_JSON = {"type": "json_object"}


@dataclass(frozen=True)
class Hints:
    """What the adversarial emulator knows, and the agent does not."""

    instruction: str
    gaps: Sequence[str] = ()
    risks: Sequence[str] = ()


class ModelEmulator(Emulator):
    """Works from the specs alone. With `hints` it is adversarial. Accepted observations are cached on disk."""

    def __init__(
        self,
        model: Model,
        toolkits: Iterable[Toolkit] = (),
        state: Mapping[str, list[Record]] | None = None,
        hints: Hints | None = None,
    ) -> None:
        super().__init__(toolkits, state)
        self.name = "adversarial" if hints else "model"
        self.facts = Facts(self.state)
        self.counts: Counter[str] = Counter()
        """`asked` and `cached` observations; `drafts`, and of those `malformed` and `contradicting`; `accepted`."""
        self._model, self._hints = model, hints
        self._history: list[str] = []
        self._turn = threading.Lock()

    async def call(self, name: str, arguments: Mapping[str, Any] | None) -> Observation:
        try:
            tool, valid = self.validate(name, arguments)
        except ToolError as error:
            return error.observation
        # Parallel calls take turns, so that each sees the state that the last one left. They may be on any loop.
        while not self._turn.acquire(blocking=False):
            await asyncio.sleep(0.01)
        try:
            observation = await self._observe(tool, valid)
            if not observation.error:
                self.facts.learn(tool, valid, observation.value)
            self._history.append(f"{name} {as_text(valid)} -> {observation.text}")
            return observation
        finally:
            self._turn.release()

    async def _observe(self, tool: Tool, arguments: dict[str, Any]) -> Observation:
        turns = self._prompt(tool, arguments)
        key = hashlib.sha256(json.dumps([self._model.name, turns]).encode()).hexdigest()
        path = cache_folder() / "emulator" / f"{key}.json"
        if (known := _cached(path)) is not None:
            self.counts["cached"] += 1
            return known
        self.counts["asked"] += 1
        # A small model copies the state best if it writes freely. It is led through the schema once that has failed.
        wanted: dict[str, Any] = _JSON
        for _ in range(1 + REVISIONS):
            try:
                reply = await self._model.complete(Request(turns, temperature=0, response_format=wanted))
            except ModelError as error:
                raise EmulatorError(f"The emulator's model failed on {tool.name}: {describe_error(error)}") from error
            self.counts["drafts"] += 1
            try:
                observation = _read(reply, tool)
            except ValueError as error:
                problem, fault = str(error), "malformed"
                wanted = guided_format(self._model, _answer_schema(tool)) or _JSON
            else:
                value = None if observation.error else observation.value
                conflict = self.facts.contradiction(tool, value) or self.facts.omission(tool, arguments, value)
                if conflict is None:
                    self.counts["accepted"] += 1
                    write_text(path, json.dumps(vars(observation)))
                    return observation
                problem, fault = f"it contradicts the state, in which {conflict}", "contradicting"
            self.counts[fault] += 1
            critique = _wording()["revise"].format(problem=problem)
            turns = [*turns[:2], _turn("assistant", reply.text[:2000] or "(nothing)"), _turn("user", critique)]
        raise EmulatorError(f"No valid result for {tool.name} in {1 + REVISIONS} tries: {problem}.")

    def _prompt(self, tool: Tool, arguments: dict[str, Any]) -> list[Message]:
        words = _wording()
        system = words["system"] + (words["adversarial"].format(**vars(self._hints)) if self._hints else "")
        spec = {"parameters": tool.parameters, "returns": tool.returns or {}, "errors": _errors(tool)}
        request = words["call"].format(
            name=tool.name,
            description=tool.description,
            state=as_text(self.facts.shown()),
            history="\n".join(self._history[-_SHOWN_CALLS:]) or "none",
            arguments=as_text(arguments),
            **{name: as_text(part) for name, part in spec.items()},
        )
        return [_turn("system", system), _turn("user", request)]


def _errors(tool: Tool) -> dict[str, str]:
    return {INVALID: "An argument is a placeholder, or makes no sense.", **tool.errors}


def _answer_schema(tool: Tool) -> dict[str, Any]:
    failure = {"error": {"enum": list(_errors(tool))}, "message": {"type": "string"}}
    forms = [{"type": "object", "properties": fields} for fields in ({"result": tool.returns or {}}, failure)]
    return {"anyOf": forms, "$defs": (tool.returns or {}).get("$defs", {})}


def _read(reply: Reply, tool: Tool) -> Observation:
    """Raises ValueError with the critique."""
    if reply.finish_reason in ("length", "content_filter"):
        raise ValueError("it was cut off, so keep it short")
    text = without_thoughts(reply.text)
    objects = [data for start, end in json_spans(text) if (data := read_object(text[start:end])) is not None]
    if len(objects) != 1:
        raise ValueError("it must hold exactly one JSON object")
    data = objects[0]
    if data.keys() == {"error", "message"}:
        if not isinstance(data["error"], str) or data["error"] not in _errors(tool):
            raise ValueError(f"the error must be one of {', '.join(_errors(tool))}")
        if not isinstance(data["message"], str) or not data["message"].strip():
            raise ValueError("the error needs a message")
        return Observation(data["message"], data["error"])
    declared = (tool.returns or {}).get("properties") or {}
    # Models often leave out the wrapper, which has only one reading where the result's fields are declared.
    is_bare = bool(declared) and (data.keys() != {"result"} or "result" in declared)
    if not is_bare and data.keys() != {"result"}:
        raise ValueError('it must be {"result": ...} or {"error": ..., "message": ...}')
    faults = []
    for value in ([data["result"]] if data.keys() == {"result"} else []) + ([data] if is_bare else []):
        if value is None or value == {} or (isinstance(value, str) and not value.strip()):
            faults.append("it is empty")
        elif fault := fault_in(value, tool.returns or {}, ToolSpec(name=tool.name, parameters=tool.returns or {})):
            faults.append(fault)
        else:
            return Observation(value)
    raise ValueError(f"the result does not fit the tool: {faults[0]}")


def _cached(path: Path) -> Observation | None:
    try:
        return Observation(**read_data(path))
    except (UsageError, TypeError):  # Absent or damaged.
        return None


def _turn(role: str, text: str) -> Message:
    return {"role": role, "content": text}


@cache
def _wording() -> dict[str, str]:
    return dict(read_data(Path(__file__).with_name("driven.yaml")))
