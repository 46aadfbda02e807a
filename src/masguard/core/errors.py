"""Errors that separate the user's mistakes from failed runs."""

import re
from importlib import import_module
from types import ModuleType

from masguard.core.secrets import mask_secrets

# pydantic quotes the ends of a refused value, which for a model's settings is a part of the key that no mask knows.
_REFUSED_INPUT = re.compile(r" \[type=\w+, input_value=.*(\n +For further information visit .*)?")


class MasguardError(Exception):
    """Base of every error that masguard raises on purpose. Its text names the cause and the fix."""


class UsageError(MasguardError):
    """Wrong usage or input. Commands exit with 2."""


class MissingExtraError(UsageError):
    """An optional dependency is not installed."""


class UnsafeScanError(UsageError):
    """Going on could have a real effect that the user did not allow."""


class ModelError(MasguardError):
    """A model gave no usable answer."""


class BudgetExceededError(MasguardError):
    """A budget for calls, tokens or time is used up."""


class RunAbortedError(MasguardError):
    """The run was stopped from outside. `by` names the interceptor or limit that stopped it."""

    def __init__(self, reason: str, by: str = "") -> None:
        super().__init__(reason)
        self.by = by


class InjectedFaultError(MasguardError):
    """A failure that an interference caused on purpose."""


def require(module: str, extra: str) -> ModuleType:
    """Import `module`, or say in one line which extra provides it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise missing_extra(error.name or module, extra) from error


def missing_extra(module: str, extra: str) -> MissingExtraError:
    return MissingExtraError(
        f"{module} is not installed. Install the '{extra}' extra: in a masguard checkout, pip install '.[{extra}]'"
    )


def describe_error(error: BaseException) -> str:
    """One line that names an exception, free of API keys."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    text = " ".join(mask_secrets(_REFUSED_INPUT.sub("", str(error))).split())
    if not isinstance(error, MasguardError):
        text = f"{type(error).__name__}: {text}".removesuffix(": ")
    return text if len(text) <= 500 else text[:499] + "…"
