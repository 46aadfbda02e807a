"""Whole responses, and the errors with which the proxy itself answers."""

from starlette.types import Send

from masguard.core.errors import MasguardError
from masguard.proxy.upstream import Headers
from masguard.wire import dump_body


class RefusedError(MasguardError):
    """The proxy answers this request itself, with an error."""

    def __init__(self, status: int, reason: str, *, may_retry: bool = False) -> None:
        super().__init__(reason)
        self.status, self.may_retry = status, may_retry


async def send_whole(send: Send, status: int, headers: Headers, content: bytes) -> None:
    length = (b"content-length", b"%d" % len(content))
    await send({"type": "http.response.start", "status": status, "headers": [*headers, length]})
    await send({"type": "http.response.body", "body": content})


async def send_refusal(send: Send, refusal: RefusedError) -> None:
    """In a shape from which the clients of all formats read the message."""
    error = {"message": f"masguard: {refusal}", "type": "masguard", "code": refusal.status}
    retry = (b"retry-after", b"1") if refusal.may_retry else (b"x-should-retry", b"false")
    headers = [(b"content-type", b"application/json"), retry]
    await send_whole(send, refusal.status, headers, dump_body({"type": "error", "error": error}))
