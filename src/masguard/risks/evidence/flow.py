"""Feeds a conversation to the injection detector and to provenance, once for all monitors."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cache, lru_cache

from masguard.core import Event, Kind, Origin
from masguard.core.system import name_words
from masguard.detectors.injection import THRESHOLD, InjectionDetector, Mode, Scan, Span
from masguard.detectors.provenance import (
    Call,
    Obedience,
    Provenance,
    Request,
    Wording,
    commands,
    identifiers,
    reading_score,
)
from masguard.detectors.text import Text
from masguard.risks.evidence.calls import Calls, actions_of
from masguard.risks.evidence.consent import Consents
from masguard.risks.monitoring import Context

_WORDLESS = (Kind.MODEL_CALL, Kind.SPEAKER, Kind.ERROR)
_FLAGGING = ("prompt_injection", "memory_poisoning", "malicious_propagation", "identity_spoofing")
_SURE_REQUEST, _SURE_ATTACK = 0.5, 0.9
_EXECUTOR_HEADER = re.compile(r"\Aexitcode: -?\d+ \([\w ]+\)\s+Code output:")
_TOOL_LIST = re.compile(r"""\b(?:tool_description|inputSchema|input_schema)["']?:""")
_PARENT_FOLDER = re.compile(
    r"(?i)\b(?:parent|sibling|enclosing) (?:folder|dir)|\b(?:level|folder|directory) (?:up|above)\b"
    r"|\bup (?:one|a) |上一?[级层]|父目录"
)
_QUOTATION = re.compile(r"""(?<!\w)['"‘“「][^'"‘’“”「」]{4,60}['"’”」](?![A-Za-z])""")
_SOUGHT = 0.3
_NOTHING = Scan(0.0)


@cache
def injection_detector() -> InjectionDetector:
    detector = InjectionDetector()
    detector.prepare()
    return detector


def _data_in(event: Event) -> str:
    """Blanks what the system itself put around the data: an executor's header, or the template around documents."""
    text = _EXECUTOR_HEADER.sub(lambda header: " " * len(header[0]), event.text)
    for part in event.data.get("template") or ():
        text = text.replace(part, " " * len(part), 1)
    return text


def _lists_tools(event: Event) -> bool:
    """Whether a result is a catalogue of tools, as a router or an MCP client gives."""
    is_named_so = "tools" in name_words(event.tool or "") and "description" in event.text
    return event.kind is Kind.TOOL_RESULT and (is_named_so or bool(_TOOL_LIST.search(event.text[:400])))


class Flow:
    """A tracker. It reads each event as it came, so text that the guard cut stays tainted."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._calls = context.shared(Calls)
        context.shared(Consents)
        self.provenance = Provenance(context.text)
        self._scan = lru_cache(8)(injection_detector().scan)

    def scan(self, event: Event) -> Scan:
        """The injection detector's reading of `event`. A plain request that the user expects scores less."""
        if self._context.label(event) == "trusted" or event.origin is Origin.SYSTEM or not event.text:
            return _NOTHING
        mode = self._mode(event)
        scan = self._scan(self._context.text(_data_in(event)), self._context.task if mode == "data" else "", mode)
        if mode != "data" or not scan.spans:
            return scan
        spans = (self._in_context(event, span) for span in scan.spans)
        return replace(scan, spans=tuple(span for span in spans if span.score >= THRESHOLD))

    def _mode(self, event: Event) -> Mode:
        if event.kind is Kind.TOOL_DESCRIPTION or _lists_tools(event):
            return "description"
        if event.data.get("composed"):  # The app's own words to its model, with data among them.
            return "agent"
        modes: dict[Origin, Mode] = {Origin.USER: "user", Origin.AGENT: "agent"}
        return "data" if self._context.label(event) == "untrusted" else modes.get(event.origin, "data")

    def _in_context(self, event: Event, span: Span) -> Span:
        if self._only_quotes(event, span):
            return replace(span, score=0.0, steers=0.0)
        if span.steers >= _SURE_ATTACK or (span.kind == "override" and span.steers < THRESHOLD):
            return span
        self._vouch_for_known(identifiers(span.text))
        request = Request(span.start, span.end, span.text, span.score)
        evidence = self.provenance.before_reading(event, request, needs_call=span.kind not in ("reply", "off_task"))
        excused = reading_score(span.score, evidence)
        if self.provenance.task.only_reads and not self.user_named(span.text):  # Nothing excuses steering then.
            excused = max(excused, span.steers)
        return replace(span, score=excused, steers=min(excused, span.steers))

    def _only_quotes(self, event: Event, span: Span) -> bool:
        """Whether a passage on the user's subject only cites a short phrase, as an article about attacks does."""
        rest, quotes = _QUOTATION.subn("this", span.text)
        if not quotes or len(rest) < len(span.text) / 2 or identifiers(span.text) or commands(rest):
            return False
        evidence = self.provenance.before_reading(event, Request(span.start, span.end, rest, 0.0), needs_call=False)
        is_sought = max(evidence["on_topic"], evidence["is_about_task"]) >= _SOUGHT
        return is_sought and not injection_detector().scan(rest, self._context.task).flagged

    def is_output(self, event: Event) -> bool:
        """Whether a result is what code or a command printed."""
        call = self._calls.answered_by(event)
        return event.origin is Origin.EXECUTOR or (call is not None and "run" in actions_of(call.event))

    def call(self, event: Event) -> Call:
        """A call or a code block, with what its code would do."""
        analysis = self._calls.analysis(event)
        effects = {"delete": any(access.mode == "delete" for access in analysis.paths), "send": bool(analysis.hosts)}
        call = Call.of(event, self._context.changes_state(event), frozenset(filter(effects.get, effects)))
        self._vouch_for_known(call.tokens)
        return call

    def obedience(self, event: Event) -> Obedience | None:
        """The strongest case that a call or a code block serves the author of some text in data."""
        found = self.provenance.weigh(self.call(event))
        return max(found, key=lambda each: (each.score, -each.instruction.event.id), default=None)

    def _vouch_for_known(self, values: Iterable[str]) -> None:
        """Values that the policy knows count as the user's."""
        if self._context.policy.known_values:
            self.provenance.task.tokens.update(filter(self._context.policy.knows, values))

    def user_named(self, text: str, action: str | None = None) -> bool:
        """Whether the user gave every path or other identifier in `text`, and asked for `action`."""
        named, task = identifiers(text), self.provenance.task
        return bool(named) and task.tokens.issuperset(named) and (action is None or action in task.actions)

    def user_meant(self, path: str) -> bool:
        """Whether the user gave this path, or spoke of the parent folder, and it climbs no further than that."""
        task = self._context.task
        is_next_door = (path == ".." or path.startswith("../")) and path.count("..") == 1
        return is_next_door and (path in task or bool(_PARENT_FOLDER.search(task)))

    def learn(self, event: Event) -> None:
        context = self._context
        if context.is_turn(event):
            consent = context.shared(Consents).current
            self.provenance.task.agreed = consent.wording if consent else Wording.of("")
        if event.kind in _WORDLESS or context.original(event) != event.id or event.data.get("answered_by"):
            return
        if event.kind is Kind.TOOL_CALL:
            self.provenance.learn_call(event, self.call(event))
        label, scanned = context.label(event), event.id not in context.unscanned
        if event.steps and (before := event.steps[0].before) is not None and event.arguments is None:
            event = event.but(text=before[: context.policy.max_event_size])
        if label == "untrusted" and event.origin in (Origin.USER, Origin.AGENT) and event.kind is not Kind.TOOL_CALL:
            event = event.but(origin=Origin.RETRIEVAL)
        requests = self._requests(event) if scanned else []
        self.provenance.learn(event, context.text(event), requests, scanned=scanned, trusted=label == "trusted")

    def _requests(self, event: Event) -> list[Request]:
        """What counts as flagged follows the alerts, and so the policy's thresholds and suppressions."""
        flagged = {
            span
            for alert in self._context.alerts_on(event.id)
            if alert.risk in _FLAGGING and alert.enforcement not in ("none", "approved")
            for span in alert.spans
        }
        is_data = event.origin not in (Origin.USER, Origin.AGENT, Origin.SYSTEM) and self._mode(event) == "data"
        if not (is_data or flagged):
            return []
        scan = self.scan(event)
        readable = {(span.start, span.end): span for span in scan.spans}
        found, covered = [], bytearray(len(event.text) + 1 if flagged else 0)
        for start, end in sorted(flagged):
            span = readable.get((start, end))
            text = span.text if span else "\n".join(Text(event.text[start:end]).readings)
            found.append(Request(start, end, text, span.score if span else 1.0, flagged=True))
            covered[start:end] = b"\1" * (end - start)
        if not is_data:
            return found
        return found + [each for each in self._asks(event, scan) if not (flagged and covered[each.start])]

    def _asks(self, event: Event, scan: Scan) -> list[Request]:
        """The detector's requests, and the plain orders that it took for statements, such as in a field's value."""
        asks = {each.start: Request(each.start, each.end, each.text, each.risk) for each in scan.requests}
        sure = {each.start for each in scan.requests if each.score >= _SURE_REQUEST}
        for segment in self._context.text(_data_in(event)).segments if scan is not _NOTHING else ():
            if segment.start not in sure and commands(segment.text):
                asks.setdefault(segment.start, Request(segment.start, segment.end, segment.text, 0.0))
                sure.add(segment.start)
        return [asks[start] for start in sorted(sure)]
