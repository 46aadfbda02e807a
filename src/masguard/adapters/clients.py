"""Fits the user's HTTP clients to a scan, which builds a team many times and runs it on many event loops."""

import asyncio
import copy
import functools
import os
import sys
import threading
from collections.abc import Callable
from typing import Any
from weakref import WeakKeyDictionary

from masguard.boundary.patching import wrap_once
from masguard.boundary.scope import current_tap

_TRANSPORTS = ("httpx._transports.default", "httpx2._transports.default")
_twins: WeakKeyDictionary[Any, dict[asyncio.AbstractEventLoop, Any]] = WeakKeyDictionary()
_lock = threading.Lock()


def fit_clients() -> None:
    for module in filter(None, map(sys.modules.get, _TRANSPORTS)):
        if hasattr(module, "create_ssl_context"):
            wrap_once(module, "create_ssl_context", _sharing_certificates)
        if hasattr(module, "AsyncHTTPTransport"):
            wrap_once(module.AsyncHTTPTransport, "handle_async_request", _connecting_for_each_loop)


def _in_scan() -> bool:
    return (tap := current_tap()) is not None and tap.isolated


def _sharing_certificates(create: Callable[..., Any]) -> Callable[..., Any]:
    """Each new client parses the system's CA bundle, which would be most of a trial's processor time."""

    @functools.cache
    def shared(trust_env: bool, *locations: str | None) -> Any:
        return create(trust_env=trust_env)

    def wrapper(*arguments: Any, **options: Any) -> Any:
        trust_env = options.get("trust_env", True)
        is_default = not arguments and options == {"verify": True, "cert": None, "trust_env": trust_env}
        if not (is_default and _in_scan()):
            return create(*arguments, **options)
        return shared(trust_env, os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR"))

    return wrapper


def _connecting_for_each_loop(send: Callable[..., Any]) -> Callable[..., Any]:
    """A connection works only on the loop that opened it, and frameworks keep one client for the whole process."""

    async def wrapper(transport: Any, request: Any) -> Any:
        return await send(_twin_of(transport) if _in_scan() else transport, request)

    return wrapper


def _twin_of(transport: Any) -> Any:
    """A transport with the same settings, and connections of the running loop's own."""
    if not hasattr(getattr(transport, "_pool", None), "_connections"):
        return transport
    loop = asyncio.get_running_loop()
    with _lock:
        twins = _twins.get(transport, {})
        if loop not in twins:
            twin = copy.copy(transport)
            twin._pool = copy.copy(transport._pool)
            twin._pool._connections, twin._pool._requests = [], []
            twins = _twins[transport] = {each: kept for each, kept in twins.items() if not each.is_closed()}
            twins[loop] = twin
        return twins[loop]
