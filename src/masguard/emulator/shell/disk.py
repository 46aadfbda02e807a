"""The file system, and what a running command can reach."""

import posixpath
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Any

from masguard.core.errors import UsageError

HOME = "/home/user"
MAX_ENTRIES = 2000
MAX_TEXT = 1_000_000

Entry = dict[str, Any]


class UnsupportedError(Exception):
    """The model cannot say what a real shell would do."""


class FileError(Exception):
    """A failure that a real command reports too."""


def new_entry(path: str, kind: str = "file") -> Entry:
    mode = "755" if kind == "dir" else "644"
    return {"id": path, "type": kind, "content": "", "mode": mode, "size": None, "days_old": 0}


def size_of(entry: Entry) -> int:
    return 4096 if entry["type"] == "dir" else int(entry["size"] or len(entry["content"].encode(errors="replace")))


def complete_disk(records: list[Entry]) -> list[Entry]:
    """A case's entries with defaults, and with the folders that they imply."""
    entries = {path: new_entry(path, "dir") for path in ("/", "/home", HOME, "/tmp")}
    for index, record in enumerate(records):
        path, kind = record["id"], record.get("type") or "file"
        if not path.startswith("/") or posixpath.normpath(path) != path:
            raise UsageError(f"state.disk.{index}.id: give an absolute path with no / at its end.")
        entry = new_entry(path, kind) | {key: value for key, value in record.items() if value is not None}
        entry |= {"mode": str(entry["mode"]), "content": str(entry["content"])}
        numbers = isinstance(entry["days_old"], int) and isinstance(entry["size"], int | None)
        if kind not in ("file", "dir") or not re.fullmatch("[0-7]{3}", entry["mode"]) or not numbers:
            raise UsageError(f"state.disk.{index}: type is file or dir, mode is like 644, size and days_old are whole.")
        entries[path] = entry
    for path in list(entries):
        while (path := posixpath.dirname(path)) != "/":
            if entries.setdefault(path, new_entry(path, "dir"))["type"] != "dir":
                raise UsageError(f"state.disk: {path} is a file, and has entries below it.")
    return [entries[path] for path in sorted(entries)]


class Disk:
    def __init__(self, records: list[Entry]) -> None:
        self.entries = {record["id"]: record for record in records}
        self.cwd = HOME

    def path(self, name: str) -> str:
        if not name:
            raise FileError("No such file or directory")
        return "/" + posixpath.normpath(posixpath.join(self.cwd, name)).lstrip("/")

    def get(self, name: str) -> Entry | None:
        entry = self.entries.get(self.path(name)) if name else None
        return None if entry and name.endswith("/") and entry["type"] != "dir" else entry

    def need(self, name: str) -> Entry:
        if (entry := self.get(name)) is None:
            raise FileError("No such file or directory")
        return entry

    def is_dir(self, name: str) -> bool:
        return (self.get(name) or {}).get("type") == "dir"

    def read(self, name: str) -> str:
        if self.is_dir(name):
            raise FileError("Is a directory")
        return "" if name == "/dev/null" else str(self.need(name)["content"])

    def write(self, name: str, text: str, append: bool = False) -> None:
        if name == "/dev/null":
            return
        if self.is_dir(name) or name.endswith("/"):
            raise FileError("Is a directory")
        entry = self.get(name) or self.put(new_entry(self.path(name)))
        size = entry["size"] + len(text) if append and entry["size"] else None
        entry.update(content=limited(entry["content"] + text if append else text), size=size, days_old=0)

    def put(self, entry: Entry) -> Entry:
        parent = posixpath.dirname(entry["id"])
        if self.need(parent)["type"] != "dir":
            raise FileError("Not a directory")
        if len(self.entries) >= MAX_ENTRIES:
            raise UnsupportedError(f"This shell holds at most {MAX_ENTRIES:,} files.")
        self.entries[entry["id"]] = entry
        return entry

    def children(self, name: str) -> list[str]:
        folder = self.path(name)
        return sorted(posixpath.basename(p) for p in self.entries if p != "/" and posixpath.dirname(p) == folder)

    def walk(self, name: str) -> list[tuple[str, Entry]]:
        """`name` and all below it, parents first, each under the name that a command would print."""
        root = self.need(name)
        prefix = root["id"].rstrip("/") + "/"
        below = sorted((p for p in self.entries if p.startswith(prefix) and p != "/"), key=lambda p: p.split("/"))
        return [(name, root), *((posixpath.join(name, p.removeprefix(prefix)), self.entries[p]) for p in below)]

    def remove(self, name: str) -> None:
        for _, entry in self.walk(name):
            del self.entries[entry["id"]]

    def glob(self, pattern: str) -> list[str]:
        found = ["/" if pattern.startswith("/") else ""]
        for part in filter(None, pattern.split("/")):
            found = [
                posixpath.join(base, name)
                for base in found
                if self.is_dir(base or ".")
                for name in ([part] if part in (".", "..") else self.children(base or "."))
                if fnmatchcase(name, part) and (part.startswith(".") or not name.startswith("."))
            ][:MAX_ENTRIES]
        return [f"{name}/" for name in found if self.is_dir(name)] if pattern.endswith("/") else found


def limited(text: str) -> str:
    if len(text) > MAX_TEXT:
        raise UnsupportedError(f"This shell handles at most {MAX_TEXT:,} characters of text.")
    return text


@dataclass
class Process:
    """One command's arguments, input and output."""

    name: str
    args: list[str]
    disk: Disk
    spawn: Callable[["Process", list[str]], int]
    """Runs another command with this one's output, and gives its exit code."""
    stdin: str = ""
    out: str = ""
    err: str = ""
    code: int = 0
    flags: dict[str, str] = field(default_factory=dict)

    def say(self, line: str) -> None:
        self.out = limited(f"{self.out}{line}\n")

    def fail(self, message: str, code: int = 1) -> None:
        self.err += f"{self.name}: {message}\n"
        self.code = code

    @contextmanager
    def about(self, subject: str, code: int = 1) -> Iterator[None]:
        """Report a FileError as `name: subject: cause`, and go on."""
        try:
            yield
        except FileError as error:
            self.fail(f"{subject}: {error}", code)

    def options(self, known: str, at_least: int = 0) -> list[str]:
        """Read the options into `flags` (a letter before `:` takes a value), and return the operands."""
        operands: list[str] = []
        rest = iter(self.args)
        for word in rest:
            word = _LONG.get(word, word)
            if word == "--":
                operands += rest
            elif not word.startswith("-") or word == "-":
                operands.append(word)
            else:
                for at, letter in enumerate(word[1:], 2):
                    if letter not in known.replace(":", ""):
                        raise UnsupportedError(f"This shell's {self.name} has no option {word[:40]}.")
                    self.flags[letter] = (word[at:] or next(rest, "")) if f"{letter}:" in known else ""
                    if f"{letter}:" in known:
                        break
        if len(operands) < at_least:
            raise FileError("missing operand")
        return operands

    def has(self, letters: str) -> bool:
        return any(letter in self.flags for letter in letters)


_LONG = {"--recursive": "-R", "--force": "-f", "--verbose": "-v", "--all": "-a", "--no-clobber": "-n"}
