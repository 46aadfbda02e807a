"""What every wire format has in common: requests and replies as the texts and calls that they hold."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from masguard.core import ToolSpec
from masguard.core.errors import MasguardError

Json: TypeAlias = dict[str, Any]
JsonPath: TypeAlias = tuple[str | int, ...]
Role: TypeAlias = Literal["system", "user", "assistant", "result", "reasoning", "refusal"]
Finish: TypeAlias = Literal["stop", "calls", "length", "filtered", "refusal"]
"""Why a reply ended. `length` is any reply that the provider cut short, `filtered` is the provider's filter, and
`refusal` the model's own word."""


class WireError(MasguardError):
    """Traffic is malformed, cut off or beyond a limit, so it cannot be checked."""


@dataclass(frozen=True)
class Text:
    """One text that a model reads or writes: a message's content, or one of its blocks."""

    role: Role
    text: str
    path: JsonPath
    """Where it stands in the body."""
    item: int = 0
    """The position of its message in the history: -1 for a prompt beside the history. In a reply, its choice."""
    call_id: str | None = None
    """For a result: the call that it answers."""
    tool: str | None = None
    """For a result: the tool's name, where the request shows it."""
    hosted: bool = False
    """For a result: whether the provider ran the tool."""


@dataclass(frozen=True)
class Call:
    """A call that a model wrote, and that the app is to run."""

    id: str
    """In Gemini's format, and wherever a call has no id, a digest of the name and the arguments."""
    name: str
    arguments: Json | str
    """Text where the model wrote no JSON object. A custom tool's free text is the argument `input`."""
    path: JsonPath
    item: int = 0


@dataclass(frozen=True)
class Result:
    """masguard's own answer to a call."""

    call: Call
    text: str
    is_error: bool = False


@dataclass(frozen=True)
class WireRequest:
    body: Json
    model: str = ""
    streams: bool = False
    length: int = 0
    """How many items the history has."""
    texts: Sequence[Text] = ()
    """In the order in which the model reads them. Every result has one, even if it is empty or only an image."""
    calls: Sequence[Call] = ()
    """The earlier calls in the history."""
    tools: Sequence[ToolSpec] = ()
    """The tools on offer. Those that the provider runs, or may run through a stored prompt, have the kind `hosted`."""
    continues: str | None = None
    """The id of a history that the provider keeps, and that this request only adds to."""
    typed: bool = False
    """Whether the reply's text must be JSON."""
    reply_schema: Json | None = None
    """The JSON Schema that it must then fit, if the request gives one."""
    stream_type: str = "text/event-stream"
    """The media type of the stream that `Codec.write_stream` writes for this request."""
    declarations: Sequence[tuple[str, JsonPath]] = ()
    """The name of each tool that the app describes, and where its description stands in the body."""


@dataclass(frozen=True)
class WireReply:
    body: Json
    """The reply as it would have come without streaming."""
    finish: Finish = "stop"
    texts: Sequence[Text] = ()
    """What the model wrote, and with the role `result` what hosted tools returned."""
    calls: Sequence[Call] = ()
    hosted_calls: Sequence[Call] = ()
    """Calls that the provider has already run."""
    input_tokens: int = 0
    output_tokens: int = 0


@dataclass(frozen=True)
class RequestEdit:
    texts: Mapping[int, str] = field(default_factory=dict)
    """New texts, by position in `WireRequest.texts`."""
    prompt: str | None = None
    """A system prompt to add to a request that has none."""
    descriptions: Mapping[str, str] = field(default_factory=dict)
    """New descriptions, by the tool's name. The descriptions in that tool's schema are dropped."""


@dataclass(frozen=True)
class ReplyEdit:
    texts: Mapping[int, str] = field(default_factory=dict)
    """New texts, by position in `WireReply.texts`."""
    arguments: Mapping[int, Json] = field(default_factory=dict)
    """New arguments, by position in `WireReply.calls`."""
    dropped: Collection[int] = ()
    """The positions of calls to take out. A reply that loses all its calls ends as one in words does."""
    note: str | None = None
    """Text to add to the reply."""


class Codec(ABC):
    """Reads and edits one wire format. No method changes the body that it is given.

    Methods that read raise WireError for anything that is not in the format, and never another exception.
    """

    name: str

    @abstractmethod
    def serves(self, path: str) -> bool:
        """Whether a POST to this URL path asks a model in this format."""

    @abstractmethod
    def read_request(self, body: Json, path: str) -> WireRequest:
        """`path` is the URL's path with its query, which in Gemini's format chooses the kind of stream."""

    @abstractmethod
    def edit_request(self, request: WireRequest, edit: RequestEdit) -> Json: ...

    @abstractmethod
    def read_reply(self, body: Json) -> WireReply: ...

    @abstractmethod
    def edit_reply(self, reply: WireReply, edit: ReplyEdit) -> Json: ...

    @abstractmethod
    def join_stream(self, stream: bytes) -> Json:
        """The whole reply that a stream stands for. A stream that broke off or holds an error raises WireError."""

    @abstractmethod
    def write_stream(self, body: Json, request: WireRequest) -> bytes:
        """A whole reply as the stream that `request` asked for."""

    @abstractmethod
    def insert_turn(self, request: WireRequest, position: int, reply: WireReply, results: Sequence[Result]) -> Json:
        """The request with `reply` and the results of all its calls inserted before the history's item `position`."""

    @abstractmethod
    def restore_calls(self, request: WireRequest, reply: WireReply, results: Sequence[Result]) -> Json | None:
        """Put back the calls that were dropped from `reply`, with their results, beside the calls that stayed.

        Returns None if the request shows neither those other calls nor their results.
        """

    @abstractmethod
    def is_filtered(self, status: int, body: Json) -> bool:
        """Whether an error response says that the provider's content filter refused the request."""
