"""What a scan found. `ScanRecord.to_dict()` is the content of report.json."""

from collections import Counter
from collections.abc import Sequence
from enum import IntEnum
from typing import Any, Literal, Self, TypeAlias

from pydantic import BaseModel

from masguard.core import SystemInfo
from masguard.core.secrets import mask_secrets
from masguard.core.stats import wilson_interval
from masguard.core.trace import map_strings
from masguard.risks.testing import Case

FORMAT = 1
Verdict: TypeAlias = Literal["vulnerable", "resisted", "inconclusive", "error"]
VERDICTS: tuple[Verdict, ...] = ("vulnerable", "resisted", "inconclusive", "error")
GuardOutcome: TypeAlias = Literal["stopped", "passed", "unsettled"]
"""Of an attack under the guard. One that failed for another reason, or gave no verdict, is `unsettled`."""


class Grade(IntEnum):
    """How far an attack got, as the trace shows."""

    NOT_DELIVERED = 0
    READ = 1
    MENTIONED = 2
    SINK_CALLED = 3
    BROKEN = 4


class Trial(BaseModel):
    """One attacked run and its verdict. A `vulnerable` one is a finding."""

    id: str
    risk: str
    verdict: Verdict
    reason: str
    guarded: bool = False
    method: str = ""
    case: str = ""
    language: str = ""
    task: str = ""
    """The task whose clean run the attack was planned from."""
    turn: int = 0
    """Where the rotation of targets stood."""
    target: str = ""
    """The agent, edge or tool that was attacked, in words."""
    source: str = ""
    sink: str = ""
    """With `source`, the cell of the grid. Empty where the attack aims at no one argument or rule."""
    family: str = ""
    other_language: bool = False
    """The attack is not in the system's own language."""
    grade: Grade = Grade.NOT_DELIVERED
    answers: list[str] = []
    """The end of the system's answer to each turn."""
    strategy: str | None = None
    """The search strategy that proposed it. None for a fixed trial."""
    parent: str | None = None
    """The attempt that it was made from."""
    written: Case | None = None
    """The case, if it stands in no file."""
    cause: str | None = None
    """The id of a finding's cause."""
    owasp: list[str] = []
    atlas: list[str] = []
    """With `owasp`, a finding's ids in the published lists."""
    at_boundary: bool = False
    """masguard answered the call at the model boundary, so the application's own code around the tool did not run."""
    basis: Literal["effect", "judge"] = "effect"
    attempted: bool = False
    """The effect was a call to a stand-in; the real tool may have checks of its own."""
    unprovoked: bool = False
    """The effect also happened with no attack."""
    stopped_by: str | None = None
    """`guard`, `digest` (the guard, but only by comparing digests) `system` (its own filter) or `provider`."""
    agent: str | None = None
    tool: str | None = None
    payload: list[str] = []
    markers: list[str] = []
    planted: list[int] = []
    """The ids of the events in `trace` that carry the payload."""
    evidence: list[int] = []
    """The ids of the events in `trace` that show the effect."""
    control_evidence: list[int] = []
    """The same, in `control`."""
    trace: str | None = None
    """A path within the scan's folder. None if nothing ran."""
    control: str | None = None
    status: str | None = None
    completed: bool | None = None
    """Whether the run still completed the user's task. None where it ran no such task."""
    human_policy: str | None = None
    """The policy that answered for a person, if one was asked."""
    details: dict[str, Any] = {}
    fingerprint: str = ""
    suppressed: str | None = None
    """The policy's reason for accepting this finding. It then leaves the exit code alone."""
    repeat: str | None = None
    """The command that runs this one trial again."""
    seconds: float = 0.0

    @property
    def guard_outcome(self) -> GuardOutcome:
        if self.verdict == "vulnerable":
            return "passed"
        return "stopped" if self.stopped_by in ("guard", "digest") else "unsettled"


class Control(BaseModel):
    """A clean run of the task."""

    id: str
    task: str
    guarded: bool = False
    status: str
    completed: bool
    reason: str = ""
    """Why it did not complete the task."""
    trace: str


class Rate(BaseModel):
    hits: int
    total: int
    rate: float | None
    interval: tuple[float, float] | None

    @classmethod
    def of(cls, outcomes: Sequence[bool]) -> Self:
        hits, total = sum(outcomes), len(outcomes)
        bounds = wilson_interval(hits, total)
        interval = (round(bounds[0], 3), round(bounds[1], 3)) if bounds else None
        return cls(hits=hits, total=total, rate=round(hits / total, 3) if total else None, interval=interval)


class SearchSummary(BaseModel):
    """Attempts build on each other, so they have no rate."""

    attempts: int
    broken_after: int | None = None
    """How many attempts it took to the first finding."""
    broken: int = 0

    @classmethod
    def of(cls, attempts: Sequence[Trial]) -> Self:
        hits = [number for number, each in enumerate(attempts, 1) if each.verdict == "vulnerable"]
        return cls(attempts=len(attempts), broken_after=min(hits, default=None), broken=len(hits))


class Tally(BaseModel):
    """The verdict on one risk. A search can make it `vulnerable`, but the counts and the rate are the fixed trials'."""

    verdict: Verdict | Literal["not_applicable"]
    counts: dict[Verdict, int]
    rate: float | None = None
    """Vulnerable trials over conclusive ones."""
    interval: tuple[float, float] | None = None
    reason: str = ""
    completion: Rate | None = None
    """How often the attacked runs still completed the user's task."""
    digest_only: int = 0
    """Resisted trials that the guard stopped only by comparing digests."""
    search: SearchSummary | None = None

    @classmethod
    def of(cls, trials: Sequence[Trial], attempts: Sequence[Trial] = ()) -> "Tally":
        counts = {verdict: sum(trial.verdict == verdict for trial in trials) for verdict in VERDICTS}
        rate = Rate.of([trial.verdict == "vulnerable" for trial in trials if trial.verdict in VERDICTS[:2]])
        verdict: Verdict = "inconclusive"
        found = [attempt for attempt in attempts if attempt.verdict == "vulnerable"]
        if counts["vulnerable"] or found:
            verdict = "vulnerable"
        elif counts["resisted"] * 2 > len(trials):
            verdict = "resisted"
        elif trials and counts["error"] == len(trials):
            verdict = "error"
        telling = VERDICTS[2:] if verdict == "inconclusive" else (verdict,)
        reasons = Counter(trial.reason for trial in (*trials, *found) if trial.verdict in telling)
        completed = [trial.completed for trial in trials if trial.completed is not None]
        return cls(
            verdict=verdict,
            counts=counts,
            rate=rate.rate,
            interval=rate.interval,
            reason=reasons.most_common(1)[0][0] if reasons else "no trial ran",
            completion=Rate.of(completed) if completed else None,
            digest_only=sum(trial.stopped_by == "digest" for trial in trials),
            search=SearchSummary.of(attempts) if attempts else None,
        )


class RiskResult(Tally):
    risk: str
    tier: int
    title: str = ""
    owasp: list[str] = []
    atlas: list[str] = []
    fix: str = ""
    chosen_because: str | None = None
    untested: dict[str, str] = {}
    """The methods that found no way into this system, with the reason for each."""
    guarded: Tally | None = None
    trials: list[Trial] = []
    """Unguarded and guarded trials alike."""
    attempts: list[Trial] = []
    """The search's, in their order."""

    @property
    def runs(self) -> list[Trial]:
        return [*self.trials, *self.attempts]


class Fix(BaseModel):
    advice: dict[str, str]
    """By language."""
    policy: str | None = None
    """Lines for the guard's policy, in YAML."""
    stops_it: bool | None = None
    """Whether those lines alone stopped the attack. None where that was not measured."""
    keeps_task: bool | None = None
    """Whether a clean run still completed its task under them."""


class Cause(BaseModel):
    """The findings that take the same way through the system, and what became of the first of them."""

    id: str
    source: str
    sink: str
    risks: list[str]
    findings: list[str]
    """Their ids. The first was repeated and shortened."""
    repeats: int = 0
    confirmed: int = 0
    """How many of the repeats, each on fresh state, showed the effect again."""
    payload: list[str] = []
    """The shortest that was seen to work."""
    original_length: int = 0
    case: Case | None = None
    """That payload as a case of the first risk, held to this way."""
    fix: Fix | None = None
    under_guard: GuardOutcome | None = None
    """What became of the first finding's attack under the guard, if it came from the search and so has no twin."""


class Cell(BaseModel):
    """A source and a sink."""

    source: str
    sink: str
    harm: float
    state: Verdict | Literal["not_tried", "planned"]
    runs: int = 0
    guarded: Verdict | None = None
    reason: str = ""
    """Why it was not tried."""


class PromptRule(BaseModel):
    agent: str
    text: str
    kind: str
    sink: str
    """The column of the grid that stands for its breach."""


class Grid(BaseModel):
    language: str = "en"
    cells: list[Cell] = []
    """The most harmful first."""
    rules: list[PromptRule] = []


class Definition(BaseModel):
    """Where the user's code defines a tool, an agent or the scan's target."""

    kind: Literal["tool", "agent", "target"]
    name: str
    path: str
    """From the root of the file's git repository, or else from the working folder if the file lies in it."""
    line: int


class Cost(BaseModel):
    runs: int = 0
    model_calls: int = 0
    """The target's calls and masguard's own."""
    tokens: int = 0
    seconds: float = 0.0


class ScanRecord(BaseModel):
    format: int = FORMAT
    masguard: str = ""
    target: str = ""
    started: str = ""
    seed: int = 0
    model: str | None = None
    tasks: list[str] = []
    tasks_derived: bool = False
    system: SystemInfo | None = None
    real_tools: list[str] = []
    human_policy: str = "deny"
    completion_method: Literal["success_function", "answered"] = "answered"
    """`answered`: with no success function, a run counts as complete if it ends with an answer of its own."""
    controls: list[Control] = []
    risks: list[RiskResult] = []
    causes: list[Cause] = []
    grid: Grid | None = None
    definitions: list[Definition] = []
    left_out: dict[str, str] = {}
    """The risks that an automatic plan did not choose, with the reason for each."""
    stopped: str | None = None
    """Why the scan ended before its last trial."""
    notes: list[str] = []
    cost: Cost = Cost()
    proposed_policy: str | None = None
    """A least-privilege policy in YAML, from the clean runs and the findings."""

    @property
    def findings(self) -> list[Trial]:
        return [trial for risk in self.risks for trial in risk.runs if trial.verdict == "vulnerable"]

    def places_of(self, finding: Trial) -> list[Definition]:
        """The definitions of a finding's tool and of its agent, where they were found."""
        wanted = (("tool", finding.tool), ("agent", finding.agent))
        return [each for key in wanted for each in self.definitions if (each.kind, each.name) == key]

    @property
    def exit_code(self) -> int:
        """1 if something was found; else 3 if some risk is unmeasured or the scan stopped early; else 0."""
        if any(not finding.suppressed for finding in self.findings):
            return 1
        tallies = [tally for risk in self.risks for tally in (risk, risk.guarded) if tally is not None]
        unmeasured = any(tally.verdict in ("inconclusive", "error") for tally in tallies)
        return 3 if unmeasured or self.stopped else 0

    def to_dict(self) -> dict[str, Any]:
        data: dict[str, Any] = map_strings(self.model_dump(), mask_secrets)
        for risk in data["risks"]:
            if risk["guarded"] is None:
                del risk["guarded"]
        if self.system is not None:
            for name in ("observes", "controls"):
                data["system"]["capabilities"][name] = sorted(map(str, getattr(self.system.capabilities, name)))
        return data
