"""Codecs for the wire formats in which agents talk to models. Knows no framework and no risk.

A codec finds the texts, calls and tools in a body, and writes edits back. The path of a POST chooses it:
`/chat/completions`, `/responses`, Anthropic's `/v1/messages`, `:rawPredict` and `:streamRawPredict`, and Gemini's
`:generateContent` and `:streamGenerateContent`.

Prompts, messages, results, reasoning, refusals, transcripts, text documents and search results are read, in the history
and in every choice. In a block of an unknown type, every string but ids, URLs and media counts as text. Not read are
images, sound, files, encrypted reasoning, a typed output's schema and a tool's examples. A call without an id, and
every call in Gemini's format, where frameworks invent and drop ids, gets a digest of its name and arguments.

A tool is hosted if the provider runs it. That covers every entry of `tools` that is not known to run in the app;
options such as `web_search_options` and `mcp_servers`; models that search by themselves, known by name; and a stored
`prompt` or `cachedContent`, which can hold tools that the request does not show.

An edit replaces one text, and an edited stream is written anew. All else stays, with these exceptions:

- Log probabilities, audio and grounding segments of an edited text are taken out, since they spell out the original.
- Anthropic rejects a changed signed block, so a thinking block is taken out, and a compaction block becomes text.
- Anthropic and Gemini reject empty text, so its block is taken out, or reads `(no content)` if it is needed.
- Gemini wants its thought signature on the first call, so it moves from a dropped call to the first that stays.
- Responses items lose or change their ids, as `responses_ids` explains.
- A text for a result that has no field for one follows in a user message.
- When the model is asked again, a forced `tool_choice` is relaxed, since it would force calls for ever.

These raise `WireError`, and never count as a clean turn:

- a body that is no JSON object, gives one key two values, has a field of the wrong type, is larger than 128 MiB or is
  nested more than 128 levels deep;
- an error in a reply or a stream, and a Responses reply that is not finished, so `background` needs `stream`;
- an output item of an unknown type that may be a call, and Gemini's `streamFunctionCallArguments`;
- a stream without its end. Gemini's has no end mark, so one that is cut after its finish reason counts as whole;
- a Responses stream whose events hold words or calls that its final response lacks;
- a streamed Anthropic call whose arguments break off, unless the stream marks it as incomplete.
"""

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
