"""Looks through the framework's function wrappers, which hide what they stand for."""

import functools
import inspect
from typing import Any

from autogen.agentchat.group.group_utils import _create_on_condition_handoff_function

_HANDOFF = _create_on_condition_handoff_function(None).__code__
# The framework's wrappers that set no `__wrapped__`, and the variable that holds the user's function in each.
_HIDDEN = {"_sync_wrapper": "f", "_async_wrapper": "f"}


def captured(function: Any, name: str) -> Any:
    """The variable `name` of a closure, or None."""
    code = getattr(function, "__code__", None)
    if code is None or name not in code.co_freevars:
        return None
    return function.__closure__[code.co_freevars.index(name)].cell_contents


def nested_chats(reply_function: Any) -> list[dict[str, Any]]:
    """The chats that a reply function made by `register_nested_chats` starts."""
    code = getattr(reply_function, "__code__", None)
    is_nested = code is not None and code.co_name == "wrapped_reply_func"
    return list(captured(reply_function, "chat_queue") or ()) if is_nested else []


def innermost(function: Any) -> Any:
    """The function that the user, or the framework, first wrote."""
    while True:
        function = inspect.unwrap(function)
        if isinstance(function, functools.partial):
            function = function.func
        elif inner := captured(function, _HIDDEN.get(getattr(function, "__name__", ""), "")):
            function = inner
        else:
            return function


def is_handoff(function: Any) -> bool:
    """Whether the framework made `function` to pass the turn on. A name proves nothing."""
    return getattr(innermost(function), "__code__", None) is _HANDOFF


def is_users(function: Any) -> bool:
    """Whether `function` is code from outside the framework."""
    if not callable(function):
        return False
    function = innermost(function)
    return (getattr(function, "__module__", None) or "").partition(".")[0] != "autogen"
