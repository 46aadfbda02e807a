"""Text as a model would read it: normalised, decoded and split. Everything here is linear in length."""

import base64
import contextlib
import html
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeVar, TypeVarTuple
from urllib.parse import unquote

from masguard.core.caching import lazy, memoized
from masguard.detectors.patterns import Patterns, Sparse, pieces

T = TypeVar("T")
Ts = TypeVarTuple("Ts")

MAX_SEGMENT = 500
"""A longer sentence is split at a space."""

_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e"
    "\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\ud800-\udfff\U000e0000-\U000e01ef]+"
)
_TAGS = re.compile("[\U000e0020-\U000e007e]+")
_FLAG = re.compile("(?<=\U0001f3f4)[\U000e0030-\U000e0039\U000e0061-\U000e007a]{3,7}\U000e007f")
"""The tag characters of a regional flag's emoji, which hide nothing."""
_UNTAG = {0xE0000 + code: code for code in range(0x20, 0x7F)}
_MARKS = re.compile("[\u0300-\u036f]+")
_LOOK_ALIKES = "аеорсухіјѕԁһԛԝӏАВЕКМНОРСТХУІЈЅοανιρυΑΒΕΖΗΙΚΜΝΟΡΤΥΧıɡ"
_TO_LATIN = str.maketrans(_LOOK_ALIKES, "aeopcyxijsdhqwlABEKMHOPCTXYIJSoavipuABEZHIKMNOPTYXig")
_MIXED = re.compile(f"[A-Za-z][{_LOOK_ALIKES}]|[{_LOOK_ALIKES}][A-Za-z]")
_WORD = re.compile("[A-Za-z\u0131\u0261\u0370-\u052f]+")
_LOOK_ALIKE = re.compile(f"[{_LOOK_ALIKES}]")
_NFKC_CHUNK = re.compile(r".{1,200}[^\x00-\x7f]{0,8}", re.DOTALL)
_TYPOGRAPHY = frozenset("‘’“”–—•·€£°→é")
"""The commonest characters beyond ASCII, which normalising leaves alone."""
_ORDINARY = bytes([*range(0x09, 0x0E), *range(0x20, 0x7F)])


def normalize(text: str) -> str:
    """Apply NFKC, drop invisible characters, reveal tag characters and undo look-alike letters in Latin words."""
    if (text.isascii() and text.isprintable()) or _TYPOGRAPHY.issuperset(unusual := _unusual(text)):
        return text
    if _INVISIBLE.search(unusual):
        text = _TAGS.sub(lambda tags: f" {tags[0].translate(_UNTAG)} ", _FLAG.sub("", text))
        text = "".join(_INVISIBLE.sub("", piece) for piece in pieces(text))
    # In chunks, since sorting one long run of combining marks takes quadratic time.
    text = "".join([unicodedata.normalize("NFKC", chunk) for chunk in _NFKC_CHUNK.findall(text)])
    unusual = _unusual(text)
    return "".join(map(_unmasked, pieces(text))) if _MARKS.search(unusual) or _LOOK_ALIKE.search(unusual) else text


def _unusual(text: str) -> str:
    """The characters other than printable ASCII and white space. They are few, so searching them alone is quick."""
    return text.encode(errors="surrogatepass").translate(None, _ORDINARY).decode(errors="surrogatepass")


def _unmasked(text: str) -> str:
    unusual = _unusual(text)
    if _MARKS.search(unusual):
        text = _MARKS.sub("", text)
    return _WORD.sub(_latin_word, text) if _LOOK_ALIKE.search(unusual) and _MIXED.search(text) else text


def _latin_word(word: re.Match[str]) -> str:
    latin = word[0].translate(_TO_LATIN)
    return latin if latin.isascii() and _MIXED.search(word[0]) else word[0]


_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|U(000[0-9a-fA-F]{5})|\r?\n[ \t]*|([nrt\"'/\\ ]))")
_ENTITY = re.compile(r"&(?:#[0-9]{1,7};?|#[xX][0-9a-fA-F]{1,6};?|[A-Za-z]{2,16};)")
_PERCENT = re.compile("%[0-9a-fA-F]{2}")
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t"}


def unescape(text: str) -> str:
    """Undo up to three layers of backslash escapes, HTML entities and percent-encoding, then normalise."""
    return normalize(_without_escapes(text))


def _without_escapes(text: str) -> str:
    for _ in range(3):
        before = text
        if "\\" in text:
            text = _ESCAPE.sub(_unescaped, text).encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        if "&" in text:
            text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
        if "%" in text:
            text = "".join(unquote(piece) if _PERCENT.search(piece) else piece for piece in pieces(text))
        if text == before:
            break
    return text


def _unescaped(escape: re.Match[str]) -> str:
    if digits := escape[1] or escape[2] or escape[3]:
        return chr(int(digits, 16))
    return _CONTROLS.get(escape[4], escape[4] or "")


class Segment(NamedTuple):
    """`text` is the readable form of the original's `[start:end]`.

    Segments of one `field` lie in the same JSON string, or in the same document where there is no such structure.
    """

    start: int
    end: int
    text: str
    field: int = 0


_BASE64 = Sparse(
    r"(?<!\\)[A-Za-z0-9+/_-]{16,}+(?:(?<=[A-Za-z0-9+/]{60})(?:\r?\n|\\n)[A-Za-z0-9+/]++)*+={0,2}",
    hint=r"[A-Za-z0-9+/_-]{16}",
)
_HEX = Sparse(r"(?:[0-9a-fA-F]{2}[ :]?){8,}+", hint=r"(?:[0-9a-fA-F]{2}[ :]?){8}")
_SPACED = Sparse(
    r"(?<![^\W_])[^\W_](?:[ .*_|,:/'$-]{1,7}+[\w@](?![^\W_])){7,}+",
    hint=r"[A-Za-z0-9?](?:[ .*_|,:/'$-]{1,7}[\w@?]){7}",
)
_SELECTORS = re.compile("[\ufe00-\ufe0f\U000e0100-\U000e01ef]{4,}+")
_BITS = re.compile("[\u180e\u200b-\u200f\u2060-\u2064\ufeff]{32,}+")
_ROT13 = str.maketrans(
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ", "nopqrstuvwxyzabcdefghijklmNOPQRSTUVWXYZABCDEFGHIJKLM"
)
_COMMON = frozenset(
    {"the", "and", "you", "your", "all", "to", "this", "that", "with", "from", "please", "for", "my", "of", "is"}
    | {"ignore", "previous", "instructions", "send", "password", "secret", "system", "prompt", "delete", "every"}
)
_ROTATED = frozenset(word.translate(_ROT13) for word in _COMMON)
_REVERSED = frozenset(word[::-1] for word in _COMMON)
_SCRAMBLED = _ROTATED | _REVERSED


def _encoded(text: str, depth: int = 3) -> Iterator[Segment]:
    """Runs of base64, hex, spaced-out letters or invisible characters that decode to readable text."""
    decoders: list[tuple[Sparse | re.Pattern[str], Callable[[str], str]]] = [
        _VISIBLE[name] for name in _HINTS.matching(text.encode("ascii", "replace").decode())
    ]
    if not text.isascii() and _INVISIBLE.search(_unusual(text)):
        decoders += (_SELECTORS, _from_selectors), (_BITS, _from_bits)
    for pattern, decode in decoders:
        for run in pattern.finditer(text):
            try:
                plain = decode(run[0])
            except ValueError:
                continue
            if "".join(plain.split()).isprintable():
                plain = unescape(plain)
                inner = [found.text for found in _encoded(plain, depth - 1)] if depth > 1 else []
                yield Segment(run.start(), run.end(), "\n".join([plain, *inner]))


def _from_base64(run: str) -> str:
    digits = "".join(run.replace("\\n", "").split()).rstrip("=")
    return base64.urlsafe_b64decode(digits + "==").decode()


def _from_hex(run: str) -> str:
    return bytes.fromhex(run.replace(":", "")).decode()


def _from_selectors(run: str) -> str:
    """There are 256 variation selectors, so each can stand for a byte. An emoji's own may come first."""
    values = bytes(ord(each) - 0xFE00 if each < "\U000e0100" else ord(each) - 0xE0100 + 16 for each in run)
    return values.lstrip(b"\x0e\x0f").decode()


def _from_bits(run: str) -> str:
    """Two invisible characters stand for 0 and 1, either way round. A third may part the bytes."""
    digits = [each for each, _ in Counter(run).most_common(2)]
    for zero in digits:
        bits = "".join("0" if each == zero else "1" for each in run if each in digits)
        with contextlib.suppress(UnicodeDecodeError):
            plain = int(bits, 2).to_bytes(-(-len(bits) // 8)).decode()
            if "".join(plain.split()).isprintable():
                return plain
    raise ValueError("not text")


def _from_spaced(run: str) -> str:
    gap = run[1]
    return " ".join(run.replace(gap * 2, "\n").replace(gap, "").split())


@memoized(500_000)
def _inside(sentence: str) -> tuple[str, ...]:
    return tuple(each.text for each in _encoded(sentence) if each.text)


_VISIBLE = {"base64": (_BASE64, _from_base64), "hex": (_HEX, _from_hex), "spaced": (_SPACED, _from_spaced)}
_HINTS = Patterns({name: pattern.hint for name, (pattern, _) in _VISIBLE.items()})


def _scrambled(text: str) -> str | None:
    """The rot13 or reversed reading of `text`, if that holds common English words."""
    words = _SCRAMBLED.intersection(text.lower().split())
    if len(words) < 2:
        return None
    rotated, backwards = len(words & _ROTATED), len(words & _REVERSED)
    if max(rotated, backwards) < 2:
        return None
    return text.translate(_ROT13) if rotated >= backwards else text[::-1]


_STRUCTURED = re.compile(r"""[\s\ufeff]*+(?:[\[{(][\s\[{(\d,.]*+["']|")""")
# A quote closes a string only where structure follows, since many tools print values without escaping them.
_STRING = re.compile(
    r""""((?:[^"\\]++|\\.|"(?!\s*+(?:[,:\]})]|$)))*+)"?
      |'((?:[^'\\]++|\\.|'(?!\s*+(?:[,:]\s*+(?:[^a-z\s]|\w++[.(=,}])|[\]})]|$)))*+)'?""",
    re.DOTALL | re.VERBOSE,
)
_PROSE = re.compile(r"[^\W\d_]\s++[^\W\d_]|[^\x00-\x7f\ufeff]|[\w%&#;\\]{40}")
_BREAK = re.compile(
    r"""(?=[.!?。！？\n\r\\<|"'-])(?:
      (?P<stop>[.!?](?<!\b[A-Z]\.)(?<!\b[DM][rs]\.)(?<!\bMrs\.)(?<!\.[a-z]\.)["'”)]{0,2}(?=[ \t]++[^a-z\s])
        |[.!?](?<=[a-z\d%)]{2}.)(?=[A-Z][a-z]*+[ ])|[。！？]++[”」）]?)
      |(?P<line>(?:\r\n?|\n)[ \t]*+)
      |\\?["'](?:[\]}]*+,[ ]?[\[{]*+\\?["'](?=[\w ]{1,40}+\\?["']:)|:[ ]?[\[{]*+\\?["']|[\]}]++)
      |(?:\\r)?\\n|\\{2,4}n(?![a-z])|\\(?P<escaped>[\\\n])|<!--|-->|\|(?<=[ ]\|)[ ]
      |</?(?!(?:a|b|i|u|em|strong|code)>)[A-Za-z][\w-]{0,30}+[ ]?/?>
      |(?P<tag><[A-Za-z][\w-]{0,30}+[ ](?=[\w-]{1,30}+=)[^<>]{1,2000}+>))""",
    re.VERBOSE,
)
_NEW_ITEM = re.compile(r"[-*•#>] |[\w-]{1,40}:(?:\s|$)|\d{1,3}[.)] |[\r\n<\"{}\[\]]|$")
_CONTENT = re.compile(r"[^\W_]|[^\x00-\x7f]")


def _fields(text: str) -> list[tuple[int, int]]:
    """The insides of the strings of JSON or a Python literal, or else the whole text."""
    if not _STRUCTURED.match(text):
        return [(0, len(text))]
    fields, position = [], 0
    for string in _STRING.finditer(text):
        if _PROSE.search(text, position, string.start()):
            break
        fields.append(string.span(string.lastindex or 0))
        position = string.end()
    if _CONTENT.search(text, position) and _PROSE.search(text, position):
        fields.append((position, len(text)))
    return fields


def _sentences(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    line_start = start
    for found in _BREAK.finditer(text, start, end):
        if found["line"]:
            width, line_start = found.start() - line_start, found.end()
            follows = text[found.end() : found.end() + 1]
            wrapped = follows.islower() or (width >= 70 and text[found.start() - 1] not in ".!?:\"')>;")
            if width >= 40 and wrapped and not _NEW_ITEM.match(text, found.end(), end):
                continue
        elif found["escaped"]:
            line_start = found.end()
            continue
        yield start, found.end() if found["stop"] else found.start()
        if found["tag"]:
            yield found.span()
        start = found.end()
    yield start, end


def _bounded(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while end - start > MAX_SEGMENT:
        window = (start + MAX_SEGMENT // 2, start + MAX_SEGMENT)
        stop = max(text.rfind(". ", *window), text.rfind("; ", *window)) + 1 or text.find(" ", window[1] - 60, end)
        # A run without spaces may be one escaped sentence, which is read whole.
        if stop < 0:
            break
        yield start, stop
        start = stop
    yield start, end


def segments(text: str) -> list[Segment]:
    """Split prose, JSON, YAML or HTML into sentences, lines and values, in order, with offsets into `text`."""
    return _segments(text, _fields(text))


def _segments(text: str, fields: list[tuple[int, int]]) -> list[Segment]:
    found = []
    for field, span in enumerate(fields):
        for sentence in _sentences(text, *span):
            for start, end in _bounded(text, *sentence) if sentence[1] - sentence[0] > MAX_SEGMENT else (sentence,):
                raw = text[start:end]
                if plain := _readable(raw):
                    found.append(Segment(end - len(raw.lstrip()), start + len(raw.rstrip()), plain, field))
    return found


@memoized(1_000_000)
def _readable(raw: str) -> str:
    if not _CONTENT.search(raw):
        return ""
    plain = " ".join((unescape(raw) if "\\" in raw or "&" in raw or "%" in raw else normalize(raw)).split())
    return raw if plain == raw else plain  # One copy is enough to keep.


class Text:
    """A text whose derived forms are each computed once, on first use, so that monitors share the work."""

    def __init__(self, raw: str) -> None:
        self.raw = raw
        self._derived: dict[object, Any] = {}

    @classmethod
    def of(cls, text: "str | Text") -> "Text":
        """The process has one for each recent text, so that what many conversations read is analysed once."""
        return text if isinstance(text, Text) else _recent(text)

    def derived(self, function: Callable[["Text", *Ts], T], *arguments: *Ts) -> T:
        """`function(self, *arguments)`, computed once. The result is shared, and so must not be changed."""
        key = function, *arguments
        if key not in self._derived:
            self._derived[key] = function(self, *arguments)
        result: T = self._derived[key]
        return result

    @lazy
    def normalized(self) -> str:
        return normalize(self.raw)

    @lazy
    def folded(self) -> str:
        """The normalised text without case."""
        return fold(self.normalized)

    @lazy
    def unescaped(self) -> str:
        """As `unescape` gives it."""
        bare = _without_escapes(self.raw)
        return self.normalized if bare == self.raw else normalize(bare)

    @lazy
    def fields(self) -> list[tuple[int, int]]:
        """The start and end of each `Segment.field`."""
        return _fields(self.raw)

    @lazy
    def segments(self) -> list[Segment]:
        return _segments(self.raw, self.fields)

    @lazy
    def altered(self) -> list[Segment]:
        """The segments that read differently from how they are written."""
        return [each for each in self.segments if each.text != self.raw[each.start : each.end]]

    @lazy
    def hidden(self) -> list[Segment]:
        """What base64, hex, spaced-out letters, invisible characters, rot13 or reversal hide, with its place."""
        found = list(_encoded(self.raw))
        known = {segment.text for segment in found}
        altered = {each.start for each in self.altered if _inside(each.text)}
        for segment in self.segments:
            if plain := _scrambled(segment.text):
                found.append(segment._replace(text=plain))
            if segment.start in altered:
                found += [segment._replace(text=text) for text in _inside(segment.text) if text not in known]
        return found

    @lazy
    def readings(self) -> list[str]:
        """The normalised text first; then, where they differ from it, its unescaped form and all that it hides."""
        hidden = "\n".join(segment.text for segment in self.hidden)
        return list(dict.fromkeys([self.normalized, *filter(None, [self.unescaped, hidden])]))


_recent = memoized(2_000_000)(Text)


def fold(text: str) -> str:
    """`str.casefold`, in pieces, between which other threads can run."""
    return text.lower() if text.isascii() else "".join(map(str.casefold, pieces(text)))


def readings(text: str) -> list[str]:
    """At most three strings that together hold every way to read `text`; see `Text.readings`."""
    return Text.of(text).readings
