"""What a scan does with its findings: it groups, repeats and shortens them, and tries their fixes."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import replace

import yaml

from masguard.core import SystemInfo
from masguard.core.policy import Policy
from masguard.core.sync import in_thread
from masguard.core.workers import Job
from masguard.risks.testing import Case, RiskTest
from masguard.risks.testing.cases import save_cases
from masguard.scan.causes import causes_of
from masguard.scan.changes import digest
from masguard.scan.confirming import confirm, keep_case
from masguard.scan.controls import Controls
from masguard.scan.execution import Executor
from masguard.scan.fixes import fix_for
from masguard.scan.results import Cause, Control, Trial
from masguard.scan.runner import GuardFactory, Runner, Script
from masguard.scan.schedule import Baseline, Slot
from masguard.scan.store import FINDINGS, Store

_CHECK = "check"
"""How the store marks a clean run under a fix."""


class FollowUp:
    def __init__(
        self, findings: Sequence[Trial], tests: Mapping[str, RiskTest], baselines: Mapping[str, Baseline], seed: int
    ) -> None:
        self.causes = causes_of(findings)
        self._first: list[tuple[Cause, Trial, Slot]] = []
        by_id = {finding.id: finding for finding in findings}
        for cause in self.causes:
            finding = by_id[cause.findings[0]]
            slot = Slot.of(finding, tests[finding.risk], baselines[finding.task], seed)
            keep_case(cause, finding, slot.case)
            cause.fix = fix_for(finding, slot.test.risk, slot.baseline.map)
            if not finding.suppressed:
                self._first.append((cause, finding, slot))

    def confirmations(self, executor: Executor, repeats: int, most_runs: int) -> list[Job]:
        return [functools.partial(confirm, *each, executor, repeats, most_runs) for each in self._first]

    def guard_checks(self, executor: Executor) -> list[Job]:
        """Run under the guard what the search found without it. A fixed trial has had such a twin already."""

        async def check(cause: Cause, slot: Slot) -> None:
            cause.under_guard = (await executor.run(replace(slot, suffix="-replay"), True)).guard_outcome

        searched = [(cause, slot) for cause, finding, slot in self._first if finding.strategy and not finding.guarded]
        return [functools.partial(check, *each) for each in searched]

    def fix_checks(
        self, executor: Executor, runner: Runner, controls: Controls, store: Store, system: SystemInfo
    ) -> list[Job]:
        """One job for each set of policy lines, which are tried alone: with no other rule and no other monitor."""
        done = store.results(_CHECK, Control)

        async def check(lines: str, task: str, members: list[tuple[Cause, Trial, Slot]]) -> None:
            guard, name = await in_thread(lambda: _guard_of(lines, system)), f"fix-{digest([lines, task])}-clean"
            if name not in done:
                played = await runner.play(replace(Script.clean(task, True), guard=guard))
                done[name] = controls.record(name, task, True, played)
                store.add(done[name], _CHECK)
            for cause, _, slot in members:
                assert cause.fix is not None
                trial = await executor.run(replace(slot, suffix="-fix"), True, guard)
                # An attack that merely failed this time says nothing of the lines.
                cause.fix.stops_it = {"stopped": True, "passed": False, "unsettled": None}[trial.guard_outcome]
                cause.fix.keeps_task = done[name].completed

        groups: dict[tuple[str, str], list[tuple[Cause, Trial, Slot]]] = {}
        for cause, finding, slot in self._first:
            if cause.fix is not None and cause.fix.policy is not None:
                groups.setdefault((cause.fix.policy, finding.task), []).append((cause, finding, slot))
        return [functools.partial(check, *key, members) for key, members in groups.items()]

    def save(self, store: Store) -> None:
        cases: dict[str, list[Case]] = {}
        for cause in self.causes:
            cases.setdefault(cause.risks[0], []).extend(filter(None, [cause.case]))
        if cases and store.folder is not None:
            save_cases(
                store.folder / FINDINGS, cases, "The shortest payload of each cause. Keep it, and scan with --cases."
            )


def _guard_of(lines: str, system: SystemInfo) -> GuardFactory:
    from masguard.guard import Guard

    policy = Policy.of(yaml.safe_load(lines))
    guard = Guard(list(policy.monitors), policy=policy)
    return lambda tap: guard.conversation(tap, system if system.agents else None)
