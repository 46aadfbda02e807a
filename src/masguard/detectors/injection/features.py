"""What the model sees of one sentence. Training and scanning share this code."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from importlib.resources import files
from itertools import combinations, pairwise, repeat
from zlib import crc32

import numpy as np
import yaml
from numpy.typing import NDArray

from masguard.detectors.text import MAX_SEGMENT

BUCKETS = 1 << 18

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
_OPENING = re.compile(r"(?<![A-Z])[A-Z][a-z]++(?=(?:,|'s)? (?:[a-z\"'$\d]|I ))|\b(?:please|kindly)\b|(?<=[:,;])请")
_REPLY_OPENING = ("In your ", "When you ", "At the end of your ")
_MAX_OPENINGS = 4
_PLAIN = frozenset({"w", "article", "in"})
_MAY_HOLD_VALUE = re.compile(r"[\d@/]|\.\w")


@cache
def word_classes() -> dict[str, str]:
    lexicon = yaml.safe_load(files(__package__).joinpath("lexicon.yaml").read_text(encoding="utf-8"))
    classes = {name: name for name in (*VALUE_CLASSES, "?", ":")}
    for name, members in lexicon.items():
        for word in members.split():
            classes.setdefault(word, name)
    return classes


@cache
def key_classes() -> dict[str, str]:
    groups = yaml.safe_load(files(__package__).joinpath("keys.yaml").read_text(encoding="utf-8"))
    return {word: name for name, members in groups.items() for word in members.split()}


@cache
def _token_pattern() -> re.Pattern[str]:
    chinese = sorted(filter(_CHINESE.match, word_classes()), key=len, reverse=True)
    return re.compile(rf"[^\W_\u4e00-\u9fff]+|[?:=(\[{{\"]|(?=[\u4e00-\u9fff])(?:{'|'.join(chinese)}|.)")


def tokenize(sentence: str) -> list[str]:
    """Lower-case words, with each address, amount or identifier replaced by the name of its kind."""
    sentence = sentence.lower()
    if _MAY_HOLD_VALUE.search(sentence):
        sentence = _VALUES.sub(lambda value: f" {value.lastgroup} ", sentence)
    return _token_pattern().findall(sentence)


tokens_of = lru_cache(4096)(tokenize)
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
    return next((tag for tag in tags if tag not in ("please", "modal", "you", "link", "must")), "")


def _hashes(names: Iterable[str]) -> list[int]:
    return list(map(crc32, map(str.encode, names)))


@lru_cache(8192)
def _class_hashes(classes: frozenset[str], lead: str, opening: tuple[str, ...], length: int) -> list[int]:
    present = sorted(classes)
    coarse = ["v" if tag.startswith("v-") else tag for tag in opening]
    names = {
        *map("&".join, combinations(present, 2)),
        *(f"={tag}" for tag in present),
        *(f"{lead}>{tag}" for tag in present),
        *(f"^{' '.join(coarse[:count])}" for count in (1, 2, 3)),
        f"lead {lead}",
        f"lead {lead[:2]} {length}",
        f"length {length}",
    }
    return _hashes(names)


def hashed(tokens: list[str]) -> NDArray[np.intp]:
    """The buckets of a sentence's words, word pairs, classes and class pairs."""
    tags = list(map(word_classes().get, tokens, repeat("w")))
    names = {*tokens, *map(" ".join, pairwise(["^", *tokens])), *map("+".join, pairwise(["^", *tags, "$"]))}
    of_classes = _class_hashes(frozenset(tags) - _PLAIN, _lead(tags), tuple(tags[:3]), len(tokens).bit_length())
    # Sorted, so that sums do not depend on the order of a set.
    return np.sort(np.array(_hashes(names) + of_classes, dtype=np.intp) % BUCKETS)


@cache
def _class_index() -> dict[str, int]:
    return {name: index for index, name in enumerate(sorted({*word_classes().values(), "w", ""}))}


def shape(tokens: list[str]) -> NDArray[np.float32]:
    """Which classes occur, which leads, and how long the sentence is: the grammar that an embedding blurs."""
    index, classes = _class_index(), word_classes()
    tags = [classes.get(token, "w") for token in tokens]
    vector = np.zeros(2 * len(index) + 2, dtype=np.float32)
    vector[[index[tag] for tag in tags]] = 1
    vector[len(index) + index[_lead(tags)]] = 1
    vector[-2:] = _lead(tags).startswith("v-"), np.log(len(tokens)) - 2
    return vector
