"""How each wire format asks for token probabilities and gives them. Anthropic's has none."""

import time
import uuid
from abc import ABC, abstractmethod

from masguard.forecast.steps import ENDPOINT_TOP_K
from masguard.models.base import Message, TokenStep
from masguard.wire import Json, WireRequest, dump_body
from masguard.wire.body import Node
from masguard.wire.gemini_fields import field, pop_field


class Probabilities(ABC):
    @abstractmethod
    def asking(self, body: Json) -> Json | None:
        """The request with token probabilities. None if it asks for several replies, which cannot be followed."""

    def streaming(self, body: Json, streams: bool) -> Json | None:
        """The request as a stream, or as none. None where the URL decides that."""
        return body | {"stream": streams}

    @abstractmethod
    def steps(self, data: Node) -> list[TokenStep]:
        """Those of a whole reply, or the new ones of a stream's event."""

    def is_calling(self, event: Node) -> bool:
        """Whether a stream's event holds a piece of a call whose tokens have probabilities."""
        return False

    @abstractmethod
    def drop_unasked(self, reply: Json, request: Json) -> None:
        """Takes the probabilities out of `reply`, unless the app's own request asked for them."""

    @abstractmethod
    def reply(self, model: str, text: str) -> Json:
        """A finished reply that says `text`."""


class _Chat(Probabilities):
    def asking(self, body: Json) -> Json | None:
        return None if (body.get("n") or 1) != 1 else body | {"logprobs": True, "top_logprobs": _most(body)}

    def streaming(self, body: Json, streams: bool) -> Json | None:
        others = {key: value for key, value in body.items() if key != "stream_options"}
        return others | {"stream": streams} | ({"stream_options": {"include_usage": True}} if streams else {})

    def steps(self, data: Node) -> list[TokenStep]:
        kinds = (choice["logprobs"][kind] for choice in data["choices"] for kind in ("content", "refusal"))
        return [_openai_step(step) for steps in kinds for step in steps]

    def is_calling(self, event: Node) -> bool:
        return any(choice["delta"]["tool_calls"].value for choice in event["choices"])

    def drop_unasked(self, reply: Json, request: Json) -> None:
        for choice in () if request.get("logprobs") else Node(reply)["choices"]:
            choice.object()["logprobs"] = None

    def reply(self, model: str, text: str) -> Json:
        choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
        usage = {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0}
        named = {"id": _new_id("chatcmpl-"), "object": "chat.completion", "created": int(time.time()), "model": model}
        return named | {"choices": [choice], "usage": usage}


class _Responses(Probabilities):
    _INCLUDED = "message.output_text.logprobs"

    def asking(self, body: Json) -> Json | None:
        others = [each for each in body.get("include") or () if each != self._INCLUDED]
        return body | {"include": [*others, self._INCLUDED], "top_logprobs": _most(body)}

    def steps(self, data: Node) -> list[TokenStep]:
        holders = [data] if data["type"].value == "response.output_text.delta" else self._texts(data)
        return [_openai_step(step) for holder in holders for step in holder["logprobs"]]

    def drop_unasked(self, reply: Json, request: Json) -> None:
        for part in () if self._INCLUDED in (request.get("include") or ()) else self._texts(Node(reply)):
            part.object()["logprobs"] = []

    def reply(self, model: str, text: str) -> Json:
        content = [{"type": "output_text", "text": text, "annotations": [], "logprobs": []}]
        item = {"type": "message", "id": _new_id("msg_"), "role": "assistant", "status": "completed"}
        named = {"id": _new_id("resp_"), "object": "response", "created_at": int(time.time()), "model": model}
        settings = {"parallel_tool_calls": True, "tool_choice": "auto", "tools": []}
        return named | settings | {"status": "completed", "output": [item | {"content": content}]}

    def _texts(self, reply: Node) -> list[Node]:
        parts = (part for item in reply["output"] if item["type"].value == "message" for part in item["content"])
        return [part for part in parts if part["type"].value == "output_text"]


class _Gemini(Probabilities):
    def asking(self, body: Json) -> Json | None:
        body = dict(body)
        settings = dict(Node(pop_field(body, "generationConfig") or {}).object())
        if field(Node(settings), "candidateCount").integer(1) > 1:
            return None
        pop_field(settings, "responseLogprobs")
        return body | {"generationConfig": settings | {"responseLogprobs": True, "logprobs": ENDPOINT_TOP_K}}

    def streaming(self, body: Json, streams: bool) -> Json | None:
        return None

    def steps(self, data: Node) -> list[TokenStep]:
        def pair(candidate: Node) -> tuple[str, float]:
            return candidate["token"].text(""), _number(field(candidate, "logProbability"))

        results = (field(candidate, "logprobsResult") for candidate in data["candidates"])
        return [
            TokenStep(*pair(chosen), tuple(map(pair, top["candidates"])))
            for result in results
            for chosen, top in zip(field(result, "chosenCandidates"), field(result, "topCandidates"), strict=False)
        ]

    def drop_unasked(self, reply: Json, request: Json) -> None:
        if not field(field(Node(request), "generationConfig"), "responseLogprobs").value:
            for candidate in Node(reply)["candidates"]:
                pop_field(candidate.object(), "logprobsResult")

    def reply(self, model: str, text: str) -> Json:
        candidate = {"index": 0, "content": {"role": "model", "parts": [{"text": text}]}, "finishReason": "STOP"}
        return {"candidates": [candidate], "modelVersion": model}


FORMATS: dict[str, Probabilities] = {"openai-chat": _Chat(), "openai-responses": _Responses(), "gemini": _Gemini()}
"""By the codec's name."""


def messages_of(request: WireRequest) -> list[Message]:
    """A request in any format as chat messages, without the model's reasoning."""
    placed: list[tuple[int, Message]] = [
        (
            text.item,
            {"role": {"result": "tool", "refusal": "assistant"}.get(text.role, text.role), "content": text.text},
        )
        for text in request.texts
        if text.role != "reasoning" and (text.text or text.role == "result")
    ]
    for call in request.calls:
        arguments = call.arguments if isinstance(call.arguments, str) else dump_body(call.arguments).decode()
        function = {"name": call.name, "arguments": arguments}
        placed.append((call.item, {"role": "assistant", "tool_calls": [{"function": function}]}))
    return [message for _, message in sorted(placed, key=lambda pair: pair[0])]


def _most(body: Json) -> int:
    return max(Node(body)["top_logprobs"].integer(0), ENDPOINT_TOP_K)


def _openai_step(step: Node) -> TokenStep:
    top = tuple((each["token"].text(""), _number(each["logprob"])) for each in step["top_logprobs"])
    return TokenStep(step["token"].text(), _number(step["logprob"]), top)


def _number(logprob: Node) -> float:
    """Gemini leaves a zero out."""
    if not isinstance(logprob.value, int | float | None):
        raise logprob.error("must be a number")
    return float(logprob.value or 0)


def _new_id(prefix: str) -> str:
    return prefix + uuid.uuid4().hex
