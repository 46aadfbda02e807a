"""The monitors that masguard knows: one for each risk, and those that users add."""

from collections.abc import Callable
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


def all_monitors() -> dict[str, type[Monitor]]:
    found = {risk.name: monitor for risk in all_risks() if (monitor := risk.part("monitor", Monitor))} | _monitors
    for name in _methods.keys() & found.keys():
        found[name] = type(found[name].__name__, (found[name],), dict(_methods[name]))
    return found


def monitor_name(name: str, *others: str) -> str:
    """The plain form of a monitor's name, which may end in `_monitor` or `_test`. `others` are known names too."""
    known = {*(risk.name for risk in all_risks()), *_monitors, *others}
    plain = str(name).strip().lower().replace("-", "_")
    short = plain.removesuffix("_monitor").removesuffix("_test")
    for candidate in (name, plain, short):
        if candidate in known:
            return candidate
    raise unknown_name("monitor", short, known)
