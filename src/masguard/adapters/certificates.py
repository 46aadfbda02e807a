"""Lets the runs of a scan share one loaded certificate store.

Each trial builds its team anew, each agent builds an HTTP client, and each client parses the system's CA bundle: tens
of milliseconds apiece, which is most of a trial's processor time. Only the default context is shared.
"""

import functools
import os
import sys
from collections.abc import Callable
from typing import Any

from masguard.boundary.patching import wrap_once
from masguard.boundary.scope import current_tap

_TRANSPORTS = ("httpx._transports.default", "httpx2._transports.default")


def share_certificates() -> None:
    for name in _TRANSPORTS:
        if hasattr(module := sys.modules.get(name), "create_ssl_context"):
            wrap_once(module, "create_ssl_context", _sharing)


def _sharing(create: Callable[..., Any]) -> Callable[..., Any]:
    @functools.cache
    def shared(trust_env: bool, *locations: str | None) -> Any:
        return create(trust_env=trust_env)

    def wrapper(*arguments: Any, **options: Any) -> Any:
        tap, trust_env = current_tap(), options.get("trust_env", True)
        is_default = not arguments and options == {"verify": True, "cert": None, "trust_env": trust_env}
        if tap is None or not tap.isolated or not is_default:
            return create(*arguments, **options)
        return shared(trust_env, os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR"))

    return wrapper
