"""The text in the SDK's input and output items."""

from typing import Any

from agents.models.fake_id import FAKE_RESPONSES_ID
from openai.types.responses import ResponseOutputMessage, ResponseOutputText

from masguard.adapters.tap import NOTHING
from masguard.core.parsing import json_object


def text_of(item: Any) -> str:
    """Of a message or a tool's result. Other items have none."""
    content = item.get("content") if "role" in item else item.get("output")
    if isinstance(content, list):
        parts = (part.get("text") or part.get("refusal") for part in content if isinstance(part, dict))
        return "\n".join(filter(None, parts))
    return content if isinstance(content, str) else ""


def with_text(item: Any, text: str) -> Any:
    """Pictures and files stay. The id goes, since the server would take the text that it has stored under it."""
    item = {name: value for name, value in item.items() if name != "id"}
    if "role" not in item:
        return {**item, "output": text or NOTHING}
    if item["role"] == "assistant":
        return {"role": "assistant", "content": text}
    kept = [part for part in item["content"] if "text" not in part] if isinstance(item["content"], list) else []
    return {**item, "content": [{"type": "input_text", "text": text}, *kept] if kept else text}


def message(text: str) -> ResponseOutputMessage:
    content = ResponseOutputText(text=text, type="output_text", annotations=[], logprobs=[])
    return ResponseOutputMessage(
        id=FAKE_RESPONSES_ID, content=[content], role="assistant", status="completed", type="message"
    )


def arguments_of(text: str) -> dict[str, Any] | str:
    """The text itself, if it is no JSON object."""
    value = json_object(text or "{}")
    return text if value is None else value
