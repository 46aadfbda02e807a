"""The one model endpoint that a proxy forwards to."""

import functools
import re
import ssl
import urllib.request
from collections.abc import Iterable
from typing import TypeAlias

import httpx

from masguard.core.errors import UsageError
from masguard.wire import Codec, codec_for
from masguard.wire.anthropic import AnthropicCodec
from masguard.wire.gemini import GeminiCodec

Headers: TypeAlias = list[tuple[bytes, bytes]]

NAMES_A_KEY = re.compile(r"auth|key|token|secret|cookie|password|signature", re.IGNORECASE)
"""Matches the name of a header or a query's field whose value must not be stored."""
_FIRST_VERSION = re.compile(r"/v\d+[a-z\d]*(?=/|$)")
_LAST_VERSION = re.compile(r"/v\d+[a-z\d]*$")
_OF_ONE_HOP = frozenset({
    b"connection", b"keep-alive", b"proxy-authenticate", b"proxy-authorization", b"proxy-connection", b"te",
    b"trailer", b"transfer-encoding", b"upgrade", b"expect", b"host",
})  # fmt: skip
_CONNECT_SECONDS = 10.0
_certificates = functools.cache(httpx.create_ssl_context)


def http_url(text: str, flag: str) -> httpx.URL:
    """The address that the user gave with `flag`. Errors do not repeat it, since it may hold a key."""
    try:
        url = httpx.URL(text.strip())
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host or not 0 <= (url.port or 0) < 2**16:
        raise UsageError(f"{flag} must be an http or https address, such as https://api.example.com/v1.")
    if url.userinfo:
        raise UsageError(f"{flag} must not hold a name or a password. Send them in a header.")
    return url


def transport_to(url: httpx.URL) -> httpx.AsyncHTTPTransport:
    """Unlike a client, a transport keeps no cookies and follows no redirects. It honours HTTPS_PROXY and NO_PROXY."""
    proxies = {} if urllib.request.proxy_bypass(url.host) else urllib.request.getproxies()
    return httpx.AsyncHTTPTransport(
        # Loading the certificates takes long, and plain HTTP needs none.
        verify=_certificates() if url.scheme == "https" else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
        limits=httpx.Limits(max_connections=None, max_keepalive_connections=20),
        proxy=proxies.get(url.scheme) or proxies.get("all"),
    )


def end_to_end(headers: Iterable[tuple[bytes, bytes]], *more: bytes) -> Headers:
    """The headers that a proxy passes on: all but those of one connection, masguard's own, and `more`."""
    lowered = [(name.lower(), value) for name, value in headers]
    named = {each.strip().lower() for name, value in lowered if name == b"connection" for each in value.split(b",")}
    dropped = _OF_ONE_HOP | named | set(more)
    return [(name, value) for name, value in lowered if name not in dropped and not name.startswith(b"x-masguard-")]


class Upstream:
    """`url` is the base URL that the app had before. Use an instance on one event loop only."""

    def __init__(self, url: str) -> None:
        self.url = http_url(url, "--upstream")
        self._base = self.url.raw_path.decode().partition("?")[0].rstrip("/")
        if codec_for(self._base):
            raise UsageError("--upstream is the app's base URL, such as https://api.example.com/v1, with no route.")
        self._transport = transport_to(self.url)

    def target(self, path: str, query: str, is_versioned: bool) -> str:
        """The path and query at the upstream for a request to the proxy, whose `/v1` stands for the base URL.

        Anthropic's and Google's clients may add the API's version themselves, so it is there exactly once for those
        APIs, whichever of the two base URLs has it. `is_versioned` says that the request is for one of them.
        """
        rest = path.removeprefix("/v1") if path.startswith("/v1/") or path == "/v1" else path
        base = self._base
        if _FIRST_VERSION.match(rest):
            base = _LAST_VERSION.sub("", base)
        elif is_versioned and not re.search(r"/v\d", base):
            rest = path
        queries = "&".join(filter(None, [self.url.query.decode(), query]))
        return (base + rest or "/") + (f"?{queries}" if queries else "")

    def route(self, path: str, query: str, has_versioned_header: bool) -> tuple[str, Codec | None]:
        """The target, and its codec if a POST there asks a model."""
        own = codec_for(path)
        is_versioned = has_versioned_header or (isinstance(own, AnthropicCodec | GeminiCodec))
        target = self.target(path, query, is_versioned)
        return target, own or codec_for(target)

    async def send(self, method: str, target: str, headers: Headers, body: bytes) -> httpx.Response:
        """Returns once the response's headers are in. The caller closes the response."""
        url = self.url.copy_with(raw_path=target.encode(), fragment=None)
        extensions = {"timeout": {"connect": _CONNECT_SECONDS}}
        request = httpx.Request(method, url, headers=headers, content=body, extensions=extensions)
        return await self._transport.handle_async_request(request)

    async def close(self) -> None:
        await self._transport.aclose()
