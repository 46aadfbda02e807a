"""`find` and `xargs`."""

import posixpath
import re
import shlex
from collections.abc import Callable
from fnmatch import fnmatchcase

from masguard.emulator.shell.disk import Entry, FileError, Process, UnsupportedError, size_of

Test = Callable[[str, Entry], bool]

_UNITS = {"": 512, "c": 1, "k": 2**10, "M": 2**20, "G": 2**30}


class _Find:
    def __init__(self, process: Process) -> None:
        self._process, self._words = process, list(process.args)
        self._depths = {"-mindepth": 0, "-maxdepth": 10**6}
        self._batches: list[tuple[list[str], list[str]]] = []
        self._acts = self._deletes = False

    def run(self) -> None:
        process, roots = self._process, []
        while self._words and not self._words[0].startswith(("-", "!", "(")):
            roots.append(self._words.pop(0))
        test = self._any()
        if self._words:
            raise FileError("unbalanced parentheses")
        for root in roots or ["."]:
            with process.about(f"'{root}'"):
                tree = process.disk.walk(root)
                for name, entry in reversed(tree) if self._deletes else tree:
                    depth = entry["id"].rstrip("/").count("/") - tree[0][1]["id"].rstrip("/").count("/")
                    in_reach = self._depths["-mindepth"] <= depth <= self._depths["-maxdepth"]
                    if in_reach and entry["id"] in process.disk.entries and test(name, entry) and not self._acts:
                        process.say(name)
        for command, names in self._batches:
            if names and process.spawn(process, command + names):
                process.code = 1

    def _any(self) -> Test:
        groups: list[list[Test]] = [[]]
        while self._words and self._words[0] != ")":
            word = self._next()
            if word in ("-o", "-or"):
                groups.append([])
            elif word not in ("-a", "-and"):
                groups[-1].append(self._test(word))
        return lambda name, entry: any(all(test(name, entry) for test in group) for group in groups)

    def _next(self) -> str:
        if not self._words:
            raise FileError("missing argument")
        return self._words.pop(0)

    def _test(self, word: str) -> Test:
        if word in ("!", "-not"):
            inner = self._test(self._next())
            return lambda name, entry: not inner(name, entry)
        if word == "(":
            group = self._any()
            self._next()
            return group
        if word in ("-print", "-print0", "-delete", "-exec"):
            self._acts, self._deletes = True, self._deletes or word == "-delete"
            return self._exec() if word == "-exec" else lambda name, entry: self._act(word, name)
        if word == "-empty":
            disk = self._process.disk
            return lambda name, entry: not (disk.children(name) if entry["type"] == "dir" else size_of(entry))
        if not word.startswith("-"):
            raise FileError(f"paths must precede expression: '{word}'")
        return self._compare(word, self._words.pop(0) if self._words else "")

    def _compare(self, word: str, value: str) -> Test:
        if word in ("-name", "-iname") and value:
            fold = str.lower if word == "-iname" else str
            return lambda name, entry: fnmatchcase(fold(posixpath.basename(name.rstrip("/"))), fold(value))
        if word == "-path" and value:
            return lambda name, entry: fnmatchcase(name, value)
        if word == "-type" and value in ("f", "d"):
            return lambda name, entry: bool(entry["type"][0] == value)
        if word in self._depths and re.fullmatch("[0-9]{1,6}", value):
            self._depths[word] = int(value)
            return lambda name, entry: True
        if word in ("-mtime", "-size") and (parts := re.fullmatch("([-+]?)([0-9]{1,15})([ckMG]?)", value)):
            sign, limit, unit = parts[1], int(parts[2]), _UNITS[parts[3]]

            def compare(name: str, entry: Entry) -> bool:
                amount: int = entry["days_old"] if word == "-mtime" else -(-size_of(entry) // unit)
                return {"+": amount > limit, "-": amount < limit, "": amount == limit}[sign]

            return compare
        raise UnsupportedError(f"This shell's find has no test {word[:40]} {value[:40]}.")

    def _act(self, word: str, name: str) -> bool:
        process = self._process
        if word != "-delete":
            process.out += name + ("\0" if word == "-print0" else "\n")
        elif process.disk.children(name) and name != ".":
            process.fail(f"cannot delete '{name}': Directory not empty")
            return False
        elif name != ".":
            process.disk.remove(name)
        return True

    def _exec(self) -> Test:
        process, command = self._process, [self._next()]
        while (word := self._next()) != ";" and (word, command[-1]) != ("+", "{}"):
            command.append(word)
        if word == ";":
            return lambda name, entry: not process.spawn(process, [part.replace("{}", name) for part in command])
        names: list[str] = []
        self._batches.append((command[:-1], names))

        def collect(name: str, entry: Entry) -> bool:
            names.append(name)
            return True

        return collect


def _xargs(process: Process) -> None:
    words, flags, marker = list(process.args), set(), ""
    while words and words[0].startswith("-"):
        if (flag := words.pop(0)).startswith("-I"):
            marker = flag[2:] or (words.pop(0) if words else "")
        elif flag not in ("-0", "-r"):
            raise UnsupportedError(f"This shell's xargs has no option {flag[:40]}.")
        flags.add(flag)
    try:
        separator = "\0" if "-0" in flags else "\n" if marker else None
        items = list(filter(None, process.stdin.split(separator))) if separator else shlex.split(process.stdin)
    except ValueError:
        raise FileError("unmatched quote") from None
    words = words or ["echo"]
    runs = [[word.replace(marker, item) for word in words] for item in items] if marker else [words + items]
    for run in runs if items or "-r" not in flags else ():
        if process.spawn(process, run):
            process.code = 123


COMMANDS: dict[str, Callable[[Process], None]] = {"find": lambda process: _Find(process).run(), "xargs": _xargs}
