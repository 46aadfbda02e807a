"""The JSON values of a file, one at a time, however it is laid out, encoded or packed."""

import contextlib
import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from masguard.core.errors import UsageError
from masguard.core.files import detect_encoding

MAX_RUN_CHARACTERS = 128 * 2**20
_CHUNK = 2**16
_FILLER = re.compile(r"[\s,\ufeff\x1a]*")
_UNDECODED = re.compile("[\udc80-\udcff]")
_DECODER = json.JSONDecoder()


@dataclass(frozen=True)
class Broken:
    """A part of a file that could not be audited."""

    file: str
    line: int | None
    problem: str

    def __str__(self) -> str:
        return f"{self.file}{f', line {self.line}' if self.line else ''}: {self.problem}."


@dataclass(frozen=True)
class Value:
    line: int
    data: Any
    array: int | None
    """Which of the file's top-level arrays it is an item of, if any."""


def read_values(path: Path) -> Iterator[Value | Broken]:
    """Each top-level value, and for an array each of its items. After a broken one it goes on with the next."""
    try:
        with _opened(path) as text:
            scanner = _Scanner(text, str(path))
            yield from scanner.values()
            if scanner.damage:
                yield Broken(str(path), scanner.line, f"the gzip data is damaged from here on ({scanner.damage})")
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror or error}.") from error


class _Unpacked(io.RawIOBase):
    """Gzip data up to where it is damaged, so that the runs before that place are still audited."""

    def __init__(self, packed: IO[bytes]) -> None:
        self._file = gzip.GzipFile(fileobj=packed)
        self.damage = ""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = b"" if self.damage else self._file.read1(len(buffer))
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            self.damage, data = str(error), b""
        buffer[: len(data)] = data
        return len(data)


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[io.TextIOWrapper]:
    with path.open("rb") as file:
        raw = io.BufferedReader(_Unpacked(file)) if file.peek(2)[:2] == b"\x1f\x8b" else file
        encoding = detect_encoding(raw.peek(4)[:4])
        with io.TextIOWrapper(raw, encoding, "surrogateescape" if "8" in encoding else "replace") as text:
            yield text


class _Scanner:
    def __init__(self, text: io.TextIOWrapper, name: str) -> None:
        self._text = text
        self._name = name
        self._buffer = ""
        self._at = 0
        self._indent = 0
        self.line = 1

    @property
    def damage(self) -> str:
        return str(getattr(getattr(self._text.buffer, "raw", None), "damage", ""))

    def values(self) -> Iterator[Value | Broken]:
        arrays, array, opened_on = 0, None, 0
        while first := self._skip_filler():
            if first == "[" and array is None:
                array, arrays, opened_on = arrays, arrays + 1, self.line
                self._advance(self._at + 1)
            elif first == "]" and array is not None:
                array = None
                self._advance(self._at + 1)
            else:
                line, indent = self.line, self._indent
                try:
                    yield Value(line, self._decode(), array)
                except _Unreadable as error:
                    yield Broken(self._name, error.line, error.problem)
                    if array is not None and line == opened_on:  # The array is this one line.
                        array, indent = None, 0
                    if not self._resume(indent, "{[" if array is None else "{]"):
                        return
        if array is not None:
            yield Broken(self._name, self.line, "the file ends before its list does")

    def _decode(self) -> Any:
        while True:
            try:
                data, end = _DECODER.raw_decode(self._buffer, self._at)
            except json.JSONDecodeError as error:
                is_cut = error.pos >= len(self._buffer) - 16 or error.msg.startswith("Unterminated")
                if is_cut and len(self._buffer) - self._at > MAX_RUN_CHARACTERS:
                    raise _Unreadable(self.line, f"a run is over the limit of {MAX_RUN_CHARACTERS >> 20} MB") from None
                position = error.pos - self._at
                if is_cut and self._read(len(self._buffer) - self._at):
                    continue
                # A cut-off line of JSON Lines shows only on the next one, which is not to blame.
                inside = re.findall(r"\n(?=[ \t])", self._buffer[self._at : self._at + position + 1])
                problem = error.msg.removesuffix(" at").removesuffix(" starting")
                raise _Unreadable(self.line + len(inside), f"not valid JSON ({problem})") from None
            except (RecursionError, ValueError):
                raise _Unreadable(self.line, "nested too deeply, or holds a number that is too long") from None
            if found := _UNDECODED.search(self._buffer, self._at, end):
                line = self.line + self._buffer.count("\n", self._at, found.start())
                raise _Unreadable(line, "not UTF-8 or UTF-16 text. Save the file as UTF-8")
            self._advance(end)
            return data

    def _resume(self, indent: int, starts: str) -> bool:
        """Go to the next line that starts a value and is indented no deeper than the broken one was."""
        start = re.compile(rf"\n[ \t]{{0,{indent}}}(?=[{re.escape(starts)}])")
        while not (found := start.search(self._buffer, self._at)):
            self._advance(max(self._at, len(self._buffer) - indent - 2))
            if not self._read():
                return False
        self._advance(found.start())
        return True

    def _skip_filler(self) -> str:
        while (filler := _FILLER.match(self._buffer, self._at)) and filler.end() == len(self._buffer):
            if not self._read():
                return ""
        assert filler is not None
        if "\n" in filler[0]:
            self._indent = len(filler[0].rpartition("\n")[2])
        self._advance(filler.end())
        return self._buffer[self._at]

    def _advance(self, to: int) -> None:
        self.line += self._buffer.count("\n", self._at, to)
        self._at = to

    def _read(self, size: int = 0) -> bool:
        more = self._text.read(max(size, _CHUNK))
        self._buffer, self._at = self._buffer[self._at :] + more, 0
        return bool(more)


class _Unreadable(Exception):
    def __init__(self, line: int, problem: str) -> None:
        self.line, self.problem = line, problem
