"""The ids of conversations that callers name in a header."""

import re

from masguard.proxy.history import digest

_DIGITS = 16


def session_id(name: str, credentials: list[str]) -> str:
    """The id is safe as a file's name, and callers with different keys cannot reach each other's conversations."""
    return f"{_readable(name)}-{digest(credentials, name)[:_DIGITS]}"


def has_name(id: str, name: str) -> bool:
    """Whether some caller may have been given `id` for `name`."""
    return bool(re.fullmatch(f"{_readable(name)}-[0-9a-f]{{{_DIGITS}}}", id))


def _readable(name: str) -> str:
    return re.sub(r"[^A-Za-z\d_-]+", "_", name)[:40]
