"""Keeps the API keys that this process knows out of traces, logs and reports."""

import os
import re
from collections.abc import Mapping
from urllib.parse import unquote

MASK = "[masked]"
_KEY_VARIABLE = re.compile(r"(API_?KEY|_TOKEN|_SECRET|SECRET_(ACCESS_)?KEY|TRACE_KEY|PASSWORD)$", re.IGNORECASE)
_KEY_FIELD = re.compile(r"(api_?key|secret|secret_access_key|_token|authorization)$", re.IGNORECASE)
_URL_PASSWORD = re.compile(r"[\w+.-]{1,32}://[^/:@\s]*:([^/\s]+)@")
_PLACEHOLDER = re.compile(r"[a-zA-Z]{1,12}|[a-z]{1,8}[-_ ][a-z]{1,8}|.{0,7}")

_known: frozenset[str] = frozenset()


def register_secret(value: object) -> None:
    """Mask `value` wherever masguard stores text. Placeholders such as `none` or `not-needed` are ignored."""
    global _known
    if isinstance(value, str) and value not in _known and not _PLACEHOLDER.fullmatch(value):
        _known = _known | {value}


def register_secret_fields(fields: object) -> None:
    """Register those of a mapping's settings or HTTP headers whose names say that they are keys."""
    for name, value in fields.items() if isinstance(fields, Mapping) else ():
        if isinstance(value, str) and _KEY_FIELD.search(str(name).replace("-", "_")):
            register_secret(value.removeprefix("Bearer "))


def register_url_password(url: object) -> None:
    """Register the password in an address such as `redis://:password@host`, as written and as decoded."""
    if found := _URL_PASSWORD.match(str(url)):
        register_secret(found[1])
        register_secret(unquote(found[1]))


def register_environment_secrets() -> None:
    for name, value in os.environ.items():
        if _KEY_VARIABLE.search(name):
            register_secret(value)
        register_url_password(value)


def mask_secrets(text: str) -> str:
    for secret in sorted(_known, key=len, reverse=True):
        text = text.replace(secret, MASK)
    return text


register_environment_secrets()
