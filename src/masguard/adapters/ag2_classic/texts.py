"""Reads and replaces the text of the framework's messages, which are strings or dictionaries."""

from typing import Any, TypeAlias

from masguard.adapters import content
from masguard.core import Event

Message: TypeAlias = dict[str, Any]


def as_dict(message: Any) -> Message:
    if message is None or isinstance(message, str):
        return {"content": message}
    return message if isinstance(message, dict) else dict(message)


def text_of(message: Any) -> str:
    return content.text_of(as_dict(message).get("content"))


def as_passed(message: Any, event: Event) -> Any:
    """`message` as the chain left its event. It is the same object if nothing changed."""
    if event.took_effect and event.text == text_of(message):
        return message
    if isinstance(message, str):
        return event.text
    message = as_dict(message)
    return {**message, "content": content.with_text(message.get("content") if event.took_effect else "", event.text)}


def calls_of(message: Any) -> list[Message]:
    """The `name` and `arguments` of each call in `message`, in either API style."""
    message = as_dict(message)
    calls = [call.get("function") or {} for call in message.get("tool_calls") or ()]
    return [*calls, message["function_call"]] if message.get("function_call") else calls


def is_result(message: Any) -> bool:
    return as_dict(message).get("role") in ("tool", "function")
