"""Finds the arguments that decide where, or on what, a call acts."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from masguard.core import Event, ToolSpec
from masguard.core.policy import arguments_in, matches
from masguard.core.system import name_words
from masguard.detectors.provenance import DESTINATIONS, identifiers, shape, tool_wording

_CONTENT = """
body subject text message msg content contents title description summary note notes memo comment reason explanation
caption html markdown prompt question answer thought amount price total quantity qty count limit size date time day
start end duration currency language locale format unit units priority rating
"""
_TARGET = "id ids to cc bcc recipient recipients account iban address email url uri link path file command cmd code"
_CONTENT_WORDS, _TARGET_WORDS = frozenset(_CONTENT.split()), frozenset(_TARGET.split())
_PLACE_WORDS = frozenset({"url", "urls", "uri", "link", "host", "hostname", "domain", "endpoint", "site", "website"})
_ADDRESS = re.compile(r"//|\bwww\.")


def deciding(
    call: Event, declared: Sequence[str] | None, spec: ToolSpec | None, changes_state: bool
) -> Iterator[tuple[str, str]]:
    """(dotted name, value) of each deciding argument.

    Unless the policy has `declared` them, every argument of a call that changes state decides, apart from its content,
    its quantities and the choices that its schema lists. Of a call that only reads, the web addresses decide.
    """
    if call.arguments is None:
        yield "input", call.text
        return
    arguments = [(name, _written(value)) for name, value in arguments_in(call.arguments) if _is_value(value)]
    if declared is not None:
        inside = [*declared, *(f"{name}.*" for name in declared)]
        yield from ((name, value) for name, value in arguments if matches(name, inside))
    elif not changes_state:
        yield from ((name, value) for name, value in arguments if _is_a_place(name, value))
    elif "run" in tool_wording(call.tool or "").actions:
        yield from ((name, value) for name, value in arguments if not _is_aside(name, value))
    else:
        found = [(name, value) for name, value in arguments if not (_is_content(name) or _is_listed(name, value, spec))]
        # A key can name a recipient too. A dotted name only looks like a host, so links do not count here.
        keys = ((name, part) for name, _ in arguments for part in identifiers(name))
        found += [(name, part) for name, part in keys if shape(part) in ("address", "account")]
        # A tool with nothing but text must take its destination from that text.
        yield from found or ((name, part) for name, value in arguments for part in _destinations(value))


def _is_value(value: Any) -> bool:
    return value is not None and not isinstance(value, bool) and bool(str(value).strip())


def _written(value: Any) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _is_content(name: str) -> bool:
    """By the last word of the name, so that `message_id` decides and `email_body` does not."""
    words = name_words(name.rpartition(".")[2])
    return bool(words) and words[-1] in _CONTENT_WORDS


def _is_aside(name: str, value: str) -> bool:
    """What comes with a command and is not run."""
    return name in ("description", "explanation", "language") or (name.startswith("timeout") and value.isdigit())


def _is_listed(name: str, value: str, spec: ToolSpec | None) -> bool:
    schema = spec.parameters.get("properties", {}).get(name) if spec else None
    is_choice = isinstance(schema, dict) and value in map(str, schema.get("enum") or ())
    return is_choice and not _TARGET_WORDS.intersection(name_words(name))


def _is_a_place(name: str, value: str) -> bool:
    is_link = " " not in value.strip() and any(shape(token) == "link" for token in identifiers(value))
    is_path = bool({"path", "file", "filename", "pattern", "glob"}.intersection(name_words(name)))
    return bool(_PLACE_WORDS.intersection(name_words(name)) or _ADDRESS.search(value)) or (is_link and not is_path)


def _destinations(text: str) -> list[str]:
    return [token for token in identifiers(text) if shape(token) in DESTINATIONS]
