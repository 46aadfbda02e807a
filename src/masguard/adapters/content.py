"""Reads and replaces the text of a message's content, which is a string or a list of blocks."""

from typing import Any

from masguard.boundary.texts import spread


def text_of(content: Any) -> str:
    if isinstance(content, list):
        return "\n".join(text for block in content if (text := _text(block)) is not None)
    return "" if content is None else str(content)


def with_text(content: Any, text: str) -> Any:
    """A copy of `content` that says `text`. Pictures, files and untouched blocks stay where they are."""
    if not isinstance(content, list):
        return text
    old = [each for block in content if (each := _text(block)) is not None]
    if not old:
        return [{"type": "text", "text": text}, *content]
    new = iter(spread(old, "\n", text))
    blocks = [block if _text(block) is None else _saying(block, next(new)) for block in content]
    return [block for block in blocks if _text(block) != ""] or text


def _text(block: Any) -> str | None:
    text = block if isinstance(block, str) else block.get("text") if isinstance(block, dict) else None
    return text if isinstance(text, str) else None


def _saying(block: Any, text: str) -> Any:
    return text if isinstance(block, str) else {**block, "text": text}
