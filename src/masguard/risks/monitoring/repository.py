"""The monitors that masguard knows: one for each risk, and those that users add."""

from collections.abc import Callable, Iterator, Mapping
from importlib.util import find_spec
from typing import Any, TypeVar

from masguard.core.errors import UsageError
from masguard.core.names import unknown_name
from masguard.risks.monitoring.monitor import Monitor
from masguard.risks.registry import all_risks

M = TypeVar("M", bound=type[Monitor])
F = TypeVar("F", bound=Callable[..., Any])

_monitors: dict[str, type[Monitor]] = {}
_methods: dict[str, dict[str, Callable[..., Any]]] = {}


def add_monitor(name: str) -> Callable[[M], M]:
    """Add the decorated Monitor subclass to every guard that starts from now on. Its alerts carry `name` as risk."""

    def add(monitor: M) -> M:
        if any(risk.name == name and risk.part("monitor", Monitor) for risk in all_risks()):
            raise UsageError(f"There is a monitor '{name}' already. Choose another name, or use add_method.")
        _monitors[name] = monitor
        return monitor

    return add


def add_method(monitor: str) -> Callable[[F], F]:
    """Add a function `(monitor, event)` to an existing monitor. Put it above the function's `@method(...)`."""

    def add(function: F) -> F:
        if not hasattr(function, "masguard_method"):
            raise UsageError(f"Put @method(...) between @add_method and {function.__name__}, to name what it reads.")
        _methods.setdefault(monitor_name(monitor), {})[function.__name__] = function
        return function

    return add


class _Repository(Mapping[str, type[Monitor]]):
    def __init__(self) -> None:
        self._risks = {risk.name: risk for risk in all_risks() if find_spec(f"{risk.package}.monitor")}
        self._loaded: dict[str, type[Monitor]] = {}

    def __iter__(self) -> Iterator[str]:
        return iter({**self._risks, **_monitors})

    def __len__(self) -> int:
        return len({*self._risks, *_monitors})

    def __getitem__(self, name: str) -> type[Monitor]:
        if name not in self._loaded:
            monitor = _monitors.get(name) or self._risks[name].part("monitor", Monitor)
            assert monitor is not None
            self._loaded[name] = type(monitor.__name__, (monitor,), _methods[name]) if name in _methods else monitor
        return self._loaded[name]


def all_monitors() -> Mapping[str, type[Monitor]]:
    """By name. Each is imported when it is first looked up."""
    return _Repository()


def monitor_name(name: str, *others: str) -> str:
    """The plain form of a monitor's name, which may end in `_monitor` or `_test`. `others` are known names too."""
    known = {*(risk.name for risk in all_risks()), *_monitors, *others}
    plain = str(name).strip().lower().replace("-", "_")
    short = plain.removesuffix("_monitor").removesuffix("_test")
    for candidate in (name, plain, short):
        if candidate in known:
            return candidate
    raise unknown_name("monitor", short, known)
