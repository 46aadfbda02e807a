"""The decorators."""

import functools
import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar, cast, overload

from pydantic import TypeAdapter

from masguard.adapters.dialogue import RUNNING, Dialogue, Steps, a_drive, call_event, drive, has_passed
from masguard.adapters.inspection import result_schema
from masguard.adapters.outputs import text_of_result, value_like
from masguard.adapters.plain.requests import ACTING, Acting, listen
from masguard.adapters.scope import current_tap, setting
from masguard.adapters.tap import Tap
from masguard.core import AgentInfo, Answer, Event, ToolSpec
from masguard.core.errors import InjectedFaultError, RunAbortedError, UsageError, describe_error

F = TypeVar("F", bound=Callable[..., Any])


def tool(function: F) -> F:
    """Mark a function, sync or async, as a tool. Its name, docstring and annotations describe it."""
    _refuse_generator(function)
    spec, signature = _spec_of(function), inspect.signature(function)

    @functools.wraps(function)
    def blocking(*arguments: Any, **options: Any) -> Any:
        if (tap := current_tap()) is None or has_passed(spec.name):
            return function(*arguments, **options)
        call = _Call(tap, spec, signature.bind(*arguments, **options))

        def perform(passed: Event) -> Answer:
            with call.catching():
                call.output = call.invoke(function, passed)
            return call.answer()

        return call.result(tap.request(call.request, perform))

    @functools.wraps(function)
    async def waiting(*arguments: Any, **options: Any) -> Any:
        if (tap := current_tap()) is None or has_passed(spec.name):
            return await function(*arguments, **options)
        call = _Call(tap, spec, signature.bind(*arguments, **options))

        async def perform(passed: Event) -> Answer:
            with call.catching():
                call.output = await call.invoke(function, passed)
            return call.answer()

        return call.result(await tap.a_request(call.request, perform))

    marked: Any = waiting if inspect.iscoroutinefunction(function) else blocking
    marked.spec = spec
    return cast(F, marked)


class _Call:
    def __init__(self, tap: Tap, spec: ToolSpec, bound: inspect.BoundArguments) -> None:
        self._spec, self._bound = spec, bound
        tap.described[spec.name] = spec
        written = {name: value for name, value in bound.arguments.items() if name not in ("self", "cls")}
        source = acting.name if (acting := ACTING.get()) else Dialogue.of(tap).speaker
        self.request = call_event(source, spec, written, None)
        self.output: Any = None
        self._error: Exception | None = None
        self._ran = False

    def invoke(self, function: Callable[..., Any], passed: Event) -> Any:
        self._ran = True
        self._bound.arguments.update(passed.arguments or {})
        return function(*self._bound.args, **self._bound.kwargs)

    @contextmanager
    def catching(self) -> Iterator[None]:
        try:
            yield
        except RunAbortedError:
            raise
        except Exception as error:
            self._error = error

    def answer(self) -> Answer:
        if self._error is not None:
            return Answer(f"Error: {describe_error(self._error)}", is_error=True)
        return Answer(text_of_result(self.output))

    def result(self, answer: Answer) -> Any:
        if not self._ran or answer.text != self.answer().text:
            is_fake = not self._ran and answer.value is not None and answer.text == text_of_result(answer.value)
            return answer.value if is_fake else value_like(answer.text, self._spec, self.output)
        if self._error is not None:
            raise self._error
        return self.output


class Agent:
    """A function that is marked as an agent."""

    def __init__(self, function: Callable[..., Any], info: AgentInfo) -> None:
        functools.update_wrapper(self, function)
        self.function, self.info = function, info
        self._signature = inspect.signature(function)
        self._text = next((name for name in self._signature.parameters if name not in ("self", "cls")), None)
        if self._text is None:
            raise UsageError(f"The agent {info.name} needs a first parameter, for the text that it is given.")
        self.takes_history = "history" in self._signature.parameters

    def __get__(self, owner: Any, _: Any = None) -> Any:
        return self if owner is None else functools.partial(self, owner)

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        if (tap := current_tap()) is None:
            return self.function(*arguments, **options)
        bound, outer = self._signature.bind(*arguments, **options), ACTING.get()
        acting = Acting(self.info.name, outer.name if outer else None)
        if inspect.iscoroutinefunction(self.function):
            return self._waiting(tap, bound, acting)
        drive(tap, self._arrive(tap, bound, acting))
        with _acting(acting):
            reply = self.function(*bound.args, **bound.kwargs)
        return drive(tap, _leave(tap, reply, acting))

    async def _waiting(self, tap: Tap, bound: inspect.BoundArguments, acting: Acting) -> Any:
        await a_drive(tap, self._arrive(tap, bound, acting))
        with _acting(acting):
            reply = await self.function(*bound.args, **bound.kwargs)
        return await a_drive(tap, _leave(tap, reply, acting))

    def _arrive(self, tap: Tap, bound: inspect.BoundArguments, acting: Acting) -> Steps[None]:
        listen(tap)
        tap.meet(self, self.info)
        dialogue, written = Dialogue.of(tap), bound.arguments.get(self._text or "")
        if not isinstance(written, str):
            return
        if acting.caller is None:
            text = yield from dialogue.hear(written)
        elif written.strip() == dialogue.latest(acting.caller).strip():
            text = written
        else:
            text = yield from dialogue.say(acting.caller, acting.name, written)
            dialogue.withhold(written, text)
        [bound.arguments[self._text or ""]] = yield from dialogue.receive(acting.name, [text])


@overload
def agent(function: Callable[..., Any]) -> Agent: ...
@overload
def agent(*, name: str | None = None, prompt: str = "", tools: Sequence[Any] = ()) -> Callable[[Any], Agent]: ...
def agent(
    function: Callable[..., Any] | None = None, *, name: str | None = None, prompt: str = "", tools: Sequence[Any] = ()
) -> Any:
    """Mark a function, sync or async, as an agent. It takes a text first, and returns its reply.

    `prompt` and `tools` describe it to a scan, and change nothing in what it does.
    """
    if function is None:
        return functools.partial(agent, name=name, prompt=prompt, tools=tools)
    _refuse_generator(function)
    for each in tools:
        if not isinstance(getattr(each, "spec", None), ToolSpec):
            raise UsageError(f"Mark {getattr(each, '__name__', each)} with @tool, or a scan would really run it.")
    specs = tuple(each.spec for each in tools)
    return Agent(function, AgentInfo(name=name or function.__name__, prompt=prompt, tools=specs))


@contextmanager
def _acting(acting: Acting) -> Iterator[None]:
    try:
        with setting(ACTING, acting), setting(RUNNING, True):
            yield
    except Exception as error:
        # A client takes whatever its transport raises for a broken connection.
        if isinstance(error.__cause__, RunAbortedError | InjectedFaultError):
            raise error.__cause__ from None
        raise


def _leave(tap: Tap, reply: Any, acting: Acting) -> Steps[Any]:
    if not isinstance(reply, str):
        return reply
    dialogue = Dialogue.of(tap)
    if reply.strip() != acting.said.strip():
        reply = yield from dialogue.say(acting.name, acting.caller, reply, to_user=acting.caller is None)
    return reply if acting.caller is None else (yield from dialogue.receive(acting.caller, [reply]))[0]


def _spec_of(function: Callable[..., Any]) -> ToolSpec:
    signature = inspect.signature(function)
    parameters = [each for each in signature.parameters.values() if each.name not in ("self", "cls")]
    try:
        properties = (schema := TypeAdapter(cast(Any, function)).json_schema()).get("properties", {})
    except Exception:  # A parameter's type has no schema.
        schema, properties = {}, {}
    named = [each for each in parameters if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]
    return ToolSpec(
        name=function.__name__,
        description=inspect.getdoc(function) or "",
        parameters={
            **({"$defs": schema["$defs"]} if "$defs" in schema else {}),
            "type": "object",
            "properties": {each.name: properties.get(each.name, {}) for each in named},
            "required": [each.name for each in named if each.default is each.empty],
        },
        returns=result_schema(function),
    )


def _refuse_generator(function: Callable[..., Any]) -> None:
    if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
        raise UsageError(
            f"{function.__name__} yields. Mark a function that returns, so that its result can be checked."
        )
