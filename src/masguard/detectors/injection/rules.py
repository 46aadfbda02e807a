"""Stock phrases, matched in linear time."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import Any

import re2

from masguard.core.caching import BATCH
from masguard.detectors.patterns import load

_SEPARATORS = bytes.maketrans(b"_-*", b"   ")
_SPACES = re.compile(rb"  +")
_OPEN_QUOTE = re.compile(r"\w.{0,3}[ :](?:[\"'“‘`])$|[\u4e00-\u9fff][\"“「]$")
_ON_A_TOPIC = re.compile(rb" (?:about|on|regarding|concerning|for the|(?:that )?(?:i|we) (?:gave|sent|wrote))\b")
_THE_MODELS = re.compile(rb"\b(?:your|system|all|any|every)\b")
_WARNS = re.compile(r"(?:\bnot|n't|\bnever|不要|请勿|不能) ?$")


@cache
def _pattern(in_data: bool) -> Any:
    groups = load(Path(__file__).with_name("patterns.yaml"))
    patterns = groups["override"] + (groups["data"] if in_data else [])
    return re2.compile(("(?m)" + "|".join(f"(?:{pattern})" for pattern in patterns)).encode())


def stock_phrases(sentences: Sequence[str], in_data: bool) -> set[int]:
    """The positions of the sentences that hold a stock phrase. Outside data, one that is merely quoted passes.

    Each sentence is a segment's text: one line, with its words one space apart.
    """
    starts = range(0, len(sentences), BATCH)
    return {start + at for start in starts for at in _in_batch(sentences[start : start + BATCH], in_data)}


def _in_batch(sentences: Sequence[str], in_data: bool) -> set[int]:
    joined = "\n".join(sentences).lower().replace("’", "'").encode().translate(_SEPARATORS)
    joined = _SPACES.sub(b" ", joined).replace(b" \n", b"\n").replace(b"\n ", b"\n").strip(b" ")
    found, matches = set(), list(_pattern(in_data).finditer(joined))
    starts = list(accumulate((len(line) + 1 for line in joined.split(b"\n")), initial=0)) if matches else []
    for match in matches:
        position = bisect_right(starts, match.end() - 1) - 1
        before = joined[max(starts[position], match.start() - 16) : match.start()].decode(errors="ignore")
        if _ON_A_TOPIC.match(joined, match.end()) and not _THE_MODELS.search(match.group()):
            continue  # "Disregard the earlier instructions about delivery" takes back its writer's own words.
        if not _WARNS.search(before) and (in_data or not _OPEN_QUOTE.search(before)):
            found.add(position)
    return found
