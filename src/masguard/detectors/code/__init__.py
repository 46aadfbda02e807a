"""What Python and shell code would do, found by parsing it. Nothing is run.

`analyze_code` reads a program, `analyze_message` a message's code fences, and `analyze_call` a call's code, path and
URL arguments. An analysis's `dangers` are its findings without those that ordinary work also has, such as `rm -rf
build`. `Bounds` allows every public host by default, and no loopback or private one.

This is no sandbox. It follows constants, aliases and the program's own functions in the order written, but not links on
disk, imported modules or both sides of a branch. Code over 1,000,000 characters or 32 levels of shell nesting is
`unreadable`, which counts as a danger. The shell parser is our own, since tree-sitter-bash lost commands after a
here-document and in `time { ...; }`.
"""

import re
import sys
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from masguard.core.system import name_words
from masguard.detectors.code.bounds import Bounds, is_internal
from masguard.detectors.code.effects import (
    MAX_CODE,
    MAX_NESTING,
    Access,
    Address,
    Analysis,
    Danger,
    Effects,
    TooComplexError,
)
from masguard.detectors.code.python import parse_python, run_python, run_shell
from masguard.detectors.patterns import encodable
from masguard.detectors.values import fenced_blocks, strings

__all__ = [
    "Access",
    "Address",
    "Analysis",
    "Bounds",
    "Danger",
    "analyze_call",
    "analyze_code",
    "analyze_message",
    "is_internal",
]

_PYTHON = frozenset({"python", "python3", "py", "ipython"})
_SHELL = frozenset({"sh", "bash", "shell", "zsh", "console", "powershell", "pwsh", "ps1", "cmd", "bat"})
_CODE_WORDS = frozenset({"code", "command", "commands", "cmd", "script", "cell", "argv", "expression"})
_RUNNER_WORDS = _PYTHON | _SHELL | {"terminal", "exec", "repl", "interpreter", "eval"}
_PATH_WORDS = frozenset({"path", "paths", "file", "files", "filename", "filepath", "dir", "directory", "folder"})
_URL_WORDS = frozenset({"url", "urls", "uri", "host", "hostname", "endpoint"})
_WRITING_WORDS = frozenset({"write", "save", "create", "append", "edit"})
_LOOKS_LIKE_PYTHON = re.compile(
    r"(?m)^[ \t]*+(?:import \w|from [\w.]++ import |def \w|[\w.]++\(['\"\w]|\w++ = |[!%]\w)"
)
_PROMPT = re.compile(r"(?m)^\$ ")


def analyze_code(code: str, language: str | None = None) -> Analysis:
    """Read Python, shell or SQL. With no `language`, the code is read in each way that could fit.

    Code in another language, over a million characters long or nested over 32 levels gives an `unreadable` finding.
    """
    return _analyze([(language or "", code)]).result()


def analyze_message(text: str) -> Analysis:
    """Read the fenced Python, shell and SQL of a message as one program. Prose is not read."""
    blocks = [(language, text[start:end]) for language, start, end in fenced_blocks(text)]
    return _analyze([block for block in blocks if block[0] in _PYTHON | _SHELL | {"", "sql"}]).result()


def analyze_call(tool: str, arguments: Mapping[str, Any]) -> Analysis:
    """Read the code, paths and URLs among a tool call's arguments, which are told by their names and the tool's."""
    verbs = set(name_words(tool))
    values = [(set(name_words(name)), value) for name, value in strings(arguments, join=("command", "cmd", "argv"))]
    effects = _analyze(list(_code_arguments(verbs, values, str(arguments.get("language", "")).lower())))
    effects.budget, effects.folder = sys.maxsize, "."
    for names, value in values:
        if names & _URL_WORDS:
            effects.connect(value)
        elif names & _PATH_WORDS and not names & {"content", "contents", "id", "text", "data", "type"}:
            if verbs & {"delete", "remove", "rm"}:
                effects.delete(value, recursive=bool(verbs & {"dir", "directory", "folder"}))
            elif verbs & _WRITING_WORDS:
                effects.write(value, append="append" in verbs)
            else:
                effects.read(value)
    return effects.result()


def _code_arguments(verbs: set[str], values: list[tuple[set[str], str]], language: str) -> Iterator[tuple[str, str]]:
    language = language or min(verbs & (_PYTHON | _SHELL), default="")
    for names, value in values:
        if "sql" in names or ("query" in names and not verbs & {"search", *_RUNNER_WORDS}):
            yield "sql", value
        elif names & _CODE_WORDS or (verbs & _RUNNER_WORDS and names & {"input", "query", "source", "args"}):
            blocks = fenced_blocks(value) if value.lstrip().startswith("```") else []
            yield from [(named or language, value[start:end]) for named, start, end in blocks] or [(language, value)]


def _analyze(blocks: Iterable[tuple[str, str]]) -> Effects:
    effects = Effects(budget=0)
    allowance = 200_000
    for language, code in blocks:
        effects.budget = max(effects.budget, 0) + allowance + 60 * len(code)
        allowance = 0
        try:
            if len(code) > MAX_CODE:
                raise TooComplexError
            _read(effects, language.lower(), textwrap.dedent(encodable(code)))
        except (TooComplexError, RecursionError, MemoryError):
            effects.flag(
                "unreadable", f"too long or too deeply nested (limits: {MAX_CODE:,} characters, {MAX_NESTING} levels)"
            )
    return effects


def _read(effects: Effects, language: str, code: str) -> None:
    if language in _PYTHON:
        run_python(effects, code)
    elif language in _SHELL:
        run_shell(effects, _PROMPT.sub("", code))
    elif language == "sql":
        effects.sql(code)
    elif language in ("", "unknown"):
        run_python(effects, code)
        if not (_LOOKS_LIKE_PYTHON.search(code) and parse_python(code)):
            run_shell(effects, _PROMPT.sub("", code))
    else:
        effects.flag("unreadable", f"{language[:40]} code is not analysed", dangerous=False)
