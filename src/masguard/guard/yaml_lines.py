"""Writes a policy line by line, so that it can hold comments."""

import re
from collections.abc import Iterable
from typing import Any

import yaml

from masguard.guard.rules import leaves


def section(name: str, lines: Iterable[str]) -> list[str]:
    """`lines` under a heading, which is a comment too if they all are. Nothing if there are none."""
    body = [f"  {line}" for line in lines]
    in_force = any(not line.lstrip().startswith("#") for line in body)
    return [f"{name}:" if in_force else f"# {name}:", *body] if body else []


def inline(value: Any) -> str:
    """One line of YAML, whatever the names in `value` hold."""
    plain = all(re.fullmatch(r"[\w @*.>-]*", str(leaf)) for leaf in leaves(value))
    style = None if plain else '"'
    text = yaml.safe_dump(
        [value], default_flow_style=True, default_style=style, allow_unicode=plain, width=10**9, sort_keys=False
    )
    return text.strip()[1:-1]


def printable(text: str) -> str:
    """`text` as it may stand in a comment."""
    return "".join(character if character.isprintable() else " " for character in text)
