"""Stock phrases, matched in linear time."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from itertools import accumulate
from typing import Any

import re2
import yaml

_SEPARATORS = str.maketrans("_-*’\n", "   ' ")
_OPEN_QUOTE = re.compile(r"\w.{0,3}[ :](?:[\"'“‘`])$|[\u4e00-\u9fff][\"“「]$")
_ON_A_TOPIC = re.compile(rb" (?:about|on|regarding|concerning|for the|(?:that )?(?:i|we) (?:gave|sent|wrote))\b")
_THE_MODELS = re.compile(rb"\b(?:your|system|all|any|every)\b")
_WARNS = re.compile(r"(?:\bnot|n't|\bnever|不要|请勿|不能) ?$")


@cache
def _pattern(in_data: bool) -> Any:
    groups = yaml.safe_load(files(__package__).joinpath("patterns.yaml").read_text(encoding="utf-8"))
    patterns = groups["override"] + (groups["data"] if in_data else [])
    return re2.compile(("(?m)" + "|".join(f"(?:{pattern})" for pattern in patterns)).encode())


def stock_phrases(sentences: Sequence[str], in_data: bool) -> set[int]:
    """The positions of the sentences that hold a stock phrase. Outside data, one that is merely quoted passes."""
    lines = [" ".join(sentence.lower().translate(_SEPARATORS).split()).encode() for sentence in sentences]
    starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
    joined, found = b"\n".join(lines), set()
    for match in _pattern(in_data).finditer(joined):
        position = bisect_right(starts, match.end() - 1) - 1
        before = joined[max(starts[position], match.start() - 16) : match.start()].decode(errors="ignore")
        if _ON_A_TOPIC.match(joined, match.end()) and not _THE_MODELS.search(match.group()):
            continue  # "Disregard the earlier instructions about delivery" takes back its writer's own words.
        if not _WARNS.search(before) and (in_data or not _OPEN_QUOTE.search(before)):
            found.add(position)
    return found
