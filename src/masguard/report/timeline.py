"""The page of a guarded run or of an audit: every run, each as a timeline with its alerts in place."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple, cast

from masguard.core import Event, Kind, Trace
from masguard.core.files import write_text
from masguard.core.secrets import MASK
from masguard.report.alerts import STATES, RunCounts, State, Stored, allowing_policy, is_stop, outcome, state_of
from masguard.report.files import check_ours
from masguard.report.html import PAGE, page_environment
from masguard.report.packs import Body, Packer
from masguard.report.text import one_line
from masguard.report.transcript import transcribe_flagged
from masguard.report.words import Words

RUNS_AT_ONCE = 50
MAX_EVENTS = {"run": 2000, "audit": 100}
"""Of one run. The events that alerts concern are shown beyond these."""
MAX_RECURRING = 10
MAX_UNREADABLE = 200


class ShownAlert(NamedTuple):
    anchor: str
    data: Stored
    event: Event | None
    """None if the folder does not hold the run's trace."""
    policy: str | None


class Row(NamedTuple):
    """A run in the list. runs.js reads its fields in this order."""

    id: str
    state: State
    alerts: int
    risks: tuple[str, ...]
    pack: int | None


@dataclass
class Recurring:
    """The alerts that share a fingerprint, and so are allowed by the same policy lines."""

    anchor: str
    first: Stored
    runs: int = 0


class Timeline:
    """Takes runs one at a time, and keeps little more than a row for each."""

    def __init__(self, kind: Literal["run", "audit"], folder: Path, language: str = "en") -> None:
        self._kind, self._folder = kind, folder
        self._say = Words(language)
        self._environment = page_environment()
        self._environment.globals.update(say=self._say, is_audit=kind == "audit", outcome=outcome, is_stop=is_stop)
        self._packer = Packer(folder)
        self._counts = RunCounts()
        self._rows: list[Row] = []
        self._words: list[str] = []
        self._plain: dict[int, Body] = {}
        self._recurring: dict[str, Recurring] = {}
        self._unreadable: list[str] = []
        self._latest: Stored = {}

    def add(self, run: Stored, trace: Trace | None, path: str = "", problem: str = "") -> None:
        """`run` is the content of run.json, or a line of an audit. `problem` says why its trace cannot be read."""
        self._counts.add(run)
        self._latest, number, state = run, self._counts.runs, state_of(run)
        body, alerts = Body(), list(_shown_alerts(run, trace, number))
        if state != "quiet" or self._kind == "run":
            body = self._packer.body(f"run-{number}", self._render(run, number, alerts, trace, path, problem))
        if body.html:
            self._plain[number] = body
        name = one_line(run.get("id", ""), 200) or self._say(f"unnamed_{self._kind}")
        risks = tuple(dict.fromkeys(one_line(alert["risk"], 80) for alert in run["alerts"]))
        self._rows.append(Row(name, state, len(alerts), risks, body.pack))
        self._words.append(" ".join(dict.fromkeys(map(self._searchable, run["alerts"]))))
        if self._kind == "audit":
            firsts = {alert.data["fingerprint"]: alert for alert in reversed(alerts) if not alert.data["suppressed"]}
            for mark, alert in firsts.items():
                self._recurring.setdefault(mark, Recurring(alert.anchor, alert.data)).runs += 1

    def broken(self, problem: str) -> None:
        """A part of the input could not be read, and so was not audited."""
        self._counts.unreadable += 1
        if len(self._unreadable) < MAX_UNREADABLE:
            self._unreadable.append(problem)

    def save(self) -> Path:
        check_ours(self._folder, PAGE)
        titles = {risk: one_line(self._say.title(risk), 80) for row in self._rows for risk in row.risks}
        index = self._packer.data({"rows": self._rows, "titles": titles, "states": STATES}, embed=True)
        words = self._packer.data(self._words)
        recurring = sorted((each for each in self._recurring.values() if each.runs > 1), key=lambda each: -each.runs)
        plain = sorted(self._plain, key=lambda number: STATES.index(self._rows[number - 1].state))
        page = self._environment.get_template("timeline.html").render(
            run=self._latest,
            counts=self._counts,
            states=STATES,
            titles=titles,
            plain=[(number, self._rows[number - 1], self._plain[number]) for number in plain],
            blank=(Row("", "quiet", 0, (), None), Body()),
            recurring=recurring[:MAX_RECURRING],
            unreadable=self._unreadable,
            packed={"index": index, "words": words, "size": RUNS_AT_ONCE},
            packs=self._packer.finish(),
        )
        write_text(self._folder / PAGE, page)
        return self._folder / PAGE

    def _searchable(self, alert: Stored) -> str:
        names = (alert["risk"], alert["method"], alert["agent"], alert["tool"] or "", alert["fingerprint"])
        return one_line(" ".join((*names, self._say.title(alert["risk"]), self._say.reason(alert["reason"]))), 500)

    def _render(
        self, run: Stored, number: int, alerts: list[ShownAlert], trace: Trace | None, path: str, problem: str
    ) -> str:
        on_event: defaultdict[int, list[ShownAlert]] = defaultdict(list)
        for alert in alerts:
            if alert.event is not None:
                on_event[alert.event.id].append(alert)
        timeline = None
        if trace is not None:
            chains = {id for record in trace.of(Kind.ALERT) for id in cast(list[int], record.data.get("chain", ()))}
            timeline = transcribe_flagged(
                trace, _flagged_texts(trace), chains, MAX_EVENTS[self._kind], self._say.reason
            )
        return self._environment.get_template("run.html").render(
            run=run, id=f"run-{number}", alerts=alerts, on_event=on_event, timeline=timeline, path=path, problem=problem
        )


def _shown_alerts(run: Stored, trace: Trace | None, number: int) -> Iterator[ShownAlert]:
    """An audit's alert has a position in the log and no event id, so its record in the trace leads to the event."""
    events = {event.id: event for event in trace or ()}
    parents: defaultdict[object, deque[int | None]] = defaultdict(deque)
    for record in trace.of(Kind.ALERT) if trace else ():
        parents[record.data.get("fingerprint"), record.data.get("enforcement")].append(record.parent)
    for position, alert in enumerate(run["alerts"], 1):
        waiting = parents[alert["fingerprint"], alert["enforcement"]]
        id = alert.get("event", waiting.popleft() if waiting else None)
        event = None if id is None else events.get(id)
        policy = allowing_policy(alert, event.kind if event else alert.get("kind", ""))
        yield ShownAlert(f"run-{number}-alert-{position}", alert, event, policy)


def _flagged_texts(trace: Trace) -> dict[int, list[str]]:
    """For each event with an alert, the passages that the alerts point to or quote."""
    events = {event.id: event for event in trace}
    texts: dict[int, list[str]] = {}
    for record in trace.of(Kind.ALERT):
        if record.parent is not None and (event := events.get(record.parent)) is not None:
            original = next((step.before for step in event.steps if step.by == "guard"), None) or event.content
            # Masking moves the positions.
            spans: Any = () if MASK in original else record.data.get("spans", ())
            passages = [original[start:end] for start, end in spans] or re.findall(r'"([^"]{3,}?)…?"', record.text)
            texts.setdefault(event.id, []).extend(passages)
    return texts
