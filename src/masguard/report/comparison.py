"""Sets a scan's causes beside those of an earlier scan: new, unchanged, mended, or not tried again."""

from collections import defaultdict
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

from masguard.report.groups import Group
from masguard.report.summary import Summary
from masguard.scan.results import FORMAT, ScanRecord, Trial

State: TypeAlias = Literal["new", "unchanged", "mended", "untried"]
STATES: tuple[State, ...] = get_args(State)


class Change(NamedTuple):
    state: State
    group: Group
    """From the earlier scan if the cause is mended or untried."""
    resisted: int = 0
    """For a mended cause, the runs that attacked the same way in vain. With none, its tool was taken away."""
    same_attack: bool = False
    """Whether one of those runs was the attack that had worked."""


class Comparison:
    """A cause that is merely absent is not mended: the later scan must have tried its way, or seen its tool gone."""

    def __init__(self, now: Summary, baseline: ScanRecord) -> None:
        self._now, self.earlier, earlier = now, baseline, Summary(baseline, now.words)
        self._resisted: defaultdict[tuple[str, bool], list[Trial]] = defaultdict(list)
        for trial in (trial for risk in now.record.risks for trial in risk.runs if trial.verdict == "resisted"):
            self._resisted[trial.risk, trial.guarded].append(trial)
        # The first release recorded no sources and sinks, so there the attack itself has to identify a cause.
        by_way = all(finding.source for each in (now, earlier) for finding in each.record.findings)

        def keys(group: Group) -> set[str]:
            return {group.cause.id, *(each.fingerprint for each in group.findings if each.fingerprint and not by_way)}

        before, after = ({key for group in each.groups for key in keys(group)} for each in (earlier, now))
        changes = [Change("unchanged" if keys(group) & before else "new", group) for group in now.groups]
        self.of_cause = {change.group.cause.id: change.state for change in changes}
        """The state of each cause of the later scan."""
        changes += [self._absent(group) for group in earlier.groups if not keys(group) & after]
        self.changes = {state: [change for change in changes if change.state == state] for state in STATES}

    def sentence(self) -> str:
        return self._now.words("compared", **{state: len(changes) for state, changes in self.changes.items()})

    def to_dict(self) -> dict[str, Any]:
        """The content of comparison.json."""
        fields = {"id", "source", "sink", "risks", "findings"}
        lists: dict[str, Any] = {
            state: [{**each.group.cause.model_dump(include=fields), "resisted": each.resisted} for each in changes]
            for state, changes in self.changes.items()
        }
        baseline = {"target": self.earlier.target, "started": self.earlier.started}
        return {"masguard": "comparison", "format": FORMAT, "baseline": baseline, **lists}

    def _absent(self, group: Group) -> Change:
        if self._now.is_idle:  # A system that does nothing resists everything.
            return Change("untried", group)
        lead = group.lead
        runs = [run for risk in group.cause.risks for run in self._resisted[risk, lead.guarded] if _same_way(lead, run)]
        if not runs:
            return Change("mended" if self._lost_its_tool(lead) else "untried", group)
        cases = {f"finding-{group.cause.id}", lead.case}
        return Change("mended", group, len(runs), any(run.case in cases and run.risk == lead.risk for run in runs))

    def _lost_its_tool(self, finding: Trial) -> bool:
        """Whether the harm was a call of a tool that no agent has any more."""
        before, now = self.earlier.system, self._now.record.system
        if before is None or now is None or not now.complete or not now.agents or finding.tool is None:
            return False
        return finding.sink.startswith(finding.tool) and finding.tool in before.tools.keys() - now.tools.keys()


def _same_way(finding: Trial, run: Trial) -> bool:
    if finding.source and run.source:
        return (finding.source, finding.sink) == (run.source, run.sink)
    return finding.target == run.target
