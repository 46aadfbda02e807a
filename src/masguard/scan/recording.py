"""Puts a scan's trials together into its record. A trial that never ran is there too, and is no pass."""

import itertools
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from masguard.core.policy import Policy
from masguard.risks.registry import get_risk
from masguard.risks.testing import RiskTest
from masguard.scan.causes import cause_id
from masguard.scan.plan import Plan
from masguard.scan.results import VERDICTS, RiskResult, Tally, Trial, Verdict
from masguard.scan.schedule import Schedule, trial_id


@dataclass(frozen=True)
class Recorder:
    plan: Plan
    trials: Mapping[str, Trial]
    """The search's attempts too."""
    indexes: Sequence[int]
    """The trials of each risk that the scan set out to run."""
    unfinished: tuple[Verdict, str] | None
    """Why the scan ended early, and the verdict of the trials that it left."""
    policy: Policy
    folder: Path | None
    repeats_search: bool = False
    """`indexes` count a search's attempts, one of which is being repeated."""

    def result(self, test: RiskTest, schedule: Schedule | None) -> RiskResult:
        risk = test.risk
        about: dict[str, Any] = {
            "risk": risk.name,
            "tier": risk.tier,
            "title": risk.title,
            "owasp": list(risk.owasp),
            "atlas": list(risk.atlas),
            "fix": risk.fix,
            "chosen_because": self.plan.chosen.get(risk.name),
            "untested": schedule.untested if schedule else {},
        }
        if lack := self.plan.not_applicable(test):
            tally = Tally(verdict="not_applicable", counts=dict.fromkeys(VERDICTS, 0), reason=lack)
            return RiskResult(**about, **dict(tally), guarded=tally if self.plan.guard else None)
        verdict, reason = self._not_run(test, schedule)

        def trial(index: int, guarded: bool) -> Trial:
            name = trial_id(risk.name, index, guarded, self.repeats_search)
            if name in self.trials:
                return self._annotated(self.trials[name])
            return Trial(id=name, risk=risk.name, verdict=verdict, reason=reason, guarded=guarded)

        plain = [trial(index, False) for index in self.indexes]
        guarded = [trial(index, True) for index in self.indexes if self.plan.guard]
        searched, searched_guarded = (self._attempts(risk.name, mode) for mode in (False, True))
        return RiskResult(
            **about,
            **dict(Tally.of(plain, searched)),
            guarded=Tally.of(guarded, searched_guarded) if guarded else None,
            trials=[*plain, *guarded],
            attempts=[*searched, *searched_guarded],
        )

    def _attempts(self, risk: str, guarded: bool) -> list[Trial]:
        names = (trial_id(risk, index, guarded, searched=True) for index in itertools.count())
        ran = [] if self.repeats_search else itertools.takewhile(self.trials.__contains__, names)
        return [self._annotated(self.trials[name]) for name in ran]

    def _not_run(self, test: RiskTest, schedule: Schedule | None) -> tuple[Verdict, str]:
        if schedule is not None and schedule.is_empty:
            general = [
                why for name, why in schedule.untested.items() if name in test.methods and not test.methods[name].leads
            ]
            why = next(iter(general or schedule.untested.values()), "the test has none")
            return "inconclusive", f"no method found a way in: {why}"
        if self.unfinished is not None:
            return self.unfinished
        return "inconclusive", self.plan.seems_to_lack(test) or "the trial did not run"

    def _annotated(self, trial: Trial) -> Trial:
        if trial.trace is None:
            return trial
        accepted, about = None, {}
        if trial.verdict == "vulnerable":
            risk = get_risk(trial.risk)
            about = {"cause": cause_id(trial), "owasp": list(risk.owasp), "atlas": risk.atlas_of(trial.method)}
            accepted = self.policy.suppression(
                fingerprint=trial.fingerprint, risk=trial.risk, agent=trial.agent, tool=trial.tool
            )
        command = ["masguard", "repeat", str(self.folder or "FOLDER"), trial.id]
        command += [] if self.plan.command.get("target") else ["--target", "TARGET"]
        return trial.model_copy(update={"suppressed": accepted, "repeat": shlex.join(command), **about})
