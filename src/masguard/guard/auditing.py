"""Running the monitors over recorded traces and chat logs."""

import itertools
from collections.abc import AsyncIterator, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from masguard.core import Trace
from masguard.core.alerts import Alert
from masguard.core.errors import UsageError
from masguard.guard.conversation import Conversation
from masguard.guard.guard import Guard
from masguard.guard.logs import Broken, Recording, read_log
from masguard.guard.logs.messages import is_message
from masguard.guard.logs.reader import groups_of
from masguard.guard.logs.runs import is_run
from masguard.guard.logs.spans import holds_spans
from masguard.guard.logs.values import Value

Source: TypeAlias = Path | str | Trace | dict[str, Any] | list[dict[str, Any]]


@dataclass(frozen=True)
class AuditedRun:
    id: str | int
    alerts: list[Alert]
    not_evaluated: dict[str, str]
    """The methods, as "risk.method", that lack what they need, with the reason."""
    recording: Recording

    def message_index(self, alert: Alert) -> int:
        """The position of the alert's message in the log, or of its event in a stored trace."""
        return self.recording.positions[alert.event.id]

    def to_dict(self) -> dict[str, Any]:
        """The line that `masguard audit --format jsonl` prints. Chains are given as positions too."""
        positions = self.recording.positions
        alerts = []
        for alert in self.alerts:
            fields = alert.model_dump(mode="json", exclude={"event", "spans"})
            chain = list(dict.fromkeys(positions[id] for id in alert.chain if id in positions))
            head = {"risk": alert.risk, "action": alert.action, "message_index": self.message_index(alert)}
            alerts.append({**head, **fields, "kind": alert.event.kind.value, "chain": chain})
        line: dict[str, Any] = {"id": self.id, "alerts": alerts, "not_evaluated": self.not_evaluated}
        if not self.recording.is_whole:
            line["incomplete"] = True
        broken_at = self.recording.trace.broken_at
        return line if broken_at is None else {**line, "broken_at": broken_at}


def audit(*sources: Source, guard: Guard | None = None) -> Iterator[AuditedRun | Broken]:
    """Audit each run in turn, with all monitors unless `guard` says otherwise.

    A source is a file's path, a Trace, or what a file could hold: a run such as `{"id": ..., "messages": [...]}`, a
    list of messages, or spans. Whatever cannot be read comes as a Broken, and the rest is still audited.
    """
    guard = guard or Guard()
    for each in _recordings(sources):
        yield each if isinstance(each, Broken) else audited(each, guard.replay(each.trace, digests=not each.is_chat))


async def a_audit(*sources: Source, guard: Guard | None = None) -> AsyncIterator[AuditedRun | Broken]:
    guard = guard or Guard()
    for each in _recordings(sources):
        if isinstance(each, Broken):
            yield each
        else:
            yield audited(each, await guard.a_replay(each.trace, digests=not each.is_chat))


def audited(recording: Recording, conversation: Conversation) -> AuditedRun:
    alerts = sorted(conversation.alerts, key=lambda alert: recording.positions[alert.event.id])
    return AuditedRun(recording.id, alerts, conversation.not_evaluated, recording)


def _recordings(sources: Iterable[Source]) -> Iterator[Recording | Broken]:
    for number, source in enumerate(sources, 1):
        if isinstance(source, str | Path):
            yield from read_log(source)
        elif isinstance(source, Trace):
            numbered = [event if event.id >= 0 else event.but(id=at) for at, event in enumerate(source)]
            yield Recording.of_trace(Trace(numbered, source.id, source.meta, source.broken_at))
        else:
            data = [source] if isinstance(source, dict) else source
            if not isinstance(data, list) or not all(is_message(x) or is_run(x) or holds_spans(x) for x in data):
                raise UsageError('Audit a file, a Trace, a list of messages, or a run with a list of "messages".')
            values = [Value(0, each, 0) for each in data or [{"messages": []}]]
            for group in groups_of(values, f"source {number}", itertools.repeat(number)):
                yield from group.recordings()
