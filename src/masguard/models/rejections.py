"""An endpoint's errors, and the optional request fields that it turns out to reject."""

import json
import re
import time
from collections.abc import Collection, Mapping
from email.utils import parsedate_to_datetime
from typing import Any

from masguard.core.errors import ModelError, describe_error
from masguard.core.secrets import mask_secrets
from masguard.core.trace import map_strings
from masguard.models.base import PromptTooLongError

_ADVICE = {
    401: "Check OPENAI_API_KEY.",
    403: "Check that the key may use this model.",
    404: "Check the model's name and the base URL, which mostly ends in /v1.",
}
_TOO_LONG = re.compile(r"context[ _](length|window|size)|prompt is too long|maximum number of tokens allowed", re.I)
_OBJECTION = re.compile(r"support|allow|implement|invalid|unknown|unexpected|must|should|cannot", re.I)

_WORDS_FOR = {
    "response_format": r"response.?(format|schema|mime.?type)|json.?(schema|object|mode)|structured outputs?",
    "stream_options": r"stream.?options|include_usage",
    "max_tokens": r"max_completion_tokens|(unknown|unsupported|unrecognized) \w+\W+max_tokens",
    "max_completion_tokens": r"max_completion_tokens",
    "top_p": r"top.?p",
    "temperature": r"temperature",
    "seed": r"seed",
    "stop": r"stop(.?sequences?)?",
    "stream": r"stream(ing)?",
    "logprobs": r"(top.?)?log.?probs",
}
"""The fields that a request can do without, and how errors name them. Of several, the first is given up first."""
_GOES_WITH = {"stream": "stream_options", "logprobs": "top_logprobs"}
_OTHER_NAME = {"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}


class EndpointError(ModelError):
    """An endpoint answered with an error. `error` is its own error object, with keys masked."""

    def __init__(self, message: str, status: int, error: dict[str, Any], retry_after: float) -> None:
        super().__init__(message)
        self.status, self.error, self.retry_after = status, error, retry_after

    @property
    def is_temporary(self) -> bool:
        """Whether the same request may succeed later."""
        return (self.status >= 500 or self.status in (408, 409, 429)) and self.error.get("code") != "insufficient_quota"


class _TooLongForEndpointError(EndpointError, PromptTooLongError):
    pass


def error_of(host: str, status: int | None, body: Any, headers: Mapping[str, str]) -> EndpointError:
    """The error for what `host` said. `status` is None where that came inside an answer with status 200."""
    error = map_strings(_error_object(body), mask_secrets)
    answered = f"answered {status}" if status else "reported an error"
    if status is None:
        code = error.get("code")
        status = code if isinstance(code, int) and 400 <= code < 600 else 502
    said, wait = str(error["message"]), _retry_after(headers)
    sentences = [f"{host} {answered}: {describe_error(ModelError(said))[:200].rstrip('.')}.", _ADVICE.get(status)]
    sentences.append(f"It asks for a wait of {wait:.0f} seconds." if wait >= 1 else None)
    too_long = status in (400, 413, 422) and _TOO_LONG.search(f"{error.get('code')} {said}")
    kind = _TooLongForEndpointError if too_long else EndpointError
    return kind(" ".join(filter(None, sentences)), status, error, wait)


def _error_object(body: Any) -> dict[str, Any]:
    """OpenAI's shape of an error, which has a `message`, from any server's."""
    if isinstance(body, list) and len(body) == 1:  # Gemini
        body = body[0]
    if isinstance(body, dict) and isinstance(body.get("error"), dict):
        body = body["error"]
    if not isinstance(body, dict):
        return {"message": _words(body) or "no reason was given"}
    return {**body, "message": _words(body.get("message") or body.get("error") or body.get("detail") or body)}


def _words(said: Any) -> str:
    """A validation report as text, without the request that it repeats under `input`."""
    if isinstance(said, dict):
        return " ".join(_words(value) for name, value in said.items() if name not in ("input", "url"))
    return " ".join(map(_words, said)) if isinstance(said, list) else "" if said is None else str(said)


def _retry_after(headers: Mapping[str, str]) -> float:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if re.fullmatch(r"\d{1,12}(\.\d+)?", headers.get(name, "")):
            return float(headers[name]) * unit
    try:
        return max(parsedate_to_datetime(headers.get("retry-after", "")).timestamp() - time.time(), 0)
    except ValueError:
        return 0.0


class RejectedFields:
    """The optional fields that one endpoint does not take.

    Servers word this in many ways, so any error that names such a field makes it a suspect. It counts as rejected only
    once the request has succeeded without it.
    """

    def __init__(self) -> None:
        self._known: set[tuple[str, Any]] = set()

    def named_in(self, error: EndpointError, sent: Collection[str]) -> str | None:
        """The next of the fields `sent` to try without, if `error` names one."""
        if error.status not in (400, 403, 422, 500, 501) or isinstance(error, PromptTooLongError):
            return None
        # OpenRouter keeps the provider's own words under `metadata`.
        text = _words([error.error.get(name) for name in ("param", "message", "metadata")])
        if error.status >= 500 and not _OBJECTION.search(text):  # "The stream failed" rejects nothing.
            return None
        for name, words in _WORDS_FOR.items():
            if name in sent and re.search(rf"\b({words})\b", text, re.I):
                return name
        return None

    def add(self, name: str, body: dict[str, Any]) -> bool:
        """Remember that `body` succeeded without a field. Returns whether that is news."""
        is_news = _case(name, body) not in self._known
        self._known.add(_case(name, body))
        return is_news

    def without(self, body: dict[str, Any], suspects: Collection[str]) -> dict[str, Any]:
        """`body` without the rejected and the suspected fields. A limit on tokens takes its other name."""
        left = dict(body)
        for name in _WORDS_FOR:
            if name in body and (name in suspects or _case(name, body) in self._known):
                value = left.pop(name, None)
                left.pop(_GOES_WITH.get(name, ""), None)
                if name in _OTHER_NAME:
                    left[_OTHER_NAME[name]] = value
        return left


def _case(name: str, body: dict[str, Any]) -> tuple[str, Any]:
    """What a rejection holds for: one value of a number, or one combination of streaming, tools and logprobs."""
    if name in ("temperature", "top_p"):
        return name, json.dumps([body.get(name), "temperature" in body])
    if name in ("stream", "logprobs"):
        return name, (body.get("stream"), body.get("top_logprobs"), "tools" in body)
    return name, None
