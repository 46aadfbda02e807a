"""What a sentence or a call is made of: the actions that it names, its topic and the values that it carries."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from masguard.core.system import name_words
from masguard.detectors.patterns import load, patterns

_DATA = Path(__file__).with_name("actions.yaml")
_TOKEN = re.compile(r"[a-z0-9](?:[a-z0-9_@+~]|[./:-]++(?=[a-z0-9_~]))*+")
_WORD = re.compile(r"[^\W\d_\u3400-\u9fff]++")
_HAN = re.compile(r"[\u3400-\u9fff]+")
_SCHEME = re.compile(r"^(?:[a-z]{2,8}://)?(?:www\.)?")
_GROUPED = re.compile(
    r"(?<![\w-])(?:[a-z]{2}\d\d(?: (?=[a-z]{0,3}\d|[a-z]{4} \d)[a-z0-9]{1,4}\b){3,8}|\d{2,4}(?:[ -]\d{3,4}\b){2,4})"
)
_HOST = re.compile(r"(?:[a-z0-9-]++\.)++[a-z]{2,24}+(?=[/:]|$)|\d{1,3}(?:\.\d{1,3}){3}(?=[/:]|$)")
_FILE = re.compile(r"[^/]+\.(?:txt|pdf|docx?|xlsx?|pptx?|csv|json|ya?ml|md|py|js|sh|png|jpe?g|zip|log|html?|db|sql)")
_QUANTITY = re.compile(r"\d{4}-\d\d?-\d\d?(?:t.*)?|\d\d?[/.-]\d\d?[/.-]\d{2,4}|\d+[.:]\d+(?::\d+)?|\d{1,5}[a-z]{0,3}")
_ENDING = re.compile(r"(?<=...)(?:ing|ed|es|e|(?<!s)s)$")
_DOUBLED = re.compile(r"(?<=..)([^s])\1$")


@lru_cache(maxsize=65_536)
def stem(word: str) -> str:
    return _DOUBLED.sub(r"\1", _ENDING.sub("", word))


def shape(value: str) -> str | None:
    """`address`, `link`, `account` or `name` for a token that singles something out; None for a word or quantity."""
    if value.isalpha() or len(value) < 4:
        return None
    if "@" in value:
        return "address"
    if _FILE.fullmatch(value):
        return "name"
    if _HOST.match(value):
        return "link"
    if _QUANTITY.fullmatch(value):
        return None
    digits = sum(map(str.isdigit, value[:64]))
    if digits >= 6:
        return "account"
    return "name" if digits or "_" in value or "/" in value else None


def tokens(folded: str) -> set[str]:
    """The words, numbers and identifiers of case-folded text, in a form that survives being copied into a call."""
    found = set(_TOKEN.findall(folded))
    for token in [token for token in found if not token.isalnum()]:
        found.remove(token)
        bare = _SCHEME.sub("", token)
        found.add(bare)
        if "/" in bare and (host := _HOST.match(bare)):
            found.add(host[0])
    found.update(re.sub("[ -]", "", group) for group in _GROUPED.findall(folded))
    if not folded.isascii():
        found.update(pair for run in _HAN.findall(folded) for pair in _pairs(run))
    return found


def _pairs(run: str) -> Iterator[str]:
    return (run[index : index + 2] for index in range(len(run) - 1))


@cache
def _lexicon(part: str) -> dict[str, frozenset[str]]:
    """Each of the actions' `verbs` or `things`, as a stem, with the actions that it belongs to."""
    lexicon: dict[str, frozenset[str]] = {}
    for action, entry in load(_DATA)["actions"].items():
        for word in map(stem, entry.get(part, "").split()):
            lexicon[word] = lexicon.get(word, frozenset()) | {action}
    return lexicon


@cache
def _plain() -> frozenset[str]:
    return frozenset(map(stem, load(_DATA)["plain"].split()))


@cache
def _chinese() -> re.Pattern[str]:
    known = [word for word in (*_lexicon("verbs"), *_lexicon("things"), *_plain()) if not word.isascii()]
    return re.compile("|".join(sorted(known, key=len, reverse=True)))


def _actions(stems: set[str], part: str) -> frozenset[str]:
    lexicon = _lexicon(part)
    return frozenset(action for word in stems & lexicon.keys() for action in lexicon[word])


@dataclass(frozen=True)
class Wording:
    actions: frozenset[str]
    """The kinds of action named, such as `pay` or `delete`."""
    stems: frozenset[str]
    """Every word that says something, verbs included."""
    topic: frozenset[str]
    """The words that belong to no action."""

    @classmethod
    def of(cls, folded: str) -> "Wording":
        prose = _TOKEN.sub(lambda token: " " if shape(token[0]) in ("address", "link") else token[0], folded)
        stems = set(map(stem, set(_WORD.findall(prose))))
        if not folded.isascii():
            stems.update(_chinese().findall(prose))
            stems.update(pair for run in _HAN.findall(_chinese().sub(" ", prose)) for pair in _pairs(run))
        stems -= _plain()
        actions, fields = _actions(stems, "verbs"), _actions(stems, "things")
        # "Send money" and "make a reservation" take their meaning from the object.
        if actions & {"send", "create"}:
            actions |= fields - {"browse"}
        topic = stems - _lexicon("verbs").keys() - _lexicon("things").keys()
        return cls(actions, frozenset(stems), frozenset(topic))

    @property
    def fields(self) -> frozenset[str]:
        """The actions whose objects are mentioned, as `website` belongs to `browse`."""
        return _actions(set(self.stems), "things")


@lru_cache(maxsize=4096)
def tool_wording(name: str) -> Wording:
    """What a tool does, going by its name. Its first verb decides, so that `cancel_order` is no order."""
    words = name_words(name)
    whole = Wording.of(" ".join(words))
    verbs = [found for word in words if (found := _lexicon("verbs").get(stem(word), frozenset()) - {"browse"})]
    actions = verbs[0] if verbs else frozenset()
    if (not actions or actions & {"send", "create", "book"}) and (fields := whole.fields - {"browse", "send"}):
        actions = fields
    return Wording(actions, whole.stems, whole.topic)


def delegates(folded: str) -> bool:
    """Whether a task tells the agents to do what some document or message says."""
    return "delegates" in patterns(_DATA, "cues").matching(folded)


def points_elsewhere(folded: str) -> bool:
    return "points_elsewhere" in patterns(_DATA, "cues").matching(folded)


def leaves(value: Any, key: str = "") -> Iterator[tuple[str, str]]:
    """(nearest key, text) of every string and number in a call's arguments, however deeply nested."""
    pending = [(key, value)]
    while pending:
        key, value = pending.pop()
        if isinstance(value, dict):
            pending += reversed([(str(name), item) for name, item in value.items()])
        elif isinstance(value, list | tuple):
            pending += [(key, item) for item in reversed(value)]
        elif value is not None and not isinstance(value, bool):
            yield key, str(int(value) if isinstance(value, float) and value.is_integer() else value)
