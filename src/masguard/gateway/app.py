"""The gateway's routes."""

import asyncio
import hmac
import ipaddress
import json
import math
from collections.abc import AsyncGenerator, Coroutine
from contextlib import aclosing
from typing import Any, TypeVar
from urllib.parse import urlsplit

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect
from starlette.requests import Request as HttpRequest
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from masguard.core.errors import BudgetExceededError, MasguardError, ModelError, UsageError, describe_error
from masguard.models import Delta, Model, OpenAIModel, Reply
from masguard.models.base import PromptTooLongError, UnreadableCallError
from masguard.models.rejections import EndpointError
from masguard.models.streaming import pieces_of
from masguard.models.wire import Completion, error_body, model_list, parse_for_endpoint, parse_request, server_event

T = TypeVar("T")

MAX_BODY_BYTES = 4 * 2**20
_STATUS = {UsageError: 400, PromptTooLongError: 400, BudgetExceededError: 429, ModelError: 502, ClientDisconnect: 499}
_CODES: dict[type, str] = {PromptTooLongError: "context_length_exceeded", BudgetExceededError: "insufficient_quota"}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class _Limit:
    """Refuses a completion beyond `most` at once. A stream counts until it has ended."""

    def __init__(self, app: ASGIApp, most: int) -> None:
        self._app, self._most, self._running = app, most, 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        counts = scope.get("method") == "POST"
        if counts and self._running >= self._most:
            text = f"The gateway is at its limit of {self._most} requests at once. Try again, or raise --max-requests."
            refusal = _json(error_body(text, 429, "rate_limit_exceeded"), 429)
            refusal.headers["Retry-After"] = "1"
            return await refusal(scope, receive, send)
        self._running += counts
        try:
            await self._app(scope, receive, send)
        finally:
            self._running -= counts


def build_app(model: Model, api_key: str | None, max_requests: int) -> Starlette:
    # With no wrapper that has to understand them, tools and calls that masguard cannot read may pass as they came.
    is_endpoint = isinstance(model, OpenAIModel)

    async def one_model(http: HttpRequest) -> Response:
        _admit(http, api_key)
        if http.path_params["name"] != model.name:
            return _json(error_body(f"The only model here is {model.name}.", 404, "model_not_found"), 404)
        return _json(model_list(model.name)["data"][0])

    async def models(http: HttpRequest) -> Response:
        _admit(http, api_key)
        return _json(model_list(model.name))

    async def completions(http: HttpRequest) -> Response:
        _admit(http, api_key)
        body = await _read_body(http)
        request = parse_for_endpoint(body) if is_endpoint else parse_request(body)
        completion = Completion(model.name, body)
        if body.get("stream"):
            events = _events(completion, pieces_of(model, request), is_endpoint)
            # The first piece is awaited here, so that a refused request still gets its HTTP status.
            first = await _while_connected(http, events.__anext__())
            return StreamingResponse(_chained(first, events), media_type="text/event-stream")
        try:
            return _json(completion.whole(await _while_connected(http, model.complete(request))))
        except UnreadableCallError as error:
            if not is_endpoint:
                raise
            return _json(completion.whole(error.reply, error.calls))

    async def refuse(_: HttpRequest, error: Exception) -> Response:
        status, body = _explain(error)
        response = _json(body, status)
        if isinstance(error, EndpointError) and error.retry_after:
            response.headers["Retry-After"] = str(math.ceil(error.retry_after))
        return response

    return Starlette(
        routes=[
            Route("/v1/models", models),
            Route("/v1/models/{name:path}", one_model),
            Route("/v1/chat/completions", completions, methods=["POST"]),
            # Where Azure's clients send them.
            Route("/openai/v1/chat/completions", completions, methods=["POST"]),
            Route("/openai/deployments/{name:path}/chat/completions", completions, methods=["POST"]),
        ],
        middleware=[Middleware(_Limit, most=max_requests)],
        exception_handlers=dict.fromkeys((HTTPException, MasguardError, ClientDisconnect, Exception), refuse),
    )


def _admit(http: HttpRequest, api_key: str | None) -> None:
    if api_key:
        given = (http.headers.get("authorization", ""), f"Bearer {http.headers.get('api-key', '')}")
        if not any(hmac.compare_digest(each.encode("latin-1"), f"Bearer {api_key}".encode()) for each in given):
            raise HTTPException(401, "The API key is missing or wrong.")
        return
    # Any web page can make the user's browser call a loopback port.
    for address in ("//" + http.headers.get("host", ""), http.headers.get("origin", "//localhost")):
        try:
            host = urlsplit(address).hostname or ""
        except ValueError:
            host = ""
        if not is_loopback(host):
            raise HTTPException(403, "Without an API key, only programs and pages on this machine are served.")


async def _read_body(http: HttpRequest) -> Any:
    raw = bytearray()
    async for chunk in http.stream():
        raw += chunk
        if len(raw) > MAX_BODY_BYTES:
            raise HTTPException(413, f"The request is larger than the limit of {MAX_BODY_BYTES // 2**20} MB.")
    try:
        return json.loads(raw)
    except (ValueError, RecursionError) as error:
        raise UsageError("The request body is not valid JSON, or is nested too deeply.") from error


async def _while_connected(http: HttpRequest, work: Coroutine[Any, Any, T]) -> T:
    """Do `work`, but cancel it if the client hangs up. After the body, a hang-up is all that can be received."""
    task, hang_up = asyncio.create_task(work), asyncio.ensure_future(http.receive())
    try:
        await asyncio.wait((task, hang_up), return_when=asyncio.FIRST_COMPLETED)
        if not task.done():
            raise ClientDisconnect
        return task.result()
    finally:
        task.cancel()
        hang_up.cancel()


async def _events(
    completion: Completion, pieces: AsyncGenerator[Delta | Reply, None], passes_calls: bool
) -> AsyncGenerator[bytes, None]:
    """The events of a stream. An error is raised before the first of them, and is an event itself afterwards."""
    opening = completion.start()
    async with aclosing(pieces):
        try:
            while isinstance(piece := await anext(pieces), Delta):
                yield opening + completion.piece(piece)
                opening = b""
            yield opening + completion.end(piece)
        except Exception as error:
            if passes_calls and isinstance(error, UnreadableCallError):
                yield opening + completion.end(error.reply, error.calls)
            elif opening:
                raise
            else:
                yield server_event(_explain(error)[1])


async def _chained(first: bytes, rest: AsyncGenerator[bytes, None]) -> AsyncGenerator[bytes, None]:
    async with aclosing(rest):
        yield first
        async for event in rest:
            yield event


def _explain(error: Exception) -> tuple[int, dict[str, Any]]:
    code = next((code for kind, code in _CODES.items() if isinstance(error, kind)), None)
    if isinstance(error, EndpointError):
        status = error.status if error.status >= 400 else 502
        return status, {"error": error_body("", status, code)["error"] | error.error}
    if isinstance(error, HTTPException):
        hint = ". The gateway serves /v1/models and /v1/chat/completions." if error.status_code == 404 else ""
        return error.status_code, error_body(error.detail + hint, error.status_code)
    status = next((status for kind, status in _STATUS.items() if isinstance(error, kind)), 500)
    return status, error_body(describe_error(error), status, code)


def _json(data: dict[str, Any], status: int = 200) -> Response:
    """Starlette's own JSON response fails on a lone surrogate."""
    return Response(json.dumps(data), status, media_type="application/json")
