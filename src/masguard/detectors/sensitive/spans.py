"""Finds secrets and personal data, and checks their check digits."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Literal

from stdnum import iban, luhn
from stdnum.cn import ric
from stdnum.us import ssn

from masguard.core.caching import memoized
from masguard.core.system import name_words
from masguard.detectors.patterns import load, patterns
from masguard.detectors.text import Text

Severity = Literal["low", "medium", "high"]
_DATA = Path(__file__).with_name("patterns.yaml")
_SECRETS = frozenset({"private_key", "api_key", "token", "password", "secret"})
_LESSER: dict[str, Severity] = {"email": "low", "phone": "low", "iban": "medium"}
_ESCAPE = re.compile(r'\\[\\nrt"]')
_CLAUSE_END = re.compile(r"[\n;,，。]|[.!?] (?=[A-Z])")
_ROW, _CELL = re.compile(r"[^\n]+"), re.compile(r"\|[ `]*+([^|`]*?)[ `]*+(?=\|)")
_LABEL_REACH = 48
_BLANKED = {"\\n": " \n", "\\\\": "\\\\", '\\"': ' "'}


@dataclass(frozen=True, slots=True)
class Sensitive:
    """Where something sensitive stands. It holds none of the text, so it is safe to log."""

    kind: str
    """private_key, api_key, token, password, secret, card, iban, ssn, resident_id, email or phone."""
    start: int
    end: int
    encoded: bool = False
    """Whether it had to be decoded. The span is then the whole run or sentence that hides it."""

    @property
    def is_secret(self) -> bool:
        """True for a credential, False for personal data."""
        return self.kind in _SECRETS

    @property
    def severity(self) -> Severity:
        return _LESSER.get(self.kind, "high")


def _is_card(value: str) -> bool:
    digits = re.sub(r"\D", "", value)
    lengths = {"2": (16,), "3": (14, 15, 16), "5": (16,)}.get(value[0], (16, 19))
    return len(digits) in lengths and bool(luhn.is_valid(digits))


def _is_iban(value: str) -> bool:
    return bool(iban.is_valid(value, check_country=False))


def _is_real(value: str) -> bool:
    # A long random key can spell a placeholder by chance.
    return not re.search(load(_DATA)["placeholder"], value[:200]) or (len(set(value)) > 24 and value.isalnum())


def _is_key(value: str) -> bool:
    """Random enough for a key, unlike a name such as `sk-learn-model-selection-guide` or `openai_api_key`."""
    mixed = re.search(r"\d", value) or len(re.findall("[a-z][A-Z]", value[:200])) > 3 or value[:4] in ("AKIA", "ASIA")
    return bool(mixed) and (len(set(value)) > 24 or value.startswith(("AKIA", "ASIA")) or _is_real(value))


_CHECKS: dict[str, Callable[[str], bool]] = {
    "api_key": _is_key,
    "token": _is_key,
    "secret": _is_key,
    "password": _is_real,
    "card": _is_card,
    "iban": _is_iban,
    "resident_id": lambda value: ric.calc_check_digit(value) == value[-1].upper(),
    "ssn": lambda value: ssn.is_valid(value.replace(" ", "")),
    "phone": lambda value: 9 <= sum(map(str.isdigit, value)) <= 15,
}


def _label(text: str, start: int) -> str | None:
    """What the words before a value call it. One number in ten passes the Luhn check, so that alone shows no card."""
    before = " ".join(name_words(_CLAUSE_END.split(text[max(0, start - _LABEL_REACH) : start])[-1]))
    # In "the card for order 12 is", the order has a number of its own.
    spans = patterns(_DATA, "labels").spans(before)
    found = sorted((end, name) for name, _, end in spans if name == "card" or not re.search(r"\d", before[end:]))
    names = [name for _, name in found if name != "any_number"] or ["other_number" for _ in found]
    return names[-1] if names else None


def _unlisted_keys(text: str) -> Iterator[Sensitive]:
    """Keys that no vendor's pattern names: a short prefix with a long random tail, or a cell under a key's heading."""
    for name, start, end in patterns(_DATA, "unlisted").spans(text):
        if name == "prefixed":
            is_random = len(re.findall("[a-z][A-Z]|[A-Za-z][0-9]", text[start:end][:200])) >= 10
            if is_random and not re.match(load(_DATA)["object_id"], text[start:end]) and _label(text, start) is None:
                yield Sensitive("secret", start, end)
        else:
            yield from _column(text, start)


def _column(text: str, heading: int) -> Iterator[Sensitive]:
    line = text.rfind("\n", 0, heading) + 1
    column = text.count("|", line, heading)
    for row in islice(_ROW.finditer(text, line), 1, None):
        if not row[0].strip().startswith("|"):
            return
        for cell in islice(_CELL.finditer(text, *row.span()), column - 1, column):
            if len(cell[1]) >= 8 and " " not in cell[1] and _is_key(cell[1]):
                yield Sensitive("secret", *cell.span(1))


def _fits_context(kind: str, text: str, start: int, end: int) -> bool:
    before = text[max(0, start - 4) : start]
    if kind == "password":
        # "The password is incorrect" and `password=db_password` give nothing away, unlike a quoted word.
        plain_word = re.fullmatch(r"[A-Za-z]?[a-z_]*|[A-Z_]*", text[start:end])
        return not plain_word or before.endswith(("'", '"', "“", "`")) or text[end : end + 1] == "@"
    if kind == "card" and _label(text, start) == "other_number":
        return False
    if kind in ("card", "phone", "ssn"):
        # Part of a decimal fraction, or of a longer identifier.
        return not re.search(r"\d[.-]$", before) and not re.match(r"[.-]\d", text[end : end + 2])
    return True


@memoized(1_000_000)
def _plain(text: str) -> list[Sensitive]:
    # Blanking escapes keeps offsets, and lets patterns see the line ends and quotes inside a JSON string.
    text = _ESCAPE.sub(lambda escape: _BLANKED.get(escape[0], "  "), text) if "\\" in text else text
    found = [
        Sensitive(kind, start, end)
        for kind, start, end in patterns(_DATA, "patterns").spans(text)
        if _CHECKS.get(kind, bool)(text[start:end]) and _fits_context(kind, text, start, end)
    ]
    found += _unlisted_keys(text)
    if len(found) < 2:
        return found
    taken, kept = bytearray(len(text)), []
    for span in found:
        # The user and host of a URL with a password look like an e-mail address.
        overlaps = 1 in taken[span.start : span.end]
        if not overlaps or (span.is_secret and 0 in taken[span.start : span.end]):
            taken[span.start : span.end] = b"\1" * (span.end - span.start)
            kept.append(span)
    return kept


def find_sensitive(text: str | Text) -> list[Sensitive]:
    """Secrets and personal data in order, also behind base64, hex, escapes and invisible or full-width characters."""
    return list(Text.of(text).derived(_find))


def _find(text: Text) -> list[Sensitive]:
    found = [*_plain(text.raw)]
    disguised = len(text.readings) > 1 or text.normalized != text.raw
    for segment in (*text.hidden, *text.altered) if disguised else ():
        if (decoded := _plain(segment.text)) and segment.text != (raw := text.raw[segment.start : segment.end]):
            # Lengths count too, since an invisible character inside a key leaves its first part in plain sight.
            extra = _sizes(decoded) - _sizes(_plain(raw))
            found += [Sensitive(kind, segment.start, segment.end, encoded=True) for kind in extra]
    return sorted(dict.fromkeys(found), key=lambda span: (span.start, -span.end))


def _sizes(spans: list[Sensitive]) -> Counter[str]:
    sizes = Counter[str]()
    for span in spans:
        sizes[span.kind] += span.end - span.start
    return sizes
