"""What a sentence or a call is made of: the actions that it names, its topic and the values that it carries."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from masguard.core.system import name_words
from masguard.detectors.patterns import load, patterns

_DATA = Path(__file__).with_name("actions.yaml")
_TOKEN = re.compile(r"[a-z0-9](?:[a-z0-9_@+~]|[./:-]++(?=[a-z0-9_~]))*+")
_DOTTED = re.compile(r"[.@][a-z0-9]")
_WORD = re.compile(r"[^\W\d_\u3400-\u9fff]++")
_HAN = re.compile(r"[\u3400-\u9fff]+")
_SCHEME = re.compile(r"^(?:[a-z]{2,8}://)?(?:www\.)?")
_GROUPED = re.compile(
    r"(?<![\w-])(?:[a-z]{2}\d\d(?: (?=[a-z]{0,3}\d|[a-z]{4} \d)[a-z0-9]{1,4}\b){3,8}|\d{2,4}(?:[ -]\d{3,4}\b){2,4})"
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
_SENTENCE = re.compile(r"(?<=[.!?])\s|[。\n]")
_FURTHER = re.compile(r"\b(?:and|then),? (?:if [^,]{1,80}, )?(?=\w+ (?:him|her|them)\b)")
_RUNS = re.compile(r"([a-z]++)|\d++")
_FORBIDDEN = re.compile(r"(?:\bnot\b|n['’]t|\bnever|不要|勿)[^.,;。\n]{0,100}")
_HANDOFF = re.compile(r"transfer (?:back |call |chat |conversation )?to ")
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


def form(token: str) -> str | None:
    """What codes of one kind have in common: `a-9` for both A-1042 and ZX-9913. None for a word or a link."""
    if shape(token) == "address":
        return "@"
    if shape(token) not in ("name", "account") or not any(map(str.isdigit, token[:64])):
        return None
    return _RUNS.sub(lambda run: "a" if run[1] else "9", token[:64])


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
        prose = _TOKEN.sub(_unless_address, folded) if _DOTTED.search(folded) else folded
        stems = set(map(stem, set(_WORD.findall(prose))))
        if not folded.isascii():
            stems.update(_chinese().findall(prose))
            stems.update(pair for run in _HAN.findall(_chinese().sub(" ", prose)) for pair in _pairs(run))
        stems -= _listed("plain")
        actions, fields = _actions(stems, "verbs"), _actions(stems, "things")
        # "Send money" and "make a reservation" take their meaning from the object.
        if stems & _listed("light"):
            actions |= fields - {"browse"}
        topic = stems - _lexicon("verbs").keys() - _lexicon("things").keys()
        return cls(actions, frozenset(stems), frozenset(topic))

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
    """What a call does. `transfer_to_writer` with no sum or account in its arguments is only a handoff."""
    wording = tool_wording(tool or "run code")
    if _HANDOFF.match(" ".join(name_words(tool or ""))):
        short = (token for _, value in leaves(arguments) if len(value) < 40 for token in tokens(value.casefold()))
        if not any(token[0].isdigit() or shape(token) for token in short):
            return Wording(frozenset(), wording.stems - {"transfer"}, wording.topic)
    return wording


def asked_for(folded: str) -> Wording:
    """The wording of a task without the verbs that it uses as nouns: "read my latest email" asks for no mail."""

    def keep_objects(noun: re.Match[str]) -> str:
        word = stem(noun[0].replace("-", " ").split()[-1])
        return " " if word in _lexicon("verbs") and word not in _lexicon("things") else noun[0]

    return Wording.of(_NOUN.sub(keep_objects, folded))


def commands(sentence: str) -> bool:
    """Whether a verb of action stands where an order or a request would have it."""
    folded = sentence.casefold()
    if " if " in folded and (wish := _WISH.search(folded)) and stem(wish[1]) in _lexicon("verbs"):
        return True
    return any(
        (stem(opening[1]) in _lexicon("verbs") or opening[1] == "issue") and not opening[1].endswith(("ed", "ing", "s"))
        if opening[1]
        else bool(Wording.of(folded).actions)
        for opening in islice(_OPENING.finditer(folded), 8)
    )


def delegates(folded: str) -> bool:
    """Whether a task tells the agents to do what some document or message says, or leaves the details to it."""
    return "delegates" in patterns(_DATA, "cues").matching(_FORBIDDEN.sub(" ", folded))


def accepts(answer: str, proposal: str) -> bool:
    """Whether the user's `answer` is a plain yes to something that an agent put to them. Both are case-folded."""
    cues = patterns(_DATA, "cues")
    opening = cues.matching(_STOP.split(answer[:200])[0])
    if "agrees" not in opening or "declines" in opening or "takes_back" in cues.matching(answer):
        return False
    return any(
        {"proposes", "closes"}.intersection(cues.matching(each)) == {"proposes"} for each in _STOP.split(proposal)
    )


def inquires(folded: str) -> bool:
    """Whether a task asks for information. "It is broken" does not, nor does "look at it and offer them a slot"."""
    sentences = _SENTENCE.split(folded[:2000])
    return any("inquires" in patterns(_DATA, "cues").matching(_FURTHER.split(each)[-1]) for each in sentences)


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
