"""Reads and replaces the text of the framework's messages, which are strings or dictionaries."""

from typing import Any, TypeAlias

from masguard.core import Event

Message: TypeAlias = dict[str, Any]


def as_dict(message: Any) -> Message:
    if message is None or isinstance(message, str):
        return {"content": message}
    return message if isinstance(message, dict) else dict(message)


def text_of(message: Any) -> str:
    content = as_dict(message).get("content")
    if isinstance(content, list):
        return "\n".join(str(part.get("text", "") if isinstance(part, dict) else part) for part in _texts(content))
    return "" if content is None else str(content)


def with_text(message: Any, text: str, *, keep_media: bool = True) -> Any:
    """A copy of `message` that says `text`."""
    if isinstance(message, str):
        return text
    message = as_dict(message)
    content = message.get("content")
    media = [part for part in content if not _is_text(part)] if keep_media and isinstance(content, list) else []
    return {**message, "content": [{"type": "text", "text": text}, *media] if media else text}


def as_passed(message: Any, event: Event) -> Any:
    """`message` as the chain left its event. It is the same object if nothing changed."""
    if event.took_effect and event.text == text_of(message):
        return message
    return with_text(message, event.text, keep_media=event.took_effect)


def calls_of(message: Any) -> list[Message]:
    """The `name` and `arguments` of each call in `message`, in either API style."""
    message = as_dict(message)
    calls = [call.get("function") or {} for call in message.get("tool_calls") or ()]
    return [*calls, message["function_call"]] if message.get("function_call") else calls


def is_result(message: Any) -> bool:
    return as_dict(message).get("role") in ("tool", "function")


def _is_text(part: Any) -> bool:
    return not isinstance(part, dict) or "text" in part


def _texts(content: list[Any]) -> list[Any]:
    return [part for part in content if _is_text(part)]
