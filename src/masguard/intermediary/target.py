"""What the user handed over: a live object, a factory or a `run(task)` function."""

import inspect
from collections.abc import Callable
from typing import Any, Literal

from masguard.adapters import Adapter, Tap
from masguard.adapters.frameworks import adapt
from masguard.adapters.function import FunctionAdapter
from masguard.core.errors import MasguardError, UsageError, describe_error
from masguard.core.sync import call_anyhow

_SUPPORTED = (
    "Give an AG2 classic GroupChatManager, Pattern, ConversableAgent or (initiator, recipient) pair, an AG2 1.x Agent "
    "or network, a compiled LangGraph graph, an Agent of the OpenAI Agents SDK, an Adapter, a "
    "function that builds one of those, or a function run(task)."
)


class Target:
    def __init__(self, mas: Any, options: dict[str, Any]) -> None:
        self._mas = mas
        self.options = options
        self._live = adapt(mas, **options)
        self.kind: Literal["live", "factory", "function"] = "live" if self._live else _kind_of(mas)
        if self.kind == "function" and options:
            raise UsageError(f"A run(task) function starts its own chats, so {', '.join(options)} cannot apply.")
        carried = self._live.task if self._live else getattr(mas, "task", None)
        self.task = carried if isinstance(carried, str) else None

    async def build(self, tap: Tap) -> Adapter:
        """The adapter for one conversation. `tap` must be current, for the tasks that a factory starts."""
        if self._live is not None:
            return self._live
        if self.kind == "function":
            return FunctionAdapter(self._mas, tap)
        name = getattr(self._mas, "__name__", "the factory")
        try:
            system = await call_anyhow(self._mas)
        except MasguardError:
            raise
        except Exception as error:
            raise UsageError(f"{name}() failed: {describe_error(error)}") from error
        adapter = adapt(system, **self.options)
        if adapter is None and tap.agents:
            raise UsageError(f"{name}() starts a chat of its own, so it must take the task: def {name}(task).")
        if adapter is None:
            raise UsageError(f"{name}() returned {_type_name(system)}, which is not supported. {_advice(system)}")
        self.task = self.task or adapter.task
        return adapter


def _kind_of(mas: Any) -> Literal["factory", "function"]:
    if not callable(mas):
        raise UsageError(f"The target is {_type_name(mas)}, which is not supported. {_advice(mas)}")
    try:
        signature = inspect.signature(mas)
    except ValueError as error:
        raise UsageError(f"The target {mas!r} is not supported. {_SUPPORTED}") from error
    takes_task = next(iter(signature.parameters), None) == "task" and not (
        inspect.isclass(mas) and issubclass(mas, Adapter)
    )
    if _accepts(signature.bind) and not takes_task:
        return "factory"
    if _accepts(signature.bind, "task"):
        return "function"
    raise UsageError(f"The target function takes {signature}. A factory takes no argument, and run(task) takes one.")


def _accepts(bind: Callable[..., Any], *arguments: Any) -> bool:
    try:
        bind(*arguments)
    except TypeError:
        return False
    return True


def _advice(value: Any) -> str:
    near = {"GroupChat": "Give the GroupChatManager that runs it.", "StateGraph": "Give what its compile() returns."}
    return near.get(type(value).__name__, _SUPPORTED)


def _type_name(value: Any) -> str:
    return "None" if value is None else f"a {type(value).__name__}"
