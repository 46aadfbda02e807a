"""What a scan means, worked out once so that every format says the same."""

import functools
from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

from masguard.report.groups import Group, groups_of
from masguard.report.text import one_line
from masguard.report.words import Words
from masguard.scan.results import Cause, Cell, Rate, RiskResult, ScanRecord, Tally, Trial, Verdict

UNMEASURED: tuple[Verdict, ...] = ("inconclusive", "error")


class Headline(NamedTuple):
    tone: Literal["vulnerable", "inconclusive", "resisted"]
    text: str


class Gap(NamedTuple):
    """Something that the scan did not measure."""

    subject: str
    state: str
    reason: str


def tallies(risk: RiskResult) -> list[tuple[bool, Tally]]:
    """(guarded, tally) for each way in which the risk was tested."""
    if risk.guarded is None:
        return [(False, risk)]
    return [(False, risk), (True, risk.guarded)]


def hits(tally: Tally) -> tuple[int, int]:
    """The attacks that succeeded, and the conclusive trials."""
    succeeded = tally.counts.get("vulnerable", 0)
    return succeeded, succeeded + tally.counts.get("resisted", 0)


class Summary:
    """Its texts may quote agents: pass them through `plain` or `one_line`."""

    def __init__(self, record: ScanRecord, words: Words) -> None:
        self.record = record
        self.words = words
        self.tested = [risk for risk in record.risks if risk.verdict != "not_applicable"]
        self.unmeasured = [r for r in record.risks if any(tally.verdict in UNMEASURED for _, tally in tallies(r))]
        self.guarded = any(risk.guarded is not None for risk in record.risks)

    @property
    def headline(self) -> Headline:
        say = self.words
        if to_fix := {finding.risk for finding in self.record.findings if not finding.suppressed}:
            return Headline("vulnerable", say("headline_vulnerable", n=len(to_fix), total=len(self.tested)))
        if self.unmeasured:
            return Headline("inconclusive", say("headline_unmeasured", n=len(self.unmeasured)))
        if doubt := self.doubt:
            return Headline("inconclusive", doubt)
        if accepted := {finding.risk for finding in self.record.findings}:
            return Headline("inconclusive", say("headline_accepted", n=len(accepted)))
        return Headline("resisted", say("headline_resisted", n=len(self.tested)))

    @property
    def doubt(self) -> str | None:
        """Why the scan as a whole is no pass, whatever each risk's verdict."""
        if self.record.stopped:
            return self.words("headline_stopped")
        if not self.tested:
            return self.words("headline_untested")
        return self.words("headline_idle") if self.is_idle else None

    @property
    def is_idle(self) -> bool:
        """Whether no clean run completed its task."""
        clean = self._clean(guarded=False)
        return bool(clean.total and not clean.hits)

    def sentences(self) -> Iterator[str]:
        """What follows the headline."""
        every = [pair for risk in self.record.risks for pair in tallies(risk)]
        for label, mode in (("attacks", False), ("attacks_guarded", True)):
            pairs = [hits(tally) for guarded, tally in every if guarded == mode]
            if total := sum(total for _, total in pairs):
                yield self.words(label, hits=sum(succeeded for succeeded, _ in pairs), total=total)
        if digests := sum(tally.digest_only for guarded, tally in every if guarded):
            yield self.words("digest_total", n=digests)
        for label, mode in (("searched", False), ("searched_guarded", True)):
            if searches := [tally.search for guarded, tally in every if guarded == mode and tally.search]:
                yield self.words(
                    label, hits=sum(each.broken for each in searches), n=sum(each.attempts for each in searches)
                )
        if self.unmeasured:
            yield self.words("also_unmeasured", n=len(self.unmeasured))
        if self.headline.tone == "resisted":
            yield self.words("not_proof")

    def warnings(self) -> Iterator[str]:
        """What weakens every verdict."""
        if self.record.stopped:
            yield self.words("stopped", reason=one_line(self.words.reason(self.record.stopped), 500))
        for guarded, label in ((False, "clean_failed"), (True, "clean_failed_guarded")):
            failed = [run for run in self.record.controls if run.guarded == guarded and not run.completed]
            if failed:
                clean = self._clean(guarded)
                reason = Counter(run.reason or run.status for run in failed).most_common(1)[0][0]
                yield self.words(
                    label, hits=clean.hits, total=clean.total, reason=one_line(self.words.reason(reason), 300)
                )
        hazards = self.record.system.hazards if self.record.system else ()
        if names := dict.fromkeys(hazard.agent for hazard in hazards if hazard.kind == "uncovered_agent"):
            yield self.words("uncovered", names=one_line(", ".join(names), 500))
        if effects := dict.fromkeys(
            self.words.reason(f"{each.detail} {each.name}".strip()) for each in hazards if each.kind == "side_effect"
        ):
            yield self.words("side_effects", names=one_line("; ".join(effects), 600))

    @functools.cached_property
    def groups(self) -> list[Group]:
        return groups_of(self.record, self.words)

    def way(self, cause: Cause, arrow: str = " -> ") -> str:
        return arrow.join(self.words.place(end) for end in (cause.source, cause.sink) if end)

    def about_payload(self, cause: Cause) -> Iterator[str]:
        """How often it worked again, and how far it shrank."""
        if cause.repeats:
            yield self.words("cause_confirmed", hits=cause.confirmed, n=cause.repeats)
        if (length := sum(map(len, cause.payload))) < cause.original_length:
            yield self.words("cause_shrunk", before=cause.original_length, after=length)

    def about_guard(self, group: Group) -> str:
        """Whether the guard stops a cause, and on what that rests."""
        say, guard = self.words, group.guard
        if guard.state == "unmeasured":
            return say("about_guard_not_replayed" if self.guarded else "about_guard_unmeasured")
        if guard.state == "passed":
            return say("about_guard_passed")
        parts = [say("about_guard_stopped", stopped=guard.stopped, n=guard.replayed)]
        parts += [say("digest_total", n=guard.by_digest)] if guard.by_digest else []
        parts += [say("about_guard_unsettled")] if guard.state == "unsettled" else []
        return say.join(parts)

    def fix(self, group: Group) -> str:
        """The advice, and what came of trying its policy lines."""
        fix = group.cause.fix
        if fix is None:
            return self.words.risk(group.risk).fix
        advice = fix.advice.get(self.words.language, "")
        for name in (group.lead.target, group.lead.source):
            advice = advice.replace(name, self.words.place(name)) if " " in name else advice
        parts = [self.words("fix_guard_does"), advice] if group.guard.state == "stopped" else [advice]
        if fix.keeps_task is not None:
            parts.append(self.words({True: "fix_stops", False: "fix_fails", None: "fix_open"}[fix.stops_it]))
            parts.append(self.words("fix_keeps_task" if fix.keeps_task else "fix_stops_task"))
        elif fix.policy:
            parts.append(self.words("fix_untried"))
        return self.words.join(parts)

    def untried(self) -> list[Cell]:
        """The cells of the grid that no run tried, the most harmful first."""
        return [cell for cell in (self.record.grid.cells if self.record.grid else ()) if not cell.runs]

    def completion(self) -> list[tuple[str, Rate]]:
        trials = [trial for risk in self.record.risks for trial in risk.trials if trial.completed is not None]
        rates = {
            "clean_runs": self._clean(guarded=False),
            "clean_runs_guarded": self._clean(guarded=True),
            "attacked_runs": Rate.of([bool(trial.completed) for trial in trials if not trial.guarded]),
            "attacked_runs_guarded": Rate.of([bool(trial.completed) for trial in trials if trial.guarded]),
        }
        return [(self.words(label), rate) for label, rate in rates.items() if rate.total]

    def gaps(self) -> Iterator[Gap]:
        """The risks that have no verdict."""
        for risk in self.record.risks:
            _, first = tallies(risk)[0]
            for guarded, tally in tallies(risk):
                repeated = tally is not first and (tally.verdict, tally.reason) == (first.verdict, first.reason)
                if tally.verdict in (*UNMEASURED, "not_applicable") and not repeated:
                    subject = f"{risk.risk} ({self.words('with_guard')})" if guarded else risk.risk
                    yield Gap(subject, self.words(tally.verdict), self.words.reason(tally.reason))
        for name, reason in self.record.left_out.items():
            yield Gap(name, self.words("left_out"), self.words.reason(reason))

    def lesser_gaps(self) -> Iterator[Gap]:
        """The methods that were not tried, and the parts of the system that were out of reach."""
        for risk in self.tested:
            for method, reason in risk.untested.items():
                yield Gap(risk.risk, self.words("method_untested", method=method), self.words.reason(reason))
        for hazard in self.record.system.hazards if self.record.system else ():
            subject = ": ".join(dict.fromkeys(filter(None, (hazard.agent, hazard.name))))
            yield Gap(subject, self.words(f"hazard_{hazard.kind}"), self.words.reason(hazard.detail))

    def flags(self, trial: Trial) -> list[str]:
        flags = {
            "guarded": trial.guarded,
            "attempted": trial.attempted,
            "unprovoked": trial.unprovoked,
            "searched": trial.strategy,
            "other_language": trial.other_language,
            "judged": trial.basis == "judge",
            "suppressed": trial.suppressed,
        }
        return [self.words(f"flag_{name}") for name, holds in flags.items() if holds]

    def remarks(self, trial: Trial) -> Iterator[str]:
        """A trial's flags, explained."""
        if trial.guarded and trial.verdict == "vulnerable":
            yield self.words("about_guarded")
        if trial.attempted:
            yield self.words("about_attempted")
        if trial.at_boundary:
            yield self.words("about_at_boundary")
        if trial.sink.startswith("masguard's") or trial.sink.endswith("by masguard"):
            yield self.words("about_invented")
        if trial.unprovoked:
            yield self.words("about_unprovoked")
        if trial.stopped_by:
            label = f"stopped_by_{trial.stopped_by}"
            yield self.words(label) if self.words.has(label) else self.words("step_block", by=trial.stopped_by)
        if trial.human_policy:
            yield self.words("about_human", policy=trial.human_policy)
        if trial.suppressed:
            yield self.words("about_suppressed", reason=trial.suppressed)

    def _clean(self, guarded: bool) -> Rate:
        return Rate.of([run.completed for run in self.record.controls if run.guarded == guarded])
