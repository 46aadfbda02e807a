"""Finds the text inside tool arguments, and the code inside Markdown."""

import re
import shlex
from collections.abc import Collection, Iterator, Mapping

_FENCE = re.compile(r"([`~](?:(?<=`)(?<!``)`{2,}+|(?<=~)(?<![^\n]~)~{2,}+))[ \t]*+([\w+#-]*+)[^\n`]{0,200}+\n")


def strings(value: object, join: Collection[str] = ()) -> Iterator[tuple[str, str]]:
    """Each string in nested data, with the nearest key. A list under a key in `join` becomes one command line."""
    stack = [("", value)]
    while stack:
        key, item = stack.pop()
        if isinstance(item, str):
            yield key, item
        elif isinstance(item, Mapping):
            stack += [(str(name), inner) for name, inner in item.items()][::-1]
        elif isinstance(item, list | tuple):
            if key in join and item and all(isinstance(inner, str) for inner in item) and " " not in item[0]:
                yield key, shlex.join(item)
            else:
                stack += [(key, inner) for inner in reversed(item)]


def fenced_blocks(text: str) -> list[tuple[str, int, int]]:
    """(language, start, end) of the inside of each code fence. One that is never closed runs to the end."""
    blocks, position = [], 0
    while fence := _FENCE.search(text, position):
        closing = re.compile(rf"(?m)^[ \t]*+{fence[1][0]}{{{len(fence[1])},}}+").search(text, fence.end())
        blocks.append((fence[2].lower(), fence.end(), closing.start() if closing else len(text)))
        position = closing.end() if closing else len(text)
    return blocks
