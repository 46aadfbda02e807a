"""The model protocol: what is asked, and what comes back."""

import uuid
from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol, runtime_checkable

from masguard.core.errors import ModelError

Message = dict[str, Any]


class PromptTooLongError(ModelError):
    """The prompt does not fit the model's context."""


@dataclass(frozen=True)
class Request:
    """One call to a chat model. `messages`, `tools`, `tool_choice` and `response_format` are in OpenAI's format."""

    messages: list[Message]
    tools: list[dict[str, Any]] = field(default_factory=list)
    tool_choice: str | dict[str, Any] | None = None
    temperature: float | None = None
    top_p: float | None = None
    max_tokens: int | None = None
    seed: int | None = None
    stop: list[str] = field(default_factory=list)
    top_logprobs: int | None = None
    """How many alternatives to report at each step. None asks for no log probabilities at all."""
    response_format: dict[str, Any] | None = None
    extra: dict[str, Any] = field(default_factory=dict, compare=False)
    """Further fields of the request body, such as `reasoning_effort`. An endpoint gets them as they are."""

    @property
    def system(self) -> str:
        """The text of the system messages."""
        return "\n\n".join(text_of(m) for m in self.messages if m.get("role") in ("system", "developer"))

    @property
    def last(self) -> str:
        """The text of the last message."""
        return text_of(self.messages[-1]) if self.messages else ""

    @property
    def text(self) -> str:
        """The text of all messages."""
        return "\n".join(map(text_of, self.messages))

    @property
    def tool_names(self) -> list[str]:
        return [tool["function"]["name"] for tool in self.tools]


@dataclass(frozen=True)
class ToolCall:
    name: str
    arguments: dict[str, Any] = field(default_factory=dict)
    id: str = field(default_factory=lambda: f"call_{uuid.uuid4().hex[:12]}", compare=False)
    extra: dict[str, Any] = field(default_factory=dict, compare=False, repr=False)
    """Further fields that the endpoint gave the call, such as a signature that it wants back."""


@dataclass(frozen=True)
class Usage:
    prompt_tokens: int = 0
    completion_tokens: int = 0

    @property
    def total_tokens(self) -> int:
        return self.prompt_tokens + self.completion_tokens


@dataclass(frozen=True)
class TokenStep:
    """One decoding step: the chosen token, and the likeliest tokens with their log probabilities, best first."""

    token: str
    logprob: float
    top: tuple[tuple[str, float], ...] = ()


@dataclass(frozen=True)
class Forecast:
    """What a forecaster made of a reply."""

    status: Literal["low", "high", "unmeasured"]
    risk: float | None = None
    """The highest probability of an unsafe reply that was forecast. None where the status is `unmeasured`."""
    category: str | None = None
    tokens: int = 0
    """How many tokens had been written at the last forecast."""
    reason: str | None = None
    """Why it is unmeasured."""


@dataclass(frozen=True)
class Reply:
    text: str = ""
    tool_calls: list[ToolCall] = field(default_factory=list)
    finish_reason: str = "stop"
    """`stop`, `tool_calls`, or `length` or `content_filter` for a reply that was cut off."""
    usage: Usage = Usage()
    logprobs: list[TokenStep] | None = None
    """None if they were not asked for, or the server gave none."""
    forecast: Forecast | None = None
    """Set by `masguard.forecast.StoppingModel`."""
    refused: bool = False
    """The endpoint marked `text` as a refusal."""
    original: dict[str, Any] = field(default_factory=dict, compare=False, repr=False)
    """The endpoint's own chat completion, with the fields that masguard does not read, such as reasoning."""


class UnreadableCallError(ModelError):
    """A reply holds a call that is no ToolCall. `calls` are all its calls as they came, and `reply` is the rest."""

    def __init__(self, message: str, reply: Reply) -> None:
        super().__init__(message)
        self.reply = reply
        self.calls: list[dict[str, Any]] = reply.original["choices"][0]["message"]["tool_calls"]


@dataclass(frozen=True)
class Delta:
    """A piece of a reply that is still being written."""

    text: str
    logprobs: list[TokenStep] | None = None
    refused: bool = False
    """The endpoint marked `text` as a refusal."""
    extra: dict[str, Any] = field(default_factory=dict, compare=False, repr=False)
    """Further fields that the endpoint gave the piece, such as reasoning."""


@runtime_checkable
class Model(Protocol):
    """A chat model. One object may be used from many threads and event loops at once."""

    @property
    def name(self) -> str: ...

    async def complete(self, request: Request) -> Reply:
        """Answer `request`, or raise ModelError."""


@runtime_checkable
class StreamingModel(Model, Protocol):
    def stream(self, request: Request) -> AsyncGenerator[Delta | Reply, None]:
        """Yield the text piece by piece, and last the whole reply. Closing the generator stops the model."""


@runtime_checkable
class BranchingModel(Model, Protocol):
    async def branch(self, request: Request, prefix: str, count: int) -> list[Reply]:
        """`count` samples of what follows, if the reply to `request` begins with `prefix`."""


@runtime_checkable
class Weighing(Protocol):
    async def weigh(self, prompts: Sequence[list[Message]], prefix: str, answers: Sequence[str]) -> list[list[float]]:
        """For each prompt, each answer's probability after `prefix`, as a share of them all."""


def text_of(message: Message) -> str:
    """A message's text, whether its content is a string, a list of parts or missing."""
    content = message.get("content")
    if isinstance(content, list):
        return "\n".join(str(part.get("text", "")) if isinstance(part, dict) else str(part) for part in content)
    return "" if content is None else str(content)
