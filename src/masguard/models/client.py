"""A model behind an OpenAI-compatible endpoint.

It retries 408, 409, 429, 5xx and silence at no cost to the budget, and honours `Retry-After` up to 120 seconds. Other
errors fail at once. An optional field that the server names in a rejection is left out from then on. A stream that
breaks off, or a call whose arguments do, raises `ModelError`. Token counts that the server omits are estimated.
"""

import asyncio
import logging
import random
import weakref
from collections.abc import AsyncGenerator
from dataclasses import replace
from typing import Any

from masguard.core.errors import BudgetExceededError, ModelError, UsageError, describe_error
from masguard.core.sync import LoopThread
from masguard.core.version import __version__
from masguard.models.address import Address
from masguard.models.base import Delta, Reply, Request, UnreadableCallError
from masguard.models.budget import Budget
from masguard.models.rejections import EndpointError, RejectedFields, error_of
from masguard.models.streaming import OnDelta, streamed

_log = logging.getLogger("masguard")
_LONGEST_WAIT = 120.0
_STREAMED = {"stream": True, "stream_options": {"include_usage": True}}
# llama.cpp's server goes on with a last assistant message by itself, and vLLM with these fields.
_CONTINUED = {"continue_final_message": True, "add_generation_prompt": False}
_PROBE = Request([{"role": "user", "content": "Count from 1 to 9."}], temperature=0, max_tokens=8)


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
        address = Address.of(name, base_url, api_key)
        self.name = name
        self.budget = budget or Budget()
        self._host = address.host
        self._timeout, self._retries = timeout, retries
        self._rejected = RejectedFields()
        self._continues = False

        import openai

        self._client = openai.AsyncOpenAI(
            base_url=address.url,
            api_key=address.key or "none",
            default_query=address.query,
            default_headers={"User-Agent": f"masguard/{__version__}", **address.headers},
            timeout=None,
            max_retries=0,
        )
        # Connections and the semaphore belong to one loop, and callers come with many. So the model has its own.
        self._loop = LoopThread()
        self._slots = asyncio.Semaphore(concurrency)
        weakref.finalize(self, _close, self._loop, self._client).atexit = False

    async def complete(self, request: Request) -> Reply:
        return await self._ask(request, {}, _unheard)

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
        reply = await self._ask(replace(request, messages=begun), _CONTINUED, _unheard)
        return replace(reply, text=reply.text.removeprefix(prefix))

    async def _ask(self, request: Request, fields: dict[str, Any], send: OnDelta) -> Reply:
        return await asyncio.wrap_future(self._loop.submit(self._complete(request, fields, send)))

    async def _complete(self, request: Request, fields: dict[str, Any], send: OnDelta) -> Reply:
        async with self._slots:
            self.budget.start_call()
            try:
                async with asyncio.timeout(self.budget.seconds_left):
                    reply = await self._answer(request, fields, send)
            except TimeoutError:
                raise BudgetExceededError(f"The budget of {self.budget.seconds} seconds is used up.") from None
            except UnreadableCallError as error:
                self.budget.spend(tokens=error.reply.usage.total_tokens)
                raise
            self.budget.spend(tokens=reply.usage.total_tokens)
            return reply

    async def _answer(self, request: Request, fields: dict[str, Any], send: OnDelta) -> Reply:
        from masguard.models.receiving import receive  # Late, so that importing masguard loads no codec.

        response, sent = await self._post_until_answered(self._body(request, fields))
        stops_here = bool(request.stop) and "stop" not in sent
        reply = await receive(response, request, _unheard if stops_here else send, self._host, self._timeout)
        if stops_here:
            reply = _stopped(reply, request.stop)
            send(Delta(reply.text, reply.logprobs, reply.refused))
        return reply

    async def _post_until_answered(self, wanted: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
        """The response, and the body that got it: `wanted` without the optional fields that the server rejects."""
        import openai

        failures, suspects = 0, dict[str, EndpointError]()
        while True:
            body = self._rejected.without(wanted, suspects)
            wait = min(0.5 * 2**failures, 8) * random.uniform(0.75, 1)
            try:
                async with asyncio.timeout(self._timeout):
                    response = await self._post(**body)
            except TimeoutError:
                failure = ModelError(f"{self._host} gave no answer within {self._timeout:g} seconds.")
            except openai.APIConnectionError as error:
                cause = describe_error(error.__cause__ or error)
                failure = ModelError(f"{self._host} cannot be reached ({cause}). Check the base URL.")
            except openai.APIStatusError as error:
                failure = error_of(self._host, error.status_code, error.body, error.response.headers)
                if field := self._rejected.named_in(failure, body.keys() & wanted.keys()):
                    suspects[field] = failure
                    continue
                if not failure.is_temporary or (wait := failure.retry_after or wait) > _LONGEST_WAIT:
                    raise failure from None
            else:
                for field, rejection in suspects.items():
                    if self._rejected.add(field, wanted):
                        _log.warning("No longer sending %s, since %s", field, rejection)
                return response, body
            failures += 1
            if failures > self._retries:
                raise failure
            await asyncio.sleep(wait)

    async def _post(self, /, messages: Any, stream: bool = False, **rest: Any) -> Any:
        options: dict[str, Any] = {"stream": True} if stream else {}
        create = self._client.chat.completions.with_raw_response.create
        return (await create(model=self.name, messages=messages, extra_body=rest, **options)).http_response

    def _body(self, request: Request, fields: dict[str, Any]) -> dict[str, Any]:
        own = {name: value for name, value in vars(request).items() if name != "extra" and value not in (None, [])}
        body = request.extra | own | fields
        if request.top_logprobs is not None:
            body["logprobs"] = True
        if "max_completion_tokens" in body and "max_tokens" in body:
            body["max_completion_tokens"] = body.pop("max_tokens")
        if "tools" not in body:  # A wrapper may have taken them out, and OpenAI rejects this field alone.
            body.pop("parallel_tool_calls", None)
        return body


def _unheard(_: Delta) -> None:
    """Takes the pieces that nobody waits for."""


def _close(loop: LoopThread, client: Any) -> None:
    loop.submit(client.close()).add_done_callback(lambda _: loop.close())


def _stopped(reply: Reply, stops: list[str]) -> Reply:
    """The reply up to the first of `stops`, for a server that takes none."""
    end = min((reply.text.index(stop) for stop in stops if stop in reply.text), default=None)
    if end is None:
        return reply
    return replace(reply, text=reply.text[:end], tool_calls=[], finish_reason="stop", logprobs=None)
