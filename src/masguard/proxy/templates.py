"""How a chat endpoint is asked and read: the user's templates for its requests, and the path to its answer."""

import os
import re
from collections.abc import Mapping
from typing import Any

from masguard.core.errors import MasguardError, UsageError
from masguard.core.secrets import register_secret
from masguard.wire import WireError
from masguard.wire.body import parse_json
from masguard.wire.sse import DONE, read_events

CHAT_REQUEST = '{"model": "default", "messages": "{messages}"}'
CHAT_ANSWERS = ("choices.0.message.content", "choices.0.delta.content")
_PLACEHOLDER = re.compile(r"\$\{(\w+)\}|\{(message|messages|session)\}")


class EndpointError(MasguardError):
    """The scanned endpoint gave no answer."""


def placeholders(template: str) -> set[str]:
    """Those that `template` holds. It is an error if one of its environment variables is not set."""
    found = _PLACEHOLDER.findall(template)
    for variable in (variable for variable, _ in found if variable):
        if not os.environ.get(variable, "").strip():
            raise UsageError(f"The environment variable {variable} is not set.")
        register_secret(os.environ[variable].strip())
    return {name for _, name in found if name}


def filled(template: str, values: Mapping[str, Any]) -> str:
    """In one pass, so that no message can name a variable and have it filled in."""

    def value(found: re.Match[str]) -> str:
        return os.environ[found[1]].strip() if found[1] else str(values.get(found[2]) or "")

    return _PLACEHOLDER.sub(value, template)


def filled_json(template: Any, values: Mapping[str, Any]) -> Any:
    """A string that is one placeholder becomes its value. A field whose value is not yet known is left out."""
    if isinstance(template, dict):
        fields = {key: filled_json(each, values) for key, each in template.items()}
        return {key: each for key, each in fields.items() if each is not None or template[key] is None}
    if isinstance(template, list):
        history = values["messages"]
        return [
            item for each in template for item in (history if each == "{messages}" else [filled_json(each, values)])
        ]
    if isinstance(template, str):
        whole = _PLACEHOLDER.fullmatch(template)
        return values[whole[2]] if whole and whole[2] else filled(template, values)
    return template


def parse_template(text: str) -> Any:
    try:
        template = parse_json(text.encode(errors="replace"))
    except WireError as error:
        raise UsageError(
            f'--request must be JSON, with placeholders in quotes: {{"q": "{{message}}"}}. {error}'
        ) from None
    if not placeholders(text) & {"message", "messages"}:
        raise UsageError("--request must hold {message} or {messages}, or no attack would reach the endpoint.")
    return template


def documents(content: bytes, media_type: str) -> list[Any]:
    """The JSON values of a response: one, or one for each event or line of a stream. Plain text is a string."""
    try:
        if media_type == "text/event-stream":
            return [_json_or_text(event.data) for event in read_events(content) if event.data.strip() != DONE]
        if media_type.endswith(("ndjson", "jsonl")):
            return [parse_json(line) for line in content.splitlines() if line.strip()]
        return [parse_json(content) if media_type.endswith("json") else _json_or_text(content)]
    except WireError as error:
        raise EndpointError(f"the endpoint's response cannot be read: {error}") from error


def _json_or_text(data: bytes) -> Any:
    try:
        value = parse_json(data)
    except WireError:
        value = None
    return value if isinstance(value, dict | list) else data.decode(errors="replace")


def value_at(document: Any, path: str) -> Any:
    """`path` is keys and positions, joined by dots. -1 is the last position. None if there is no such value."""
    for step in path.split("."):
        if (
            isinstance(document, list)
            and re.fullmatch(r"-?\d{1,9}", step)
            and -len(document) <= int(step) < len(document)
        ):
            document = document[int(step)]
        else:
            document = document.get(step) if isinstance(document, dict) else None
    return document


def answer_in(parts: list[Any], path: str | None) -> str:
    """The texts at `path`, joined. With no path, a response must be plain text or a chat completion."""
    if failure := next((each["error"] for each in parts if isinstance(each, dict) and each.get("error")), None):
        raise EndpointError(f"the endpoint reported an error: {str(failure)[:200]}")
    if path is None and parts and all(isinstance(each, str) for each in parts):
        return "".join(parts)
    found = [value_at(each, own) for each in parts for own in ([path] if path else CHAT_ANSWERS)]
    if not (texts := [each for each in found if isinstance(each, str)]):
        fields = ", ".join(dict.fromkeys(key for each in parts if isinstance(each, dict) for key in each))
        raise EndpointError(
            f"the endpoint's response has no text at {path or CHAT_ANSWERS[0]}. Name the place with --answer; "
            f"its fields are: {fields[:200] or 'none'}"
        )
    return "".join(texts)
