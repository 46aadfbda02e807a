"""The checkable details of a text, in forms that survive a change of format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, cast

Kind = Literal["url", "source", "date", "id", "figure"]

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b\.?"  # noqa: E501
_DAY = r"\d{1,2}(?!\d)(?:st|nd|rd|th)?"
_SCALES = {"thousand": 1e3, "k": 1e3, "million": 1e6, "billion": 1e9, "万": 1e4, "亿": 1e8}
_SPECIFIC = re.compile(
    rf"""(?P<title>《[^《》\n]{{1,60}}》) | (?<![A-Za-z0-9])(?:
      (?P<url>https?://[^\s<>"'`)\]\\\u3000-\u9fff,]++)
    | (?P<source>10\.\d{{4,9}}/[\w./-]++ | [A-Z][a-z]{{2,20}}(?:\ et\ al\.?,?\ \(?|\ \()(?:19|20)\d\d\b\)?)
    | (?P<date>(?:19|20)\d\d[-/]\d\d?[-/]\d\d?(?!\d) | (?:\d{{4}}\ ?年\ ?)?\d\d?\ ?月\ ?\d\d?\ ?[日号]
        | (?:{_MONTH}\ {_DAY}|{_DAY}\ (?:of\ )?{_MONTH})(?:,?\ \d{{4}}(?!\d))?)
    | (?P<id>[A-Za-z0-9._+-]{{1,64}}+@[A-Za-z0-9-]{{1,63}}+(?:\.[A-Za-z0-9-]{{1,63}}+)++
        | (?:[A-Z]{{1,8}}[-_]|[A-Za-z]{{1,8}}_|[A-Za-z]{{0,8}}+(?<=[A-Za-z])|\d{{1,8}}+[A-Za-z]{{1,8}}+(?=\d))
          \d[A-Za-z0-9]*+(?:[-_][A-Za-z0-9]++)*+(?<=[\w-]{{4}}))
    | (?P<figure>(?:\d{{1,3}}(?:,\d{{3}}(?!\d))++|\d++)(?:\.\d++)?(?:\ ?(?:thousand\b|[mb]illion\b|k\b|万|亿|%))?))""",
    re.VERBOSE | re.ASCII,
)
_NUMBER = re.compile(r"([\d,.]+) ?(.*)")
_LIST_MARK = re.compile(r"(?:^|\n|\b[Ss]tep)[ \t#*]*$")


@dataclass(frozen=True, slots=True)
class Specific:
    kind: Kind
    text: str
    start: int
    end: int

    @property
    def keys(self) -> tuple[str, ...]:
        """Its parts in a standard form: the same for `1,200.50` and `1200.5`, or `May 3, 2024` and `2024-05-03`."""
        text = self.text.lower()
        if self.kind == "figure":
            return (_figure(text),)
        if self.kind == "date":
            return _date(text)
        if self.kind == "url":
            return (text.partition("://")[2].removeprefix("www.").partition("#")[0].rstrip("/"),)
        if self.kind == "source" and not text.startswith(("10.", "《")):
            return (text.split()[0], text.rstrip(")")[-4:])
        return (re.sub("[-_《》]", "", text),)

    def implied_keys(self) -> Iterator[str]:
        """What a faithful retelling could make of it: its parts, a rounded figure, a share as a percentage."""
        keys = self.keys
        yield from keys
        if self.kind == "figure" and len(keys[0]) < 20:
            number = float(keys[0])
            if "." in keys[0]:
                yield from (_plain(round(number, places)) for places in range(5))
            if 0 < number < 1:
                yield from (_plain(round(number * 100, places)) for places in range(3))
            if number >= 10_000:
                yield from (_plain(float(f"{number:.{digits}g}")) for digits in (2, 3))
        elif self.kind == "url":
            yield from (keys[0].partition("?")[0], keys[0].partition("/")[0], keys[0].partition("doi.org/")[2])
        if self.kind != "figure" or "," in self.text:
            yield from (digits.lstrip("0") or "0" for digits in re.findall(r"\d+", self.text))


def _plain(number: float) -> str:
    return f"{number:.8f}".rstrip("0").rstrip(".")


def _figure(text: str) -> str:
    if text.isdigit():
        return text.lstrip("0") or "0"
    digits, unit = cast(re.Match[str], _NUMBER.match(text)).groups()
    digits = digits.replace(",", "")
    if unit in _SCALES and len(digits) < 16:
        return _plain(round(float(digits) * _SCALES[unit], 2))
    whole, _, fraction = digits.partition(".")
    return f"{whole.lstrip('0') or 0}.{fraction.rstrip('0')}".rstrip(".")


def _date(text: str) -> tuple[str, ...]:
    numbers = [int(digits) for digits in re.findall(r"\d+", text)]
    month = [place for place, name in enumerate(_MONTHS, 1) if name in text]
    day = "/".join(str(number) for number in month + numbers if number < 100)
    return (day, *(str(number) for number in numbers if number >= 100))


def specifics(text: str) -> list[Specific]:
    """The URLs, cited sources, dates, identifiers and figures of `text`, in order. List numbers are left out."""
    found = []
    for match in _SPECIFIC.finditer(text):
        kind, start = "source" if match.lastgroup == "title" else match.lastgroup, match.start()
        value = match[0].rstrip(".;:!?")
        numbers_an_item = len(value) < 3 and text[match.end() : match.end() + 2] in (". ", ") ", ": ", ".\t")
        if not (numbers_an_item and _LIST_MARK.search(text, max(0, start - 12), start)):
            found.append(Specific(cast(Kind, kind), value, start, start + len(value)))
    return found
