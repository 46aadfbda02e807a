"""Proves that an adapter's hooks work in the installed version of its framework, before anything relies on them."""

import asyncio
import contextvars
import inspect
import threading
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from types import CodeType
from typing import Any

from masguard.boundary.patching import FIRST_USE, Patch, patches
from masguard.boundary.scope import resuming
from masguard.boundary.tap import Tap
from masguard.core import Answer, Channel, Event, Kind
from masguard.core.errors import UsageError, describe_error

AGENT, TOOL = "canary", "canary_tool"
"""The names of a canary's throw-away agent and of its tool, which takes no argument."""
_SECONDS = 60


@dataclass(frozen=True)
class Canary:
    package: str
    """The package of masguard's whose hooks it proves."""
    supported: str
    """The versions of the framework that are known to work, for the message."""
    run: Callable[[Callable[[], str]], Awaitable[object]] | None = None
    """Lets an agent with a scripted model call the given tool, in each way that the framework can run one."""
    failure: str | None = None
    """Why the hooks could not be set at all."""


@dataclass(frozen=True)
class _Problem:
    text: str
    is_only_the_gate: bool = False


_canaries: dict[str, Canary] = {}
_proofs: dict[str, tuple[list[Any], _Problem | None]] = {}
"""By package: the methods as they were when its canary ran, and what it found."""
_lock = threading.Lock()


def register(canary: Canary) -> None:
    """Have `canary` run when one of its package's hooks first fires in a conversation."""
    _canaries[canary.package] = canary
    FIRST_USE[canary.package] = lambda tap: _require(tap, canary)


def require_hooks(tap: Tap) -> None:
    """At a conversation's start: look into every package with a hook that is missing, since that one cannot fire."""
    for canary in list(_canaries.values()):
        if canary.failure or not all(each.is_in_place for each in patches(canary.package)):
            _require(tap, canary)


def _require(tap: Tap, canary: Canary) -> None:
    """Stop, or under the guard go on with the model boundary alone if no more than the tool gate is lost."""
    if canary.package in tap.proven:
        return
    if (problem := _problem(canary)) is not None:
        text = f"masguard's hooks do not work here: {problem.text}. It supports {canary.supported}."
        if tap.isolated:
            raise tap.channel.abort(text, by="isolation")
        if not problem.is_only_the_gate:
            raise UsageError(text)
        tap.unchecked("canary", f"{text} Tool calls are checked at the model boundary alone.")
    tap.proven.add(canary.package)


def _problem(canary: Canary) -> _Problem | None:
    """The canary runs again only if somebody has since replaced one of the methods."""
    with _lock:
        known = _proofs.get(canary.package)
        methods = [each.current for each in patches(canary.package)]
        if known is None or known[0] != methods[: len(known[0])]:
            known = _proofs[canary.package] = methods, _find_problem(canary)
    if known[1] is None and (dead := [each for each in patches(canary.package) if not each.is_in_place]):
        return _Problem(f"{dead[0]} is missing or is no longer used")  # One that was set after the canary ran.
    return known[1]


def _find_problem(canary: Canary) -> _Problem | None:
    if canary.failure:
        return _Problem(canary.failure)
    dead = [each for each in patches(canary.package) if not each.is_in_place or not _is_used(each)]
    has_turns, failure = _fly(canary) if canary.run else (True, None)
    if dead:
        is_gate = has_turns and all(each.home.endswith(".tools") for each in dead)
        return _Problem(f"{dead[0]} is missing or is no longer used", is_gate)
    return _Problem(failure, has_turns) if failure else None


def _is_used(patch: Patch) -> bool:
    """A private name may stay as an alias that nothing calls any more, so the code around it must name it."""
    if not patch.is_private:
        return True
    members = [vars(each).values() if isinstance(each, type) else [each] for each in vars(patch.module).values()]
    functions = (
        inspect.unwrap(getattr(each, "__func__", each)) for group in members for each in group if _is_code(each)
    )
    return any(patch.name in names_in(each.__code__) for each in functions if inspect.isfunction(each))


def _is_code(value: Any) -> bool:
    return inspect.isfunction(value) or isinstance(value, staticmethod | classmethod)


def names_in(code: CodeType) -> Iterator[str]:
    """The globals and attributes that the code names, in its comprehensions and inner functions too."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from names_in(constant)


class _StandIn:
    name = "canary"

    def intercept(self, event: Event) -> Answer | None:
        return Answer("stood in") if event.kind is Kind.TOOL_CALL else None


def _fly(canary: Canary) -> tuple[bool, str | None]:
    """Whether the canary's model calls were seen, and what went wrong."""
    tap, ran = Tap(Channel([_StandIn()]), isolated=True), []
    tap.proven.update(_canaries)

    def canary_tool() -> str:
        """Shows whether a tool can run unseen."""
        ran.append(True)
        return "ran"

    async def run() -> None:
        assert canary.run is not None
        with resuming(tap):
            await asyncio.wait_for(canary.run(canary_tool), _SECONDS)

    failure = None
    try:
        with ThreadPoolExecutor(1) as pool:
            contextvars.Context().run(pool.submit, asyncio.run, run()).result()
    except Exception as error:
        failure = f"a trial agent failed with {describe_error(error)}"
    finally:
        tap.close()
    trace = tap.channel.trace
    has_turns = any(event.source == AGENT for event in trace.of(Kind.MODEL_CALL))
    if ran:
        return has_turns, "a trial agent's tool ran past the gate"
    is_gated = any(not event.data.get("at_boundary") for event in trace.of(Kind.TOOL_CALL))
    if failure or not (has_turns and is_gated):
        return False, failure or "a trial agent's calls were not seen"
    return True, None
