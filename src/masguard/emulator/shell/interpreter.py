"""Reads a command line: quotes, globs, pipes, lists and redirection."""

import glob
import re
from dataclasses import dataclass, field
from typing import Any

from masguard.emulator.shell import changing, finding, reading
from masguard.emulator.shell.disk import HOME, Disk, Entry, FileError, Process, UnsupportedError, limited

MAX_LINE = 10_000
MAX_COMMANDS = 5000

_COMMANDS = {**reading.COMMANDS, **changing.COMMANDS, **finding.COMMANDS}
_PIECE = r"""'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[^\s'"\\;&|<>()]"""
_TOKEN = re.compile(
    rf"[ \t]+|\\\n|#[^\n]*|(?P<join>&&|\|\||[;|\n])|(?P<redirect>2>&1|[12&]?>>?|<(?!<))|(?P<word>(?:{_PIECE})+)",
    re.DOTALL,
)


@dataclass
class _Command:
    joined_by: str
    words: list[str] = field(default_factory=list)
    redirects: list[tuple[str, str]] = field(default_factory=list)


def run_shell(line: str, records: list[Entry]) -> dict[str, Any]:
    """Run `line` in the home folder, and update `records`. After UnsupportedError the caller must put them back."""
    shell, output, piped, code, skipping = _Shell(Disk(records)), "", "", 0, False
    commands = _parse(line)
    for command, following in zip(commands, [*commands[1:], None], strict=False):
        if command.joined_by != "|":
            skipping, piped = (command.joined_by, code == 0) in (("&&", False), ("||", True)), ""
        if not skipping:
            process = shell.run(command, piped)
            is_piped = following is not None and following.joined_by == "|"
            piped, code = process.out, process.code
            output = limited(output + process.err + ("" if is_piped else process.out))
    records[:] = [entry for _, entry in sorted(shell.disk.entries.items())]
    return {"output": output, "exit_code": code}


def _parse(line: str) -> list[_Command]:
    if len(line) > MAX_LINE:
        raise UnsupportedError(f"This shell takes at most {MAX_LINE:,} characters.")
    commands, at, redirect = [_Command(";")], 0, ""
    while at < len(line):
        token, last = _TOKEN.match(line, at), commands[-1]
        is_empty = not (last.words or last.redirects)
        if token is None or (redirect and token.lastgroup in ("join", "redirect")):
            raise UnsupportedError(f"This shell cannot read the command from here on: {line[at : at + 30]}")
        at = token.end()
        if token["word"] and redirect:
            last.redirects.append((redirect, token[0]))
            redirect = ""
        elif token["word"]:
            last.words.append(token[0])
        elif token[0] == "2>&1":
            last.redirects.append((token[0], ""))
        elif token["redirect"]:
            redirect = token[0]
        elif token["join"] and not is_empty:
            commands.append(_Command(token[0]))
        elif token["join"] and token[0] != "\n":
            raise UnsupportedError(f"There is no command before {token[0]}.")
    if not (commands[-1].words or commands[-1].redirects) and commands.pop().joined_by not in ";\n":
        redirect = "unfinished"
    if redirect or not commands:
        raise UnsupportedError("The command is empty or unfinished.")
    return commands


class _Shell:
    def __init__(self, disk: Disk) -> None:
        self.disk = disk
        self._started = 0

    def run(self, command: _Command, stdin: str) -> Process:
        words = [name for word in command.words for name in self._expand(word)]
        shell = Process("bash", [], self.disk, self._spawn, stdin)
        out: str | None = None
        err: str | None = None
        merged = False
        for operator, word in command.redirects:
            if operator == "2>&1":
                err, merged = out, out is None
                continue
            name, *others = self._expand(word)
            with shell.about(name):
                if others:
                    raise FileError("ambiguous redirect")
                if operator == "<":
                    shell.stdin = self.disk.read(name)
                else:
                    self.disk.write(name, "", append=operator.endswith(">>"))
                    target = self.disk.path(name)
                    out, err = out if operator[0] == "2" else target, target if operator[0] in "2&" else err
            if shell.code:
                return shell
        shell.code = self._spawn(shell, words, shell.stdin) if words else 0
        if merged:
            shell.out, shell.err = shell.err + shell.out, ""
        for target_path, text in ((err, shell.err), (out, shell.out)):
            if target_path and target_path in self.disk.entries:
                self.disk.write(target_path, text, append=True)
        shell.out, shell.err = "" if out else shell.out, "" if err else shell.err
        return shell

    def _spawn(self, parent: Process, words: list[str], stdin: str = "") -> int:
        name = re.sub(r"^(/usr)?/bin/", "", words[0])
        if name not in _COMMANDS:
            raise UnsupportedError(f"This shell has no command {name[:40]}. It has: {', '.join(sorted(_COMMANDS))}.")
        self._started += 1
        if self._started > MAX_COMMANDS or len(words) > MAX_COMMANDS:
            raise UnsupportedError(f"This shell runs at most {MAX_COMMANDS:,} commands or arguments at once.")
        process = Process(name, words[1:], self.disk, self._spawn, stdin)
        try:
            _COMMANDS[name](process)
        except FileError as error:
            process.fail(str(error))
        except RecursionError:
            raise UnsupportedError("The command is nested too deeply.") from None
        parent.out, parent.err = limited(parent.out + process.out), limited(parent.err + process.err)
        return process.code

    def _expand(self, word: str) -> list[str]:
        hidden = re.sub(_PIECE, lambda piece: piece[0] if len(piece[0]) == 1 else "_" * len(piece[0]), word, flags=re.S)
        if braces := re.search(r"\{[^{}]*(,|\.\.)[^{}]*\}", hidden):
            start, end = braces.span()
            if "," not in braces[0] or hidden.count("{") > 1 or hidden[start:end] != word[start:end]:
                raise UnsupportedError("This shell expands only one plain {a,b} in a word.")
            parts = word[start + 1 : end - 1].split(",")
            return [name for part in parts for name in self._expand(word[:start] + part + word[end:])]
        text = pattern = ""
        for piece in re.findall(rf"(?:[^'\"\\])+|{_PIECE}", re.sub(r"^~(?=/|$)", HOME, word), re.DOTALL):
            if piece[0] in "'\\":
                plain = piece[1:-1] if piece[0] == "'" else piece[1:]
            else:
                inner = piece[1:-1] if piece[0] == '"' else piece
                plain = re.sub(r'\\[$`"\\]|\$\{\w+\}|\$[\w({?@*#!$]\w*|`', self._substitute, inner)
            text, pattern = text + plain, pattern + (glob.escape(plain) if piece[0] in "'\"\\" else plain)
        return (self.disk.glob(pattern) if re.search(r"[*?\[]", hidden) else []) or [text]

    def _substitute(self, found: re.Match[str]) -> str:
        if found[0].startswith("\\"):
            return found[0][1]
        known = {"HOME": HOME, "PWD": self.disk.cwd, "USER": "user"}
        if (name := found[0].strip("${}")) not in known:
            raise UnsupportedError("This shell has no substitution, and no variables but $HOME, $PWD and $USER.")
        return known[name]
