"""Splits POSIX shell into simple commands. shlex would not do: it knows no substitutions or here-documents."""

import re
from dataclasses import dataclass, field

from masguard.detectors.code.effects import MAX_NESTING, TooComplexError
from masguard.detectors.text import unescape

_BLANK = re.compile(r"(?:[ \t\r]|\\\r?\n)*+(?:#[^\n]*+)?")
_REDIRECT = re.compile(r"(?:\d{1,2}|&)?(<<<|<<-?|>>|>\||[<>]&|<>|[<>](?!\())[ \t]*+")
_OPERATOR = re.compile(r"\|\||&&|\|&?|[;&\n()]")
_PLAIN = re.compile(r"""[^\s;&|()<>'"\\$`]++""")
_QUOTED = re.compile(r'[^"\\$`]++')
_SINGLE = re.compile(r"'([^']*+)'?")
_ANSI = re.compile(r"\$'((?:[^'\\]|\\.)*+)'?", re.DOTALL)
_BACKTICKS = re.compile(r"`((?:[^`\\]|\\.)*+)`?", re.DOTALL)
_VARIABLE = re.compile(r"\$(?:([A-Za-z_]\w*+|[\d@*#?$!])|\{[#!]?(\w++)(?:[^{}$`]*+\})?)")


@dataclass(frozen=True, slots=True)
class Variable:
    name: str


Word = list["str | Variable | list[Command]"]
"""Literal text without its quotes, variables and substituted commands."""


@dataclass(slots=True)
class Command:
    words: list[Word] = field(default_factory=list)
    redirects: list[tuple[str, Word]] = field(default_factory=list)
    """A here-document is given as `<<` and its body."""
    piped: bool = False
    """Whether it reads the output of the command before it."""


def parse(source: str, depth: int = 0) -> list[Command]:
    """The commands of `source` in order. An unclosed quote or bracket runs to the end."""
    return _Parser(source).commands(depth, nested=False)


class _Parser:
    def __init__(self, source: str) -> None:
        self.source, self.at = source, 0

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.source, self.at):
            self.at = found.end()
        return found

    def commands(self, depth: int, *, nested: bool) -> list[Command]:
        if depth > MAX_NESTING:
            raise TooComplexError
        commands, brackets = [Command()], 0
        cases = 0
        documents: list[tuple[Word, bool]] = []
        while self.take(_BLANK) and self.at < len(self.source):
            current = commands[-1]
            if redirect := self.take(_REDIRECT):
                start, word = self.at, self.word(depth)
                if redirect[1] in ("<<", "<<-"):
                    documents.append((word, self.source[start : start + 1] not in "'\"\\"))
                current.redirects.append((redirect[1].rstrip("-|"), word))
            elif operator := self.take(_OPERATOR):
                cases += (current.words[:1] == [["case"]]) - (current.words[:1] == [["esac"]])
                # Inside `case`, a bracket closes a pattern.
                brackets += (operator[0] == "(") - (operator[0] == ")" and (brackets > 0 or cases <= 0))
                if nested and brackets < 0:
                    break
                if operator[0] == "\n":
                    for word, expands in documents:
                        self.document(word, expands, depth)
                    documents.clear()
                if current.words or current.redirects:
                    commands.append(Command())
                commands[-1].piped |= operator[0] in ("|", "|&")
            elif word := self.word(depth):
                current.words.append(word)
            else:
                self.at += 1
        return [command for command in commands if command.words or command.redirects]

    def document(self, word: Word, expands: bool, depth: int) -> None:
        """Replace a here-document's delimiter by its body."""
        delimiter, lines = "".join(part for part in word if isinstance(part, str)), []
        # Digits follow << in arithmetic, which opens no document.
        while self.at < len(self.source) and not delimiter.isdigit():
            end = self.source.find("\n", self.at) + 1 or len(self.source)
            line, self.at = self.source[self.at : end], end
            if line.strip() == delimiter:
                break
            lines.append(line)
        body = "".join(lines)
        word[:] = _Parser(body).word(depth + 1, document=True) if expands else [body]

    def word(self, depth: int, *, document: bool = False) -> Word:
        parts: Word = []
        quoted = document
        while self.at < len(self.source):
            pair = self.source[self.at : self.at + 2]
            if plain := self.take(_QUOTED if quoted else _PLAIN):
                parts.append(plain[0])
            elif pair == "$(" or (not quoted and pair in ("<(", ">(")):
                self.at += 2
                parts.append(self.commands(depth + 1, nested=True))
            elif found := self.take(_BACKTICKS):
                parts.append(parse(found[1], depth + 1))
            elif found := self.take(_VARIABLE):
                parts.append(Variable(found[1] or found[2]))
            elif not quoted and (found := self.take(_SINGLE)):
                parts.append(found[1])
            elif not quoted and (found := self.take(_ANSI)):
                parts.append(unescape(re.sub(r"\\([0-7]{3})", lambda octal: chr(int(octal[1], 8)), found[1])))
            elif pair[0] == "\\":
                self.at += 2
                parts.append(pair if quoted and pair[1:] not in '"\\$`\n' else pair[1:].strip("\n"))
            elif pair[0] in '"$':
                self.at += 1
                toggles = pair[0] == '"' and not document
                quoted ^= toggles
                parts.append("" if toggles else pair[0])
            else:
                break
        return parts
