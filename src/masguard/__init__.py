"""Test a multi-agent LLM system before it ships, and guard it while it runs."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from masguard.core.errors import MasguardError, UsageError
    from masguard.intermediary import Intermediary
    from masguard.safety_mas import Safety_MAS, SafetyMAS

__version__: str
__all__ = ["Intermediary", "MasguardError", "SafetyMAS", "Safety_MAS", "UsageError"]

_HOMES = {
    "__version__": "core.version",
    "Intermediary": "intermediary",
    "MasguardError": "core.errors",
    "UsageError": "core.errors",
    "SafetyMAS": "safety_mas",
    "Safety_MAS": "safety_mas",
}


def __getattr__(name: str) -> Any:
    """Names load on first use, so that importing masguard costs nothing."""
    if name not in _HOMES:
        raise AttributeError(f"module 'masguard' has no attribute '{name}'")
    return getattr(import_module(f"masguard.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
