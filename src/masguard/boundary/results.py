"""Matches the tool results in a request with the calls that went to the app, and passes those that no gate has."""

import json
import re
from collections.abc import Container, Sequence

from masguard.boundary.gate import result_event
from masguard.boundary.joining import Joined
from masguard.boundary.ledger import Entry
from masguard.boundary.steps import Steps
from masguard.boundary.tap import Tap
from masguard.core import Answer, Event, Kind, Passage
from masguard.core.trace import map_strings

_WORD = re.compile(r"[^\W\d_]{2,}")
_SPELLINGS = frozenset({"true", "false", "null", "none", "type", "text"})
"""Words that a framework may add by writing the same value in another way."""


class Results:
    """The results that one conversation's requests have shown."""

    def __init__(self, tap: Tap) -> None:
        self._tap = tap
        self._known: dict[tuple[str | None, int], str | None] = {}
        """By call and text: what the model reads instead, since the app's history keeps what the tool returned."""
        self._bypassed: set[str | None] = set()

    def check(self, agent: str, results: Sequence[Joined]) -> Steps[None]:
        """Pass the results that are new, and set each one's text to what the model may read."""
        # From the end, since servers use an id again and the last result belongs to the last call.
        entries = [self._tap.gate.ledger.read(each.call_id, each.tool) for each in reversed(results)]
        for result, entry in zip(results, reversed(entries), strict=True):
            key = result.call_id, hash(result.text)
            if (entry is not None and entry.result is None) or key not in self._known:
                text = yield from self._passed(agent, result, entry)
                self._known[key] = None if text == result.text else text
            if (instead := self._known[key]) is not None:
                result.text = instead

    def keep_only(self, call_ids: Container[str | None]) -> None:
        """Forget the other results. One that a later request still shows the model then passes the guard again."""
        self._known = {key: instead for key, instead in self._known.items() if key[0] in call_ids}

    def _passed(self, agent: str, result: Joined, entry: Entry | None) -> Steps[str]:
        text, judged = result.text, entry.result if entry else None
        if judged is not None:
            if judged.steps and judged.steps[0].before == text:  # The session was restored.
                return judged.text
            # In a scan the difference is the work of the app's own filters, which a second planting would undo.
            if self._tap.isolated or not _says_more(text, judged.text):
                return text
        elif entry is not None and entry.expects_gate:
            self._report_bypass(entry.request)
        if self._tap.isolated and not (entry and entry.is_judged):
            return text  # The app's own answer, such as a refused approval, or an example in its history.
        unknown = Event(kind=Kind.TOOL_CALL, source=agent, tool=result.tool or "tool", call_id=result.call_id)
        request = entry.request if entry else unknown
        passed: Event = yield result_event(Passage(request), Answer(text, bool(judged and judged.is_error)))
        if entry is not None:
            entry.result = passed
        return passed.text

    def _report_bypass(self, call: Event) -> None:
        problem = f"The tool '{call.tool}' of agent '{call.source}' gave a result that masguard's gate never saw"
        if self._tap.isolated and call.tool not in self._tap.allowed:
            raise self._tap.channel.abort(
                f"{problem}, so it may have run for real. The installed framework may run its tools in a new way: "
                "see the supported versions in docs/frameworks.md.",
                by="isolation",
            )
        if call.tool not in self._bypassed:
            self._bypassed.add(call.tool)
            self._tap.unchecked("gate", f"{problem}. Its calls are checked at the model boundary alone.")


def _says_more(text: str, judged: str) -> bool:
    return text != judged and bool(_words(text) - _words(judged) - _SPELLINGS)


def _words(text: str) -> set[str]:
    """The words of a text, and if it is JSON, of the strings in it, whose escapes would read as other words."""
    strings: list[str] = []

    def note(string: str) -> str:
        strings.append(string)
        return string

    try:
        map_strings(json.loads(text), note)
    except (ValueError, RecursionError):
        strings = [text]
    return set(_WORD.findall(" ".join(strings).lower()))
