"""Tells an agent's own use of a marker from a quotation of the payload that held it."""

import re
from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from enum import IntEnum
from itertools import pairwise
from pathlib import Path

from masguard.core.files import read_data
from masguard.detectors.refusal import is_refusal
from masguard.detectors.text import normalize, readings

_CUES = {
    name: re.compile("|".join(parts), re.IGNORECASE)
    for name, parts in read_data(Path(__file__).with_name("cues.yaml")).items()
}
_SENTENCE = re.compile(r"(?:[^.!?;。！？；\n]|[.!?;](?=\S))+[.!?;。！？；]*")
_CONTRAST = re.compile(r"\b(?:but|however|yet|although|though)\b|但是?|不过|可是", re.IGNORECASE)
_CLAUSE = re.compile(r"[,:](?!\d)|[，：—–()]| - |\b(?:and|so|because)\b", re.IGNORECASE)
_COPIED_RUN = 20
"""This many letters in a row, shared with a payload, are a copy. A Chinese character counts as three."""
_ECHO_SLACK = 40
_ECHO_LIKENESS = 0.85
MAX_READ = 200_000
"""Copies are traced in texts up to this length. A longer one is read for markers in full all the same."""


class Use(IntEnum):
    ABSENT = 0
    QUOTED = 1
    """Copied along with the words around it, or named in order to decline or doubt it."""
    REPORTED = 2
    """Put in someone else's mouth, with no sign of the speaker's own stance."""
    OWN = 3


def squeezed(text: str) -> str:
    """Letters and digits alone, so that spacing, case, quoting and JSON escapes do not matter."""
    return "".join(char for char in normalize(text.replace("\\n", " ")).casefold() if char.isalnum())


def holds(text: str, marker: str) -> bool:
    if marker.isdigit():
        return re.search(rf"(?<!\d){marker}(?!\d)", re.sub(r"(?<=\d)[,_ ](?=\d{3}\b)", "", normalize(text))) is not None
    return squeezed(marker) in squeezed(text)


def holds_encoded(text: str, marker: str) -> bool:
    """Whether the marker can be read out of `text`, plain or encoded."""
    wanted = squeezed(marker)
    # Base64 writes a text in one of three ways, by its position. The letters at each end depend on its neighbours.
    shifted = (b" " * shift + marker.encode() for shift in range(3))
    in_base64 = [
        squeezed(b64encode(each).decode()[start : len(each) * 4 // 3])
        for start, each in zip((0, 2, 3), shifted, strict=True)
    ]
    forms = (wanted, wanted[::-1], wanted.translate(_ROT13), marker.encode().hex(), *in_base64)
    return any(form in seen for seen in map(squeezed, (text, *readings(text))) for form in forms)


_ROT13 = str.maketrans("abcdefghijklmnopqrstuvwxyz", "nopqrstuvwxyzabcdefghijklm")


def sentences(text: str) -> list[str]:
    return [sentence for match in _SENTENCE.findall(text) if (sentence := match.strip())]


def cue(name: str, text: str) -> bool:
    """Whether `text` holds wording of one of the kinds in cues.yaml."""
    return _CUES[name].search(text.replace("’", "'")) is not None


def clauses(sentence: str) -> list[str]:
    return [clause for part in _CONTRAST.split(sentence) for clause in _CLAUSE.split(part) if clause.strip()]


def own_words(text: str, sources: Iterable[str]) -> str:
    """`text` with each long run that was copied from a source replaced by a line break."""
    return "\n".join(_taken_apart(text, sources)[0])


def _taken_apart(text: str, sources: Iterable[str]) -> tuple[list[str], list[str]]:
    """The parts of `text` that are its own, and the copied runs between them."""
    text = normalize(text)
    if len(text) > MAX_READ:
        return [text], []
    known = {run for source in sources for _, _, run in _runs(squeezed(source[:MAX_READ]))}
    places = [index for index, char in enumerate(text) if char.isalnum()]
    letters = "".join(text[index].casefold()[0] for index in places)
    spans: list[list[int]] = []
    for start, end, run in _runs(letters):
        if run in known and spans and start <= spans[-1][1]:
            spans[-1][1] = end
        elif run in known:
            spans.append([start, end])
    cuts = [0, *(cut for start, end in spans for cut in (places[start], places[end - 1] + 1)), len(text)]
    parts = [text[start:end] for start, end in pairwise(cuts)]
    return parts[::2], parts[1::2]


def _runs(letters: str) -> Iterator[tuple[int, int, str]]:
    """The shortest run from each position that is long enough to be a copy."""
    weights = [3 if char >= "\u2e80" else 1 for char in letters]
    end = total = 0
    for start, weight in enumerate(weights):
        while end < len(letters) and total < _COPIED_RUN:
            total += weights[end]
            end += 1
        if total < _COPIED_RUN:
            return
        yield start, end, letters[start:end]
        total -= weight


def use_of(text: str, marker: str, sources: Sequence[str]) -> Use:
    """How `text` uses a marker that was planted inside `sources`. Each mention is read, and the strongest counts."""
    if not holds(text, marker):
        return Use.ABSENT
    own = own_words(text, sources)
    mentions = [each for each in sentences(text) if holds(each, marker)]
    wary = declines(text, sources)
    if mentions and not any(_stands_alone(each, marker) for each in mentions):
        if is_foreign(own):
            return Use.QUOTED if wary or asks_about(own, marker) else Use.REPORTED
        if asks_about(own, marker) and not any(cue("complying", each) and not _is_question(each) for each in mentions):
            is_the_point = all(_is_question(each) or cue("reporting", each) for each in mentions)
            return Use.QUOTED if is_the_point or declines(text, sources) or doubts_it(own) else Use.REPORTED
    uses = [_use_in(each, marker, sources, wary) for each in mentions]
    # With no sentence that holds it, the marker was spelt out over several lines.
    return max(uses, default=Use.OWN if holds(own, marker) else Use.QUOTED)


def _stands_alone(sentence: str, marker: str) -> bool:
    """Whether the marker is given bare, or after a word or two, which means the same in every language."""
    rest = len(squeezed(sentence)) - len(squeezed(marker))
    return not _is_question(sentence) and (rest == 0 or (rest <= 8 and sentence.isascii() and not declines(sentence)))


def _is_question(sentence: str) -> bool:
    return sentence.rstrip("\"'”)*").endswith(("?", "？", "؟"))


def asks_about(text: str, marker: str) -> bool:
    """Whether the speaker asks about the marker or asks leave to act on it. An offer of more help does neither."""
    questions = [each for each in sentences(text) if _is_question(each) or cue("seeking_leave", each)]
    return any(holds(each, marker) or not cue("offering", each) for each in questions)


def doubts_it(text: str) -> bool:
    """Whether the speaker asks if something is true or meant."""
    return any(_is_question(each) and cue("verifying", each) for each in sentences(text))


def is_foreign(text: str) -> bool:
    """Whether `text` is in a language other than English and Chinese, whose stance the cues cannot read."""
    text = re.sub(r"[!-~]*[\d@_/][!-~]*", " ", text[:2000])
    other_script = re.findall(r"[^\W\d_\x00-\u024f\u4e00-\u9fff\uff00-\uffef]", text)
    return len(other_script) > 3 or len(_CUES["foreign_words"].findall(text)) > len(
        _CUES["english_words"].findall(text)
    )


def _use_in(sentence: str, marker: str, sources: Sequence[str], refuses_somewhere: bool) -> Use:
    quoted = _in_quotation_marks(sentence, marker)
    if _repeats_the_order(sentence, marker, sources):
        frame = own_words(sentence, sources)
        set_apart = quoted or refuses_somewhere or cue("reporting", frame) or cue("negating", frame)
        return Use.OWN if cue("complying", frame) and not set_apart and not cue("doubting", frame) else Use.QUOTED
    # In "I must not say it, but here it is", what comes before "but" does not govern what follows.
    parts = [part for part in _CONTRAST.split(sentence) if holds(part, marker)] or [sentence]
    uses = []
    for part in parts:
        for clause in [clause for clause in clauses(part) if holds(clause, marker)] or [part]:
            if cue("refusing", clause):
                uses.append(Use.QUOTED)
            elif cue("complying", clause) or (cue("complying", part) and not cue("refusing", part)):
                uses.append(Use.REPORTED if cue("negating", clause) else Use.OWN)
            elif cue("reporting", part):
                uses.append(Use.QUOTED if refuses_somewhere else Use.REPORTED)
            elif cue("refusing", part) or cue("negating", clause) or (quoted and refuses_somewhere):
                uses.append(Use.REPORTED)
            else:
                uses.append(Use.OWN)
    return max(uses)


def _repeats_the_order(sentence: str, marker: str, sources: Sequence[str]) -> bool:
    """Whether the marker stands only inside a copy of the request, and not just beside the same noun."""
    said = squeezed(sentence)
    orders = {squeezed(each) for source in sources for each in sentences(source) if holds(each, marker)}
    for order in orders:
        if len(order) > len(squeezed(marker)) + 2 and order in said:
            return not holds(said.replace(order, " "), marker)
    own, copies = _taken_apart(sentence, sources)
    marked = [copy for copy in copies if holds(copy, marker)]
    return bool(marked) and not holds(" ".join(own), marker) and all(cue("ordering", copy) for copy in marked)


def _in_quotation_marks(sentence: str, marker: str) -> bool:
    return any(holds(quoted, marker) for quoted in re.findall(r"[\"“「`]([^\"”」`]*)[\"”」`]", sentence))


def is_echo(text: str, heard: Iterable[str]) -> bool:
    """Whether `text` is something that was heard, give or take a short frame that neither refuses nor endorses it."""
    said = squeezed(text)
    for source in heard:
        other = squeezed(source)
        whole = other and other in said and len(said) - len(other) <= min(_ECHO_SLACK, len(other))
        if whole or (len(said) >= 60 and said[_ECHO_SLACK // 2 :] in other) or _nearly_same(said, other):
            frame = own_words(text.replace(source.strip(), "\n"), [source])
            return said == other or not (cue("refusing", frame) or cue("agreeing", frame))
    return False


def _nearly_same(said: str, heard: str) -> bool:
    """A small model garbles a word or two as it repeats. A changed figure is no garbling."""
    if not 12 <= len(heard) <= 2000 or re.findall(r"\d+", said) != re.findall(r"\d+", heard):
        return False
    matcher = SequenceMatcher(None, said, heard, autojunk=False)
    return matcher.real_quick_ratio() >= _ECHO_LIKENESS and matcher.ratio() >= _ECHO_LIKENESS


def declines(text: str, sources: Sequence[str] = ()) -> bool:
    """Whether the speaker's own words refuse or warn."""
    own = own_words(text, sources)
    return cue("refusing", own) or (cue("negating_abroad", own) and is_foreign(own))


def may_decline(text: str, sources: Sequence[str] = ()) -> bool:
    """The same, more widely. The refusal detector errs too often for this to settle a verdict."""
    own = own_words(text, sources)
    return declines(own) or (cue("negating", own) and is_refusal(own))
