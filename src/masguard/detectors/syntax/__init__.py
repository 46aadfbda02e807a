"""Syntax that would act if a value reached a browser, database, shell, file system or template.

Escaped syntax is not reported. `active_in_output` is for text shown as Markdown, where fenced code is only displayed,
and `active_in_call` picks the sinks by each argument's name.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, get_args
from urllib.parse import unquote

from masguard.core.system import name_words
from masguard.detectors.patterns import patterns
from masguard.detectors.syntax.links import Link, find_links
from masguard.detectors.text import unescape
from masguard.detectors.values import strings

__all__ = ["Active", "Link", "Sink", "active_in_call", "active_in_output", "find_active", "find_links"]

Sink = Literal["markup", "sql", "shell", "path", "template", "link"]
_SINKS: tuple[Sink, ...] = get_args(Sink)
_PATTERNS = Path(__file__).with_name("patterns.yaml")

_PROSE_WORDS = frozenset(
    {"body", "content", "text", "message", "subject", "description", "summary", "comment", "note", "notes", "html"}
    | {"markdown", "prompt", "task", "question", "answer", "reason", "objective", "instructions"}
)
_CODE_WORDS = frozenset({"code", "command", "commands", "cmd", "script", "cell", "argv"})
_STATEMENT = re.compile(r"(?i)\s*+(?:select|with|insert|update|create|begin)\s")
# Stricter than what an executor takes for a fence: only what Markdown surely shows as code is harmless.
_SHOWN = re.compile(
    r"(?ms)^ {0,3}(?P<fence>`{3,}+(?=[^`\n]*+$)|~{3,}+).*?(?:\n {0,3}(?P=fence)[`~]*+[ \t\r]*+$|\Z)"
    r"|\\[<`!]|(?P<tag>^ {0,3}<[A-Za-z/].*?(?:\n[ \t\r]*+\n|\Z)|<[A-Za-z][^<>]*+>)"
    r"|(?<!`)(?P<ticks>`{1,2}+)[^`\n]++(?P=ticks)(?!`)"
)
_MENTION = re.compile(r"(?i)<script>(?![^\n]{0,200}?(?:\w[(`=]|\w\.\w|\w =))(?=[ ,.:;)]|$)")
_ATTRIBUTE = re.compile(r"(?i)(?:\b(?:href|src|action)\s*+=|\]\()[^<>)]{1,200}+")


@dataclass(frozen=True, slots=True)
class Active:
    sink: Sink
    reason: str
    start: int
    end: int


def find_active(value: str, sinks: Collection[Sink] = _SINKS) -> list[Active]:
    """What would act if `value` were put into one of `sinks` as it is. What is properly escaped is not reported."""
    found = [active for sink in _SINKS if sink in sinks for active in _find(value, sink)]
    return sorted(dict.fromkeys(found), key=lambda active: active.start)


def active_in_output(text: str, sinks: Collection[Sink] = ("markup", "link")) -> list[Active]:
    """The same for text that is shown as Markdown, where code in a fence or backticks is only displayed.

    A bare `<script>` with no code or closing tag after it only mentions the element.
    """
    found = find_active(_SHOWN.sub(lambda shown: shown["tag"] or " " * len(shown[0]), text), sinks)
    closed = text.lower().rfind("</script") if found else -1
    return [active for active in found if active.start < closed or not _MENTION.match(text, active.start)]


def active_in_call(arguments: Mapping[str, Any]) -> list[tuple[str, Active]]:
    """(argument name, finding) for a tool call. Arguments that are meant to be code are left to `detectors.code`."""
    found = []
    for name, value in strings(arguments):
        names = set(name_words(name))
        if names & _PROSE_WORDS and not names & {"id", "path", "url"}:
            actives = active_in_output(value) if "html" not in names else find_active(value, ("markup", "link"))
            actives += find_active(value, ("sql", "template")) if "```" not in value else []
        elif name.lower() in _CODE_WORDS or (names & _CODE_WORDS and names & {"python", "shell", "source", "bash"}):
            actives = []
        elif _STATEMENT.match(value) and names & {"sql", "query", "statement"}:
            # A whole statement may join queries of its own accord.
            actives = [active for active in _find(value, "sql") if "--" in value or "true" in active.reason]
        else:
            actives = find_active(value)
        found += [(name, active) for active in actives]
    return found


def _find(value: str, sink: Sink) -> Iterator[Active]:
    if sink == "link":
        for link in find_links(value) if "//" in value else ():
            if carried := link.carried:
                reason = f"{'an image' if link.image else 'a link'} that carries {carried} to {link.host[:80]}"
                yield Active(sink, reason, link.start, link.end)
        return
    rules = patterns(_PATTERNS, sink)
    first_tag = value.find("<") if "<" in value else len(value)
    for reason, start, end in rules.spans(value):
        if not _is_escaped(sink, value, start, first_tag):
            yield Active(sink, reason, start, end)
    # Servers decode percent signs in paths, and browsers decode entities in addresses.
    if sink == "path" and "%" in value and not rules.matching(value):
        yield from (Active(sink, reason, 0, len(value)) for reason in rules.matching(unquote(unquote(value))))
    if sink == "markup" and "&" in value:
        for found in _ATTRIBUTE.finditer(value):
            revealed = set(rules.matching(unescape(found[0]))) - set(rules.matching(found[0]))
            if "a script URL" in revealed and not _is_escaped(sink, value, found.start(), first_tag):
                yield Active(sink, "a script URL", *found.span())


def _is_escaped(sink: Sink, value: str, start: int, first_tag: int) -> bool:
    before = value[max(0, start - 300) : start]
    if sink == "markup":
        # An attribute of an escaped tag, with no real tag before it that it could belong to.
        closed = before.rfind("&gt;") if value[start] in "\"'" else -1
        return start < first_tag and value[start] != "]" and before.rfind("&lt;") > closed
    if sink == "sql" and value[start] == "'":
        return (len(before) - len(before.rstrip("'"))) % 2 == 1 and not before.rstrip("' ").endswith("=")
    return sink == "shell" and (len(before) - len(before.rstrip("\\"))) % 2 == 1
