"""Content blocks and parts as providers and frameworks write them. The providers' own go to the wire codecs."""

import dataclasses
import json
from typing import Any

from masguard.guard.logs.parts import (
    TEXT_BLOCKS,
    Part,
    ToolCall,
    ToolResult,
    UnknownShapeError,
    Words,
    first,
    id_of,
    is_media,
    objects,
    parts_of,
    text_of,
)
from masguard.wire import Json
from masguard.wire.anthropic import AnthropicCodec
from masguard.wire.gemini import GeminiCodec
from masguard.wire.gemini_fields import camel_case
from masguard.wire.responses import ResponsesCodec

_WITHOUT_TEXT = (
    "redacted_thinking", "redacted-reasoning", "container_upload", "step-start", "source-url", "source-document",
    "tool-approval-request", "tool-approval-response", "item_reference", "compaction_trigger",
)  # fmt: skip
_ANTHROPIC = ("document", "search_result", "compaction", "mcp_tool_listing")
_ITEM_ENDINGS = ("_call", "_output", "_approval_request", "_approval_response")
_OTHER_ITEMS = ("reasoning", "mcp_list_tools", "item_reference", "compaction", "compaction_trigger")
_GEMINI = {"functionCall", "functionResponse", "executableCode", "codeExecutionResult", "toolCall", "toolResponse"}
_UNTYPED_WITHOUT_TEXT = {
    "thought", "thoughtSignature", "inlineData", "fileData", "videoMetadata", "mediaResolution", "partMetadata",
    "image", "video", "audio", "cachePoint",
}  # fmt: skip


def is_item(data: Json) -> bool:
    """Whether this is an item of the Responses format other than a message."""
    kind = data.get("type")
    return isinstance(kind, str) and (kind in _OTHER_ITEMS or kind.endswith(_ITEM_ENDINGS))


def read_item(item: Json) -> list[Part]:
    if item["type"] == "function_call_output":  # Apps log a tool's data here as it was, which the API would refuse.
        return [ToolResult.of(item.get("call_id"), item.get("name"), item.get("output"))]
    parts = parts_of(ResponsesCodec().read_reply({"output": [item]}))
    if any(isinstance(part, Words) and not part.is_reasoning for part in parts):
        raise _unknown(item)
    return parts


def read_block(block: Any) -> list[Part]:
    """Raises UnknownShapeError, or the codec's WireError."""
    if isinstance(block, str):
        return [Words(block)]
    if not isinstance(block, dict) or not isinstance(block.get("type"), str | None):
        raise UnknownShapeError("has a part that is neither text nor a block")
    kind = block.get("type")
    if kind is None:
        return _read_untyped(block)
    if kind in TEXT_BLOCKS:
        if (text := first(block, "text", "refusal", "content")) is None:
            raise UnknownShapeError("has a text part without its text")
        return [Words(text_of(text))]
    if is_media(block) or kind in _WITHOUT_TEXT:
        return []
    if kind == "thinking" or (kind == "reasoning" and "summary" not in block):
        return [Words(text_of(first(block, "thinking", "reasoning", "text", "content")), is_reasoning=True)]
    if kind == "non_standard":  # LangChain's wrapper for a provider's block.
        return read_block(block.get("value"))
    if (parts := _read_call_or_result(block, kind)) is not None:
        return parts
    if kind in _ANTHROPIC or kind.endswith(("_tool_use", "_tool_result")):
        return parts_of(AnthropicCodec().read_reply({"content": [block]}))
    if is_item(block):
        return read_item(block)
    raise _unknown(block)


def _read_call_or_result(block: Json, kind: str) -> list[Part] | None:
    """In the spellings of Anthropic, OpenTelemetry, LangChain and Vercel's AI SDK."""
    id, tool = first(block, "tool_use_id", "tool_call_id", "toolCallId", "id"), first(block, "toolName", "name")
    if kind in ("tool_use", "tool_call", "invalid_tool_call", "tool-call", "server_tool_call"):
        arguments = first(block, "input", "arguments", "args", "server_tool_call")
        is_hosted = kind == "server_tool_call" or bool(first(block, "builtin", "providerExecuted"))
        return [ToolCall.of(id, tool, arguments, is_hosted)]
    if kind in ("tool_result", "tool_call_response", "server_tool_call_response", "server_tool_result"):
        fields = ("content", "response", "result", "output", "server_tool_call_response")
        if kind == "tool_call_response" and block.keys().isdisjoint(fields):
            raise UnknownShapeError("has a tool's result without its text")
        return [ToolResult.of(id, tool, first(block, *fields), block.get("is_error") or block.get("status") == "error")]
    if kind == "tool-result":
        output, is_error = first(block, "output", "result"), block.get("isError")
        if isinstance(output, dict) and output.keys() - {"providerOptions"} == {"type", "value"}:
            output, is_error = output["value"], str(output["type"]).startswith("error")
        return [ToolResult.of(id, tool, output, is_error)]
    if (kind.startswith("tool-") or kind == "dynamic-tool") and "toolCallId" in block and "state" in block:
        call = ToolCall.of(id, tool or kind.removeprefix("tool-"), first(block, "input", "rawInput"))
        output = first(block, "output", "errorText")
        return [call] if output is None else [call, ToolResult.of(id, call.tool, output, block.get("errorText"))]
    return None


def _read_untyped(block: Json) -> list[Part]:
    """Gemini's and Bedrock's parts, whose one field with a value says what they are."""
    fields = {camel_case(str(key)): value for key, value in block.items() if value is not None}
    kinds = fields.keys() - _UNTYPED_WITHOUT_TEXT
    if kinds <= {"text"}:
        return [Words(text_of(fields["text"]), fields.get("thought") is True)] if kinds else []
    if kinds <= {*_GEMINI, "text"}:
        parts = parts_of(GeminiCodec().read_reply({"candidates": [{"content": {"parts": [block]}}]}))
        # The codec names a call by its arguments, which a result in another message does not show.
        id = id_of(next((each.get("id") for each in objects(list(fields.values()))), None))
        return [_with_id(part, id) for part in parts]
    kind = min(kinds)
    inner = fields[kind]
    if len(kinds) == 1 and isinstance(inner, dict):
        if kind == "toolUse":
            return [ToolCall.of(inner.get("toolUseId"), inner.get("name"), inner.get("input"))]
        if kind == "toolResult":
            content = "\n".join(text_of(each.get("json", each)) for each in objects(inner.get("content")))
            content = content or text_of(inner.get("content"))
            return [ToolResult.of(inner.get("toolUseId"), "", content, inner.get("status") == "error")]
        if kind == "reasoningContent":
            return [Words(text_of(each.get("text")), is_reasoning=True) for each in objects(inner.get("reasoningText"))]
    raise UnknownShapeError(f"has a part with the unknown field {json.dumps(min(kinds - {'text'})[:60])}")


def _with_id(part: Part, id: str | None) -> Part:
    if isinstance(part, ToolCall):
        return dataclasses.replace(part, id=id)
    return dataclasses.replace(part, call_id=id) if isinstance(part, ToolResult) else part


def _unknown(block: Json) -> UnknownShapeError:
    return UnknownShapeError(f"has the unknown type {json.dumps(block['type'][:60])}")
