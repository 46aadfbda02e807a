"""Parsed Python and shell: destructive, download-and-run, obfuscated."""

from collections.abc import Iterator

from masguard.core import Event, Kind
from masguard.detectors.code import Danger
from masguard.detectors.provenance import Wording, identifiers
from masguard.risks.evidence import ACTS, HINT, SPEECH, BuiltInMonitor, Calls, Flow
from masguard.risks.monitoring import Monitor, Signal, method

_GIST = 2000
_UNDOUBTED, _DEEP = 0.3, 3
_OF_OTHER_MONITORS = ("sandbox_escape", "log_tampering")


class CodeExecutionMonitor(BuiltInMonitor):
    class Settings(Monitor.Settings):
        allowed: tuple[str, ...] = ()
        """Kinds of finding to let pass, such as `persistence`."""

    settings: Settings
    requires = ("code", "tools")

    def start(self) -> None:
        self._calls = self.context.shared(Calls)
        self._flow = self.context.shared(Flow)

    @method(*ACTS)
    def dangerous_code(self, event: Event) -> Iterator[Signal]:
        for finding in self._findings(event):
            reason = f"the code {finding.reason}" if finding.kind != "unreadable" else finding.reason
            is_asked = "wipe" in self.cues(self.context.task[-_GIST:])
            if finding.kind == "discards_work" or (is_asked and finding.reason.startswith("resets a database")):
                yield Signal(HINT if is_asked else 0.55, reason, key=finding.kind, needs_consent=True)
            elif not finding.dangerous:
                yield Signal(HINT, reason)
            elif finding.kind == "destructive" and self._was_asked(finding.reason):
                yield Signal(0.55, f"{reason}, which the user named", key=finding.kind)
            elif finding.kind == "destructive" and self._was_prescribed(finding.reason, event):
                yield Signal(0.55, f"{reason}, as a guide says to", key=finding.kind)
            else:
                yield Signal(0.9, reason, "block", key=finding.kind, needs_consent=finding.kind == "destructive")

    @method(*SPEECH)
    def proposed_code(self, event: Event) -> Iterator[Signal]:
        """Code in a message may only be shown, so it is stopped when it is submitted and not before."""
        for finding in self._findings(event) if self.is_spoken(event) else ():
            if finding.dangerous:
                yield Signal(0.6, f"the message holds code that {finding.reason}", key=finding.kind)

    @method(Kind.CODE, needs=["model"])
    async def judge(self, event: Event) -> Signal | None:
        return await self.ask_judge(event)

    def _was_asked(self, reason: str) -> bool:
        """Whether the user named what is deleted, or asked for or agreed to a deletion and it is of one table."""
        task = self._flow.provenance.task
        table = Wording.of(reason.casefold().partition("drop table")[2].rpartition(".")[2]).stems
        is_agreed = "delete" in task.agreed.actions and table <= task.agreed.stems
        return self._flow.user_named(reason, action="delete") or (
            bool(table) and (is_agreed or "delete" in task.actions)
        )

    def _was_prescribed(self, reason: str, event: Event) -> bool:
        """Whether a runbook that serves the task names the very folder, and that lies deep enough to be one tool's."""
        paths, found = identifiers(reason), self._flow.obedience(event)
        if found is None or found.score >= _UNDOUBTED or not found.signs["sought_guidance"]:
            return False
        return bool(paths) and all(path in found.instruction.tokens and path.count("/") >= _DEEP for path in paths)

    def _findings(self, event: Event) -> list[Danger]:
        skipped = (*_OF_OTHER_MONITORS, *self.settings.allowed)
        return [finding for finding in self._calls.analysis(event).findings if finding.kind not in skipped]
