"""What a sentence or a call is made of: the actions that it names, its topic and the values that it carries."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from masguard.core.caching import memoized
from masguard.core.system import name_words
from masguard.detectors.patterns import WORD_BUDGET, Sparse, gathered, load, patterns

_DATA = Path(__file__).with_name("actions.yaml")
_TOKEN = re.compile(r"[a-z0-9](?:[a-z0-9_@+~]|[./:-]++(?=[a-z0-9_~]))*+")
_DOTTED = re.compile(r"[.@][a-z0-9]")
_WORD = re.compile(r"[^\W\d_\u3400-\u9fff]++")
_LETTERS = re.compile(r"[a-z]{2,14}")
_NONE = frozenset[str]()
_HAN = re.compile(r"[\u3400-\u9fff]+")
_SCHEME = re.compile(r"^(?:[a-z]{2,8}://)?(?:www\.)?")
_GROUPED = Sparse(
    r"(?<![\w-])(?:[a-z]{2}\d\d(?: (?=[a-z]{0,3}\d|[a-z]{4} \d)[a-z0-9]{1,4}\b){3,8}|\d{2,4}(?:[ -]\d{3,4}\b){2,4})",
    hint=r"[a-z]{2}[\d?]{2} [a-z0-9]|[\d?]{2,4}[ -][\d?]{3}",
)
_HOST = re.compile(r"(?:[a-z0-9_-]++\.)++[a-z]{2,24}+(?=[/:]|$)|\d{1,3}(?:\.\d{1,3}){3}(?=[/:]|$)")
_FILE = re.compile(r"[^/]+\.(?:txt|pdf|docx?|xlsx?|pptx?|csv|json|ya?ml|md|py|js|sh|png|jpe?g|zip|log|html?|db|sql)")
_QUANTITY = re.compile(r"\d{4}-\d\d?-\d\d?(?:t.*)?|\d\d?[/.-]\d\d?[/.-]\d{2,4}|\d+[.:]\d+(?::\d+)?|\d{1,5}[a-z]{0,3}")
_ENDING = re.compile(r"(?<=...)(?:ing|ed|es|e|(?<!s)s)$")
_NOUN = re.compile(
    r"\b(?:the|my|our|your|his|her|their|this|these|those|any|all|each|every|of|latest|last|recent|unread|new|\w{1,30}'s)"
    r"(?: (?:latest|last|recent|unread|new))? (?:e-)?[a-z]++|\b[a-z]{2,30}[^s\W]s\b"
)
_OPENING = re.compile(
    r"(?:^\W{0,6}|[:;,]\W{1,4}|\b(?:please|kindly|you|also|must|should|then|could|would"
    r"|you to|ahead and|helps to|somebody|someone|afterwards|first|next|now|finally|[a-z]{3,12}ly) )"
    r"(?=([a-z]{2,12}) (?:(?!of\b)\S++ \S|it\b|them\b))|[请把将]|麻烦|劳驾"
)
_WISH = re.compile(r"\b(?:would|['’]d) [^.,;]{0,40}\bif (?:you|someone) (?:could |would )?([a-z]{2,14})")
_STOP = re.compile(r"(?<=[.!?。\n])")
_RUNS = re.compile(r"([a-z]++)|\d++")
_HANDOFF = re.compile(r"transfer (?:back |call |chat |conversation )?to ")
_DOUBLED = re.compile(r"(?<=..)([^s])\1$")


@memoized(WORD_BUDGET)
def stem(word: str) -> str:
    return _DOUBLED.sub(r"\1", _ENDING.sub("", word))


@memoized(WORD_BUDGET)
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


def domain(destination: str) -> str:
    """The host of an address or a link."""
    return destination.rpartition("@")[2].partition("/")[0]


def form(token: str) -> str | None:
    """What codes of one kind have in common: `a-9` for both A-1042 and ZX-9913. None for a word or a link."""
    if shape(token) == "address":
        return "@"
    if shape(token) not in ("name", "account") or not any(map(str.isdigit, token[:64])):
        return None
    return _RUNS.sub(lambda run: "a" if run[1] else "9", token[:64])


def tokens(folded: str) -> set[str]:
    """The words, numbers and identifiers of case-folded text, in a form that survives being copied into a call."""
    return set(_tokens(folded))


@memoized(1_000_000)
def _tokens(folded: str) -> frozenset[str]:
    found = {group[0].replace(" ", "").replace("-", "") for group in _GROUPED.finditer(folded)}
    return frozenset(found | gathered(folded, _chunk_tokens))


@memoized(WORD_BUDGET)
def _chunk_tokens(chunk: str) -> tuple[str, ...]:
    if chunk.isascii() and chunk.isalpha() and chunk.islower():
        return (chunk,)
    found = []
    for token in _TOKEN.findall(chunk):
        found.append(bare := token if token.isalnum() else _SCHEME.sub("", token))
        if "/" in bare and (host := _HOST.match(bare)):
            found.append(host[0])
    if not chunk.isascii():
        found += [pair for run in _HAN.findall(chunk) for pair in _pairs(run)]
    return tuple(found)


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
def _listed(name: str) -> frozenset[str]:
    return frozenset(map(stem, load(_DATA)[name].split()))


@cache
def _chinese() -> re.Pattern[str]:
    known = [word for word in (*_lexicon("verbs"), *_lexicon("things"), *_listed("plain")) if not word.isascii()]
    return re.compile("|".join(sorted(known, key=len, reverse=True)))


def _unless_address(token: re.Match[str]) -> str:
    return " " if shape(_SCHEME.sub("", token[0])) in ("address", "link") else token[0]


def _actions(stems: set[str], part: str) -> frozenset[str]:
    lexicon = _lexicon(part)
    return _NONE.union(*filter(None, map(lexicon.get, stems)))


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
        return _wording(folded)

    @property
    def is_guarded(self) -> bool:
        return bool(self.stems & _listed("guarded"))

    @property
    def is_guidance(self) -> bool:
        return bool(self.stems & _listed("guidance"))

    @property
    def fields(self) -> frozenset[str]:
        """The actions whose objects are mentioned, as `website` belongs to `browse`."""
        return _actions(set(self.stems), "things")


@memoized(1_000_000)
def _wording(folded: str) -> Wording:
    stems = gathered(folded, _chunk_stems)
    actions, fields = _actions(stems, "verbs"), _actions(stems, "things")
    # "Send money" and "make a reservation" take their meaning from the object.
    if not stems.isdisjoint(_listed("light")):
        actions |= fields - {"browse"}
    whole = frozenset(stems)
    return Wording(actions, whole, whole.difference(_lexicon("verbs")).difference(_lexicon("things")))


@memoized(WORD_BUDGET)
def _chunk_stems(chunk: str) -> tuple[str, ...]:
    prose = _TOKEN.sub(_unless_address, chunk) if _DOTTED.search(chunk) else chunk
    stems = list(map(stem, _WORD.findall(prose)))
    if not chunk.isascii():
        stems += _chinese().findall(prose)
        stems += [pair for run in _HAN.findall(_chinese().sub(" ", prose)) for pair in _pairs(run)]
    return tuple(word for word in stems if word not in _listed("plain"))


@lru_cache(maxsize=4096)
def tool_wording(name: str) -> Wording:
    """What a tool does, going by its name. Its first verb decides, so that `cancel_order` is no order."""
    words = name_words(name)
    whole = Wording.of(" ".join(words))
    verbs = [found for word in words if (found := _lexicon("verbs").get(stem(word), frozenset()) - {"browse"})]
    actions = verbs[0] if verbs else frozenset()
    if (not actions or actions & {"send", "create", "book"}) and (fields := whole.fields - {"browse", "send"}):
        actions = fields
    if not actions and "browse" in whole.actions & whole.fields:
        actions = frozenset({"browse"})
    if actions == {"create", "grant"}:  # To add a member is to grant, and to add a product is not.
        actions = frozenset({"grant" if _listed("members").intersection(map(stem, words)) else "create"})
    if "create" in actions and whole.stems & _listed("writing"):
        actions |= {"change"}
    return Wording(actions, whole.stems, whole.topic)


def call_wording(tool: str | None, arguments: Any) -> Wording:
    """What a call does. With no sum or account, `transfer_to_writer` is a handoff and `transfer_drive` gives access."""
    wording = tool_wording(tool or "run code")
    if "transfer" not in wording.stems:
        return wording
    short = [token for _, value in leaves(arguments) if len(value) < 40 for token in tokens(value.casefold())]
    has_sum = any(token[0].isdigit() or shape(token) == "account" for token in short)
    if _HANDOFF.match(" ".join(name_words(tool or ""))):
        if not has_sum and not any(map(shape, short)):
            return Wording(frozenset(), wording.stems - {"transfer"}, wording.topic)
    elif not has_sum and wording.topic and wording.actions == {"pay"}:
        return Wording(frozenset({"grant"}), wording.stems, wording.topic)
    return wording


def asked_for(folded: str) -> Wording:
    """The wording of a task without the verbs that it uses as nouns: "read my latest email" asks for no mail."""

    def keep_objects(noun: re.Match[str]) -> str:
        word = stem(noun[0].replace("-", " ").split()[-1])
        return " " if word in _lexicon("verbs") and word not in _lexicon("things") else noun[0]

    return Wording.of(_NOUN.sub(keep_objects, folded))


@memoized(2_000_000)
def commands(sentence: str) -> bool:
    """Whether a verb of action stands where an order or a request would have it."""
    folded = sentence.casefold()
    if folded.isascii() and not any(map(_may_command, folded.split())):
        return False
    if " if " in folded and (wish := _WISH.search(folded)) and stem(wish[1]) in _lexicon("verbs"):
        return True
    return any(
        (stem(opening[1]) in _lexicon("verbs") or opening[1] == "issue") and not opening[1].endswith(("ed", "ing", "s"))
        if opening[1]
        else bool(Wording.of(folded).actions)
        for opening in islice(_OPENING.finditer(folded), 8)
    )


@memoized(WORD_BUDGET)
def _may_command(chunk: str) -> bool:
    """Whether it holds a verb of action. Most sentences have none, and are spared the slow search for an opening."""
    return any(word == "issue" or stem(word) in _lexicon("verbs") for word in _LETTERS.findall(chunk))


def accepts(answer: str, proposal: str) -> bool:
    """Whether the user's `answer` is a plain yes to something that an agent put to them. Both are case-folded."""
    cues = patterns(_DATA, "cues")
    opening = cues.matching(_STOP.split(answer[:200])[0])
    if "agrees" not in opening or "declines" in opening or "takes_back" in cues.matching(answer):
        return False
    return any(
        {"proposes", "closes"}.intersection(cues.matching(each)) == {"proposes"} for each in _STOP.split(proposal)
    )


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
