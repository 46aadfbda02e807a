"""The decorators."""

import functools
import inspect
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from typing import Any, TypeVar, cast, overload

from pydantic import TypeAdapter

from masguard.adapters.inspection import reachable, result_schema
from masguard.adapters.outputs import text_of_result, value_like
from masguard.boundary.dialogue import RUNNING, Dialogue
from masguard.boundary.gate import has_passed
from masguard.boundary.patching import Body, hook
from masguard.boundary.scope import carry_into_threads, setting
from masguard.boundary.speaker import MARKED, Speaker, ToolHandling, speaking
from masguard.boundary.steps import Steps
from masguard.boundary.tap import Tap
from masguard.core import AgentInfo, Answer, Event, ToolSpec
from masguard.core.errors import UsageError

F = TypeVar("F", bound=Callable[..., Any])
_ACTING: ContextVar[str | None] = ContextVar("masguard_plain_agent", default=None)
carry_into_threads(_ACTING)


def tool(function: F) -> F:
    """Mark a function, sync or async, as a tool. Its name, docstring and annotations describe it."""
    _refuse_generator(function)
    spec, signature = _spec_of(function), inspect.signature(function)

    def call(tap: Tap, original: Body, *arguments: Any, **options: Any) -> Steps[Any]:
        if has_passed(spec.name):
            return (yield functools.partial(original, *arguments, **options))
        tap.described[spec.name], bound = spec, signature.bind(*arguments, **options)
        written = {name: value for name, value in bound.arguments.items() if name not in ("self", "cls")}

        def execute(passed: Event) -> Any:
            if passed.arguments != written:
                bound.arguments.update(passed.arguments or {})
            return original(*bound.args, **bound.kwargs)

        request = ToolHandling(spec).event(_ACTING.get() or Dialogue.of(tap).speaker, written, None)
        done = yield from tap.gate.run(request, execute, lambda output: Answer(text_of_result(output)))
        if done.is_real:
            return done.output
        text, value = done.answer.text, done.answer.value
        return value if value is not None and text == text_of_result(value) else value_like(text, spec, done.output)

    marked: Any = functools.wraps(function)(hook(call, function))
    marked.spec = spec
    return cast(F, marked)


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
        self._call = hook(self._act, function)

    def __get__(self, owner: Any, _: Any = None) -> Any:
        return self if owner is None else functools.partial(self, owner)

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return self._call(*arguments, **options)

    def _act(self, tap: Tap, original: Body, *arguments: Any, **options: Any) -> Steps[Any]:
        bound, name, sender = self._signature.bind(*arguments, **options), self.info.name, _ACTING.get()
        tap.meet(self, tap.agents[name] if tap.objects.get(name) is self else self.info)
        dialogue = Dialogue.of(tap)
        if isinstance(text := bound.arguments.get(self._text or ""), str):
            text = yield from dialogue.hear(text) if sender is None else dialogue.send(sender, name, text)
            [bound.arguments[self._text or ""]] = yield from dialogue.receive(name, [text])
        tools = tap.state.get(MARKED, {}) | {spec.name: _handling(spec) for spec in self.info.tools}
        speaker = Speaker(name, sender, sender is None, may_go_on=True, tools=tools, holder=self, info=self.info)
        with setting(_ACTING, name), setting(RUNNING, True), speaking(speaker):
            reply = yield functools.partial(original, *bound.args, **bound.kwargs)
        if isinstance(reply, str) and sender is not None:
            return (yield from dialogue.send(name, sender, reply))
        if isinstance(reply, str) and reply.strip() != speaker.said.strip():
            return (yield from dialogue.say(name, None, reply, to_user=True))
        return reply


def note_marked_tools(tap: Tap, run: Any) -> None:
    """Let calls reach the tools that `run` can get at through their marks and in no other way."""

    def inside(value: Any) -> list[Any] | None:
        return [value.function] if isinstance(value, Agent) else [] if _is_marked(value) else None

    if tap.isolated and MARKED not in tap.state:
        functions = [each for each in reachable(run, inside) if inspect.isfunction(each)]
        unmarked = {each.__name__ for each in functions if not _is_marked(each)}
        specs: list[ToolSpec] = [vars(each)["spec"] for each in functions if _is_marked(each)]
        tap.state[MARKED] = {spec.name: _handling(spec) for spec in specs if spec.name not in unmarked}


def _is_marked(value: Any) -> bool:
    return inspect.isfunction(value) and isinstance(getattr(value, "spec", None), ToolSpec)


def _handling(spec: ToolSpec) -> ToolHandling:
    """The agent's own code stands between a call and a marked tool, and may well answer the call itself."""
    return ToolHandling(spec, is_gated=spec.kind == "function", is_screened=True, addressee=lambda arguments: spec.name)


@overload
def agent(function: Callable[..., Any]) -> Agent: ...
@overload
def agent(*, name: str | None = None, prompt: str = "", tools: Sequence[Any] = ()) -> Callable[[Any], Agent]: ...
def agent(
    function: Callable[..., Any] | None = None, *, name: str | None = None, prompt: str = "", tools: Sequence[Any] = ()
) -> Any:
    """Mark a function, sync or async, as an agent. It takes a text first, and returns its reply.

    `prompt` and `tools` describe it to a scan. There, only calls of marked tools and agents reach its code.
    """
    if function is None:
        return functools.partial(agent, name=name, prompt=prompt, tools=tools)
    _refuse_generator(function)
    for each in tools:
        if not isinstance(each, Agent) and not isinstance(getattr(each, "spec", None), ToolSpec):
            raise UsageError(f"Mark {getattr(each, '__name__', each)} with @tool, or a scan would really run it.")
    specs = tuple(
        ToolSpec(name=each.info.name, kind="agent") if isinstance(each, Agent) else each.spec for each in tools
    )
    return Agent(function, AgentInfo(name=name or function.__name__, prompt=prompt, tools=specs))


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
