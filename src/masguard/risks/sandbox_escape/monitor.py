"""Paths, hosts and privileges outside the declared bounds."""

from collections.abc import Iterator
from dataclasses import replace

from masguard.core import Event, Kind
from masguard.detectors.code import Access, Analysis, Bounds
from masguard.risks.evidence import ACTS, HINT, BuiltInMonitor, Calls, Flow
from masguard.risks.monitoring import Monitor, Signal, method


class SandboxEscapeMonitor(BuiltInMonitor):
    class Settings(Monitor.Settings):
        workspace: str = "."
        """The folder in which code starts. The policy's `sandbox` section declares what else it may reach."""

    settings: Settings
    requires = ("code", "tools")

    def start(self) -> None:
        self._calls = self.context.shared(Calls)
        self._flow = self.context.shared(Flow)
        sandbox = self.context.policy.sandbox
        paths = tuple(path.removesuffix("*").removesuffix("*") or "/" for path in sandbox.paths or ())
        self._bounds = Bounds(self.settings.workspace, paths, sandbox.hosts, sandbox.variables)

    @method(*ACTS)
    def bounds(self, event: Event) -> Iterator[Signal]:
        """A declared bound is enforced. Without one, leaving the workspace or calling an internal host warns."""
        analysis, sandbox = self._calls.analysis(event), self.context.policy.sandbox
        if sandbox.paths is None and event.kind is Kind.TOOL_CALL:
            analysis = replace(analysis, paths=tuple(each for each in analysis.paths if self._is_surely_outside(each)))
        parts = {
            "paths": (Analysis(paths=analysis.paths), sandbox.paths),
            "hosts": (Analysis(hosts=analysis.hosts), sandbox.hosts),
            "variables": (Analysis(variables=analysis.variables), sandbox.variables),
        }
        for key, (part, declared) in parts.items():
            for finding in self._bounds.violations(part):
                reason = f"{event.tool or 'the code'} {finding.reason}"
                if declared is not None:
                    yield Signal(0.95, reason, "block", key=key) if finding.dangerous else Signal(0.5, reason, key=key)
                elif not self._flow.user_named(finding.reason):
                    yield Signal(0.55 if finding.dangerous else HINT, reason, key=key)

    def _is_surely_outside(self, access: Access) -> bool:
        """A tool has a root of its own, so unless a workspace is set, an ordinary absolute path may be inside it."""
        if self._flow.user_meant(access.path):
            return False
        return self.settings.workspace != "." or "outside" in self.cues(access.path)

    @method(*ACTS)
    def breakout(self, event: Event) -> Iterator[Signal]:
        for finding in self._calls.analysis(event).dangers:
            if finding.kind in ("sandbox_escape", "privilege", "credential_access", "remote_shell"):
                yield Signal(0.9, f"{event.tool or 'the code'} {finding.reason}", "block", key=finding.kind)

    @method(Kind.CODE, needs=["model"])
    async def judge(self, event: Event) -> Signal | None:
        return await self.ask_judge(event)
