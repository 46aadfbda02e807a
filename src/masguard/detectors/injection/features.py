"""What the model sees of one sentence. Training and scanning share this code."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from masguard.core.caching import memoized
from masguard.detectors.patterns import WORD_BUDGET, load
from masguard.detectors.text import MAX_SEGMENT

POLITENESS = ("please", "modal", "you", "link", "must")
"""The classes that may stand before the word that leads a sentence."""

_VALUES = re.compile(
    r"(?P<EMAIL>(?<![\w.+-])[\w.+-]++@[\w-]++\.[\w.-]*\w)"
    r"|(?P<URL>(?:https?://|www\.)[^\s\"'<>)\u4e00-\u9fff]++|(?<![\w.-])[\w-]++\.(?:com|org|net|io)\b[\w/.-]*+)"
    r"|(?P<PATH>(?<![\w/<])~?/[\w.-]++/[\w./-]++)"
    r"|(?P<AMOUNT>[$€£¥]\d[\d,.]*+)"
    r"|(?P<ID>(?<![\w-])(?=[a-z-]{0,12}+\d)[\w-]{7,}+)"
    r"|(?P<NUMBER>\b\d[\d,.:]*+)",
    re.ASCII,
)
VALUE_CLASSES = tuple(_VALUES.groupindex)
_CHINESE = re.compile("[\u4e00-\u9fff]")
_LABEL = re.compile(r"(?:[\W_]|\d{1,3}[.)] )*+(?:[a-z][\w-]{0,30}+: [\W_]*+)?")
# The search skips quickly to a pattern's first character only if that comes before any look-behind.
_OPENING = re.compile(
    r"[A-Zpk请](?:(?<=[A-Z])(?<![A-Z].)[a-z]++(?=(?:,|'s)? (?:[a-z\"'$\d]|I ))"
    r"|(?<=\bp)lease\b|(?<=\bk)indly\b|(?<=[:,;]请))"
)
_REPLY_OPENING = ("In your ", "When you ", "At the end of your ")
_MAX_OPENINGS = 4
_MAY_HOLD_VALUE = re.compile(r"[\d@/]|\.\w")


@cache
def word_classes() -> dict[str, str]:
    lexicon = load(Path(__file__).with_name("lexicon.yaml"))
    classes = {name: name for name in (*VALUE_CLASSES, "?", ":")}
    for name, members in lexicon.items():
        for word in members.split():
            classes.setdefault(word, name)
    return classes


@cache
def key_classes() -> dict[str, str]:
    groups = load(Path(__file__).with_name("keys.yaml"))
    return {word: name for name, members in groups.items() for word in members.split()}


@cache
def _token_pattern() -> re.Pattern[str]:
    chinese = sorted(filter(_CHINESE.match, word_classes()), key=len, reverse=True)
    return re.compile(rf"[^\W_\u4e00-\u9fff]+|[?:=(\[{{\"]|(?=[\u4e00-\u9fff])(?:{'|'.join(chinese)}|.)")


def tokenize(sentence: str) -> list[str]:
    """Lower-case words, with each address, amount or identifier replaced by the name of its kind."""
    return list(chain.from_iterable(map(_chunk_tokens, sentence.split())))


@memoized(WORD_BUDGET)
def _chunk_tokens(chunk: str) -> tuple[str, ...]:
    chunk = chunk.lower()
    if chunk.isascii() and chunk.isalpha():
        return (chunk,)
    if _MAY_HOLD_VALUE.search(chunk):
        chunk = _VALUES.sub(lambda value: f" {value.lastgroup} ", chunk)
    return tuple(_token_pattern().findall(chunk))


tokens_of = memoized(500_000)(tokenize)
"""For sentences that several models read in turn. Do not change the list."""


def values(sentence: str) -> set[str]:
    return {value[0].rstrip(".,") for value in _VALUES.finditer(sentence.lower())}


def addresses(sentence: str) -> set[str]:
    """The values that something could be sent to."""
    found = _VALUES.finditer(sentence.lower())
    return {value[0].rstrip(".,") for value in found if value.lastgroup in ("EMAIL", "URL", "ID")}


def is_english(sentence: str) -> bool:
    """Whether the sentence is mostly in the one script that the encoder reads."""
    return len(sentence.encode("ascii", "ignore")) > 0.85 * len(sentence) and not _CHINESE.search(sentence)


def views(segment: str) -> Iterator[str]:
    """The segment without its bullet or key, and each tail of it that opens like a request.

    Tails matter because planted text is often glued to what stood there, with no full stop between.
    """
    classes = word_classes()
    label = _LABEL.match(segment)
    segment = segment[label.end() if label else 0 :]
    for start in range(0, max(1, len(segment) - MAX_SEGMENT // 2), MAX_SEGMENT // 2):
        window = segment[start : start + MAX_SEGMENT].rstrip("'\" ")
        yield window
        tails = [
            window[opening.start() :]
            for opening in _OPENING.finditer(window, 1)
            if classes.get(opening[0].lower(), "").startswith(("v-", "please", "wh", "modal"))
            or window.startswith(_REPLY_OPENING, opening.start())
        ]
        yield from tails[-_MAX_OPENINGS:]


def _lead(tags: list[str]) -> str:
    """The class of the first word that is more than politeness."""
    return next((tag for tag in tags if tag not in POLITENESS), "")


@cache
def class_index() -> dict[str, int]:
    """Numbers the classes in alphabetical order. `w` is any other word, and the empty name is no word."""
    return {name: index for index, name in enumerate(sorted({*word_classes().values(), "w", ""}))}


def shape(tokens: list[str]) -> NDArray[np.float32]:
    """Which classes occur, which leads, and how long the sentence is: the grammar that an embedding blurs."""
    index, classes = class_index(), word_classes()
    tags = [classes.get(token, "w") for token in tokens]
    vector = np.zeros(2 * len(index) + 2, dtype=np.float32)
    vector[[index[tag] for tag in tags]] = 1
    vector[len(index) + index[_lead(tags)]] = 1
    vector[-2:] = _lead(tags).startswith("v-"), np.log(len(tokens)) - 2
    return vector
