"""Codecs for the wire formats in which agents talk to models. Knows no framework and no risk."""

from masguard.wire.anthropic import AnthropicCodec
from masguard.wire.base import (
    Call,
    Codec,
    Finish,
    Json,
    JsonPath,
    ReplyEdit,
    RequestEdit,
    Result,
    Role,
    Text,
    WireError,
    WireReply,
    WireRequest,
)
from masguard.wire.body import dump_body, parse_body
from masguard.wire.chat import ChatCodec
from masguard.wire.gemini import GeminiCodec
from masguard.wire.responses import ResponsesCodec

__all__ = [
    "Call", "Codec", "Finish", "Json", "JsonPath", "ReplyEdit", "RequestEdit", "Result", "Role", "Text", "WireError",
    "WireReply", "WireRequest", "codec_for", "codec_named", "dump_body", "parse_body",
]  # fmt: skip

_CODECS = (ChatCodec(), ResponsesCodec(), AnthropicCodec(), GeminiCodec())


def codec_named(name: str) -> Codec:
    return {codec.name: codec for codec in _CODECS}[name]


def codec_for(path: str) -> Codec | None:
    """The codec for a POST to this URL path, with or without its query. None if the path asks no model."""
    return next((codec for codec in _CODECS if codec.serves(path)), None)
