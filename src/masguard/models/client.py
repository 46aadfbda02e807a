"""A model behind an OpenAI-compatible endpoint."""

import asyncio
import os
import random
import time
import weakref
from collections.abc import AsyncGenerator
from dataclasses import replace
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import urlsplit

from masguard.core.errors import BudgetExceededError, ModelError, UsageError, describe_error
from masguard.core.secrets import register_secret
from masguard.core.sync import LoopThread
from masguard.models.base import Delta, Reply, Request
from masguard.models.budget import Budget
from masguard.models.chunks import UNREADABLE, Chunks, lines_of, read_reply
from masguard.models.streaming import OnDelta, streamed

_OPENAI = "https://api.openai.com/v1"
_LONGEST_WAIT = 120.0
_STREAMED = {"stream": True, "stream_options": {"include_usage": True}}
# llama.cpp's server goes on with a last assistant message by itself, and vLLM with these fields.
_CONTINUED = {"extra_body": {"continue_final_message": True, "add_generation_prompt": False}}
_PROBE = Request([{"role": "user", "content": "Count from 1 to 9."}], temperature=0, max_tokens=8)
_ADVICE = {
    401: "Check OPENAI_API_KEY.",
    403: "Check that the key may use this model.",
    404: "Check the model's name and the base URL, which mostly ends in /v1.",
}


class OpenAIModel:
    """Calls `name` at `base_url`. The URL and key default to OPENAI_BASE_URL and OPENAI_API_KEY.

    A call gets `timeout` seconds an attempt and up to `retries` more attempts, and counts once against `budget`.
    At most `concurrency` calls run at once, over all threads.
    """

    def __init__(
        self,
        name: str,
        base_url: str | None = None,
        api_key: str | None = None,
        *,
        timeout: float = 120.0,
        retries: int = 3,
        concurrency: int = 16,
        budget: Budget | None = None,
    ) -> None:
        if timeout <= 0 or retries < 0 or concurrency < 1:
            raise UsageError("A model needs a timeout above 0, 0 or more retries and a concurrency of 1 or more.")
        key = (api_key or os.environ.get("OPENAI_API_KEY") or "").strip()
        url = base_url or os.environ.get("OPENAI_BASE_URL")
        if not url and not key:
            raise UsageError(f"Model '{name}' has no endpoint. Give --base-url or set OPENAI_API_KEY, or use 'local'.")
        register_secret(key)
        self.name = name
        self.budget = budget or Budget()
        self._host = _host_of(url or _OPENAI)
        self._timeout, self._retries = timeout, retries
        self._rejected: set[str] = set()
        self._continues = False

        import openai

        self._client = openai.AsyncOpenAI(base_url=url or _OPENAI, api_key=key or "none", timeout=None, max_retries=0)
        # Connections and the semaphore belong to one loop, and callers come with many. So the model has its own.
        self._loop = LoopThread()
        self._slots = asyncio.Semaphore(concurrency)
        weakref.finalize(self, _close, self._loop, self._client).atexit = False

    async def complete(self, request: Request) -> Reply:
        return await self._ask(request, {})

    def stream(self, request: Request) -> AsyncGenerator[Delta | Reply, None]:
        return streamed(lambda send: self._ask(request, _STREAMED, send))

    async def branch(self, request: Request, prefix: str, count: int) -> list[Reply]:
        """A server that would start a new reply, as OpenAI's does, is found out by one question and refused."""
        if prefix and not self._continues:
            if not (await self._continued(_PROBE, "1, 2, 3, 4,")).text.lstrip().startswith("5"):
                raise UsageError(f"{self._host} does not continue a reply that has begun. vLLM and llama.cpp do.")
            self._continues = True
        return list(await asyncio.gather(*(self._continued(request, prefix) for _ in range(count))))

    async def _continued(self, request: Request, prefix: str) -> Reply:
        if not prefix:
            return await self.complete(request)
        begun = [*request.messages, {"role": "assistant", "content": prefix}]
        reply = await self._ask(replace(request, messages=begun), _CONTINUED)
        return replace(reply, text=reply.text.removeprefix(prefix))

    async def _ask(self, request: Request, fields: dict[str, Any], send: OnDelta = lambda _: None) -> Reply:
        return await asyncio.wrap_future(self._loop.submit(self._complete(request, fields, send)))

    async def _complete(self, request: Request, fields: dict[str, Any], send: OnDelta) -> Reply:
        async with self._slots:
            self.budget.start_call()
            try:
                async with asyncio.timeout(self.budget.seconds_left):
                    reply = await self._read(await self._post_until_answered(request, fields), request, send)
            except TimeoutError:
                raise BudgetExceededError(f"The budget of {self.budget.seconds} seconds is used up.") from None
            self.budget.spend(tokens=reply.usage.total_tokens)
            return reply

    async def _read(self, response: Any, request: Request, send: OnDelta) -> Reply:
        held: list[Delta] = []
        try:
            if "text/event-stream" not in response.headers.get("content-type", ""):
                await response.aread()
                reply = read_reply(response.json(), request)
                send(Delta(reply.text, reply.logprobs))
                return reply
            chunks, lines, text = Chunks(), lines_of(response.aiter_text()), ""
            while (line := await asyncio.wait_for(anext(lines, None), self._timeout)) is not None:
                if delta := chunks.add(line):
                    held.append(delta)
                    text += delta.text
                    if not (request.tools and text.lstrip()[:1] in "{[<`"):  # It may be a call written as text.
                        while held:
                            send(held.pop(0))
            reply = read_reply(chunks.completion(), request)
        except ModelError:
            raise
        except UNREADABLE as error:
            raise ModelError(
                f"{self._host} did not answer with a chat completion ({describe_error(error)}). Check the base URL."
            ) from error
        except Exception as error:
            raise ModelError(f"{self._host} broke off its answer ({describe_error(error)}).") from error
        finally:
            await response.aclose()
        for delta in held if reply.text else ():
            send(delta)
        return reply

    async def _post_until_answered(self, request: Request, fields: dict[str, Any]) -> Any:
        import openai

        failures = 0
        while True:
            body = self._body(request, fields)
            wait = min(0.5 * 2**failures, 8) * random.uniform(0.75, 1)
            try:
                async with asyncio.timeout(self._timeout):
                    return (await self._client.chat.completions.with_raw_response.create(**body)).http_response
            except TimeoutError:
                problem = f"gave no answer within {self._timeout:g} seconds."
            except openai.APIConnectionError as error:
                problem = f"cannot be reached ({describe_error(error.__cause__ or error)}). Check the base URL."
            except openai.APIStatusError as error:
                status = error.status_code
                if status in (400, 422, 500, 501) and (field := _field_at_fault(error.message, body)):
                    self._rejected.add(field)
                    continue
                said = error.body.get("message") if isinstance(error.body, dict) else None
                problem = f"answered {status}: {describe_error(ModelError(said or error.message))[:200].rstrip('.')}."
                if (status < 500 and status not in (408, 409, 429)) or error.code == "insufficient_quota":
                    raise ModelError(f"{self._host} {problem} {_ADVICE.get(status, '')}".strip()) from None
                wait = max(_retry_after(error.response.headers.get("retry-after", "")), 0) or wait
                if wait > _LONGEST_WAIT:
                    raise ModelError(f"{self._host} {problem} It asks for a wait of {wait:.0f} seconds.") from None
            failures += 1
            if failures > self._retries:
                raise ModelError(f"{self._host} {problem}")
            await asyncio.sleep(wait)

    def _body(self, request: Request, fields: dict[str, Any]) -> dict[str, Any]:
        body = {name: value for name, value in vars(request).items() if value is not None and value != []} | fields
        if request.top_logprobs is not None:
            body["logprobs"] = True
        if "max_tokens" in self._rejected and "max_tokens" in body:
            body["max_completion_tokens"] = body["max_tokens"]
        return {"model": self.name, **{name: value for name, value in body.items() if name not in self._rejected}}


def _close(loop: LoopThread, client: Any) -> None:
    loop.submit(client.close()).add_done_callback(lambda _: loop.close())


def _host_of(url: str) -> str:
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise UsageError("The base URL is not valid. It should look like http://127.0.0.1:8000/v1.")
    register_secret(parts.password)
    return parts.netloc.rpartition("@")[2]


def _field_at_fault(message: str, body: dict[str, Any]) -> str | None:
    """A field that the server says it lacks, and that a request can do without."""
    text = message.lower()
    if "response_format" in body and any(word in text for word in ("response_format", "json_schema", "json mode")):
        return "response_format"
    if "stream_options" in body and "stream_options" in text:
        return "stream_options"
    if "max_tokens" in body and "max_completion_tokens" in text and "support" in text:
        return "max_tokens"
    return next((name for name in ("temperature", "seed") if name in body and name in text and "support" in text), None)


def _retry_after(header: str) -> float:
    try:
        return (
            float(header)
            if header.replace(".", "").isdigit()
            else parsedate_to_datetime(header).timestamp() - time.time()
        )
    except ValueError:
        return 0.0
