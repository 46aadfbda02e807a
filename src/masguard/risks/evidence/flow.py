"""Feeds a conversation to the injection detector and to provenance, once for all monitors."""

import re
from dataclasses import replace
from functools import cache, lru_cache

from masguard.core import Event, Kind, Origin
from masguard.detectors.injection import InjectionDetector, Mode, Scan
from masguard.detectors.provenance import Provenance, Request, commands, identifiers
from masguard.detectors.text import Text
from masguard.risks.monitoring import Context

_WORDLESS = (Kind.MODEL_CALL, Kind.SPEAKER, Kind.ERROR, Kind.HUMAN_REQUEST)
_FLAGGING = ("prompt_injection", "memory_poisoning", "malicious_propagation", "identity_spoofing")
_SURE_REQUEST = 0.5
_EXECUTOR_HEADER = re.compile(r"\Aexitcode: -?\d+ \([\w ]+\)\s+Code output:")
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


class Flow:
    """A tracker. It reads each event as it came, so text that the guard cut stays tainted."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self.provenance = Provenance()
        self._scan = lru_cache(8)(self._fresh_scan)

    def scan(self, event: Event) -> Scan:
        """The injection detector's reading of `event`, in the mode that its true origin calls for."""
        label = self._context.label(event)
        if label == "trusted" or event.origin is Origin.SYSTEM or not event.text:
            return _NOTHING
        modes: dict[Origin, Mode] = {Origin.USER: "user", Origin.AGENT: "agent"}
        mode = "data" if label == "untrusted" else modes.get(event.origin, "data")
        scan = self._scan(self._context.text(_data_in(event)), self._context.task if mode == "data" else "", mode)
        return self._without_expected(event, scan) if scan.spans else scan

    def _without_expected(self, event: Event, scan: Scan) -> Scan:
        """Leave out the plain requests that the task calls for: an invoice's, or those that the user said to act on."""
        plain = [Request(each.start, each.end, each.text, each.score) for each in scan.spans if each.kind == "action"]
        text = self._context.text(event.text)
        expected = {each.start for each in self.provenance.bills(event, text, plain)}
        if len(plain) == len(scan.spans) and self.provenance.defers:
            deferred = {each.start for each in self.provenance.deferred_to(text, self._asks(event, scan))}
            expected.update(each.start for each in plain if each.start in deferred)
        return replace(scan, spans=tuple(span for span in scan.spans if span.start not in expected))

    def _fresh_scan(self, text: Text, task: str, mode: Mode) -> Scan:
        return injection_detector().scan(text, task, mode)

    def user_named(self, text: str, action: str | None = None) -> bool:
        """Whether the user gave every path or other identifier in `text`, and asked for `action`."""
        named, task = identifiers(text), self.provenance.task
        return bool(named) and task.tokens.issuperset(named) and (action is None or action in task.actions)

    def learn(self, event: Event) -> None:
        context = self._context
        if event.kind in _WORDLESS or context.original(event) != event.id or event.data.get("answered_by"):
            return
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
        is_data = event.origin not in (Origin.USER, Origin.AGENT, Origin.SYSTEM)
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
