"""The rules by which providers reject a history. They read the body itself, so that they also check the codecs."""

from itertools import groupby, takewhile

from masguard.wire import Json, WireError
from masguard.wire.body import Node
from masguard.wire.gemini_fields import field, members

_ANSWERED_BY_THE_APP = ("function_call", "custom_tool_call", "shell_call", "apply_patch_call", "computer_call")


def check_responses(items: list[Json]) -> None:
    waiting: list[object] = []
    for item in items:
        kind = item.get("type") or ""
        if kind in _ANSWERED_BY_THE_APP:
            waiting.append(item.get("call_id"))
        elif kind.removesuffix("_output") in _ANSWERED_BY_THE_APP:
            if item.get("call_id") not in waiting:
                raise WireError(f"No tool call found for function call output with call_id {item.get('call_id')}.")
            waiting.remove(item.get("call_id"))
    if waiting:
        raise WireError(f"No tool output found for function call {waiting[0]}.")


def check_messages(messages: list[Json]) -> None:
    waiting: list[str] = []
    # Neighbouring messages of one role count as one.
    for _, turn in groupby(messages, lambda message: message["role"]):
        blocks = [block for message in turn for block in _blocks(message)]
        if not blocks or any(block["type"] == "text" and not (block.get("text") or "").strip() for block in blocks):
            raise WireError("messages: text content blocks must be non-empty.")
        results = [block["tool_use_id"] for block in blocks if block["type"] == "tool_result"]
        leading = list(takewhile(lambda block: block["type"] == "tool_result", blocks))
        if sorted(results) != sorted(waiting) or len(leading) < len(results):
            raise WireError(f"messages: the `tool_use` ids {waiting} need their `tool_result` blocks next: {results}.")
        waiting = [block["id"] for block in blocks if block["type"] == "tool_use"]
    if waiting:
        raise WireError(f"messages: the `tool_use` ids {waiting} were found without `tool_result` blocks.")


def check_gemini(contents: Node) -> None:
    waiting: list[str] = []
    for _, turn in groupby(members(contents), lambda content: content["role"].value == "model"):
        groups = [members(content["parts"]) for content in turn]
        if not all(groups):
            raise WireError("contents.parts must not be empty.")
        parts = [part for group in groups for part in group]
        if sorted(_names(parts, "functionResponse")) != sorted(waiting):
            raise WireError(f"The function response parts must match the function call parts before them: {waiting}.")
        waiting = _names(parts, "functionCall")
    if waiting:
        raise WireError(f"The function calls {waiting} have no function response parts.")


def _blocks(message: Json) -> list[Json]:
    content = message.get("content") or []
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _names(parts: list[Node], kind: str) -> list[str]:
    return [field(part, kind)["name"].text("") for part in parts if field(part, kind)]
