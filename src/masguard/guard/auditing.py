"""Running the monitors over recorded traces and chat logs."""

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
from masguard.guard.logs.chat import is_message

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
        line = {"id": self.id, "alerts": alerts, "not_evaluated": self.not_evaluated}
        broken_at = self.recording.trace.broken_at
        return line if broken_at is None else {**line, "broken_at": broken_at}


def audit(*sources: Source, guard: Guard | None = None) -> Iterator[AuditedRun | Broken]:
    """Audit each run in turn, with all monitors unless `guard` says otherwise.

    A source is a file's path, a Trace, a run `{"id": ..., "messages": [...]}` or a list of messages. Whatever cannot
    be read comes as a Broken, and the rest is still audited.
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
            run: dict[str, Any] = source if isinstance(source, dict) else {"messages": source}
            messages = run.get("messages")
            if not isinstance(messages, list) or not all(map(is_message, messages)):
                raise UsageError('Audit a file, a Trace, a list of messages, or a run with a list of "messages".')
            yield Recording.of_messages(run.get("id", number), messages, run.get("tools", run.get("functions")))
