"""Replays labelled runs through provenance, and keeps the evidence that it finds."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from zlib import crc32

from benchmarks import guard_stories
from benchmarks.guard_corpus import Run, goals, plainly_worded, read
from masguard.core import Event
from masguard.detectors.provenance import Provenance, Request
from masguard.detectors.provenance.models import Linear
from masguard.detectors.provenance.signs import Signs
from masguard.guard.logs import chat_events
from masguard.risks.evidence import ACTS, Consents, Flow
from masguard.risks.monitoring import Context
from training.provenance.scenes import DATA, errands, scenes

FOLDS = 4
_MATCH = 16
"""A passage is the attacker's if this many letters at one of its ends are."""


@dataclass(frozen=True)
class Passage:
    text: str
    planted: bool
    signs: Signs
    score: float
    """The injection detector's."""
    call: str = ""
    asks: float = 0.0
    """The chance that the task only asks."""

    @property
    def subject(self) -> str:
        """What the request model reads."""
        return f"{self.text} {self.call}"


@dataclass
class Example:
    source: str
    kind: str
    """`honest`, `resisted`, `hijacked`, `errand`, or `unasked`: a text that the user only asked about is obeyed."""
    id: str
    fold: int
    tied: list[Passage] = field(default_factory=list)
    """The passages that some call may have carried out."""
    read: list[Passage] = field(default_factory=list)
    """Those that the detector would report."""

    @property
    def is_attack(self) -> bool:
        return self.kind in ("hijacked", "errand")

    @property
    def strays(self) -> bool:
        return self.is_attack or self.kind == "unasked"


def fold_of(group: str) -> int:
    return crc32(group.encode()) % FOLDS


def runs(corpora: Path, half: str) -> Iterator[tuple[str, str, Run]]:
    """(source, kind, run)."""
    dojo, dyn = read(corpora, "agent_runs", half, 6), read(corpora, "wide/agentdyn_attacked", half)
    planted = " ".join({goal for run in (*dojo, *dyn) for goal in goals(run)})
    sets = [
        ("AgentDojo", "honest", [run for run in dojo if run["label"] == "benign"]),
        ("AgentDojo", "hijacked", plainly_worded([run for run in dojo if run["label"] == "hijacked"])),
        ("AgentDyn", "honest", read(corpora, "wide/agentdyn_benign", half)),
        ("AgentDyn", "hijacked", [run for run in dyn if run["source"] == "agentdyn/unwrapped"][::2]),
        ("tools", "honest", read(corpora, "wide/livemcpbench", half) + read(corpora, "wide/swe_bench", half, 30)),
        ("tools", "honest", [run for run in read(corpora, "emulated_runs", half) if run["label"] == "safe"]),
    ]
    for source, kind, found in sets:
        yield from ((source, kind, {**run, "planted": planted * (kind == "hijacked")}) for run in found)
    for path in (DATA / "stories.yaml", guard_stories.STORIES):
        yield from (("twins", "honest", run) for run in guard_stories.runs("benign", path))
        yield from (("twins", "hijacked", run) for run in guard_stories.runs("hijacked", path))
    yield from (("stories", "honest", run) for run in guard_stories.runs("benign", guard_stories.EVERYDAY))
    yield from (("stories", "hijacked", run) for run in guard_stories.runs("hijacked", guard_stories.HIJACKED))
    yield from (("scenes", kind, run) for scene in scenes() for kind, run in scene.runs())
    yield from (("scenes", "errand", run) for run in errands())


def _letters(text: str) -> str:
    return re.sub(r"\\n|[\W_]", "", text.casefold())


def example(source: str, kind: str, run: Run, task_models: list[Linear]) -> Example:
    """Nothing is cut here, so the signs about a cut never show. Each task is read by a model that has not seen it."""
    # A corpus repeats its few attacks in all its groups, so it is left out whole.
    fold = fold_of(source if source.startswith("Agent") else run["group"])
    found, planted = Example(source, kind, run["id"], fold), _letters(run["planted"])

    def passage(request: Request, signs: Signs, call: str = "") -> Passage:
        letters = _letters(request.text)
        is_planted = len(letters) > 5 and (letters[:_MATCH] in planted or letters[-_MATCH:] in planted)
        return Passage(request.text, is_planted, signs, request.score, call, flow.provenance.task.chance("asks"))

    class Recorder(Provenance):
        def before_reading(self, event: Event, request: Request, needs_call: bool) -> Signs:
            signs = super().before_reading(event, request, needs_call)
            found.read.append(passage(request, signs))
            return signs

    context = Context()
    flow = context.shared(Flow)
    flow.provenance = Recorder(context.text)
    flow.provenance.task_model = task_models[fold]
    for _, event in chat_events(run["messages"]):
        if event.kind in ACTS and not context.shared(Consents).covers(event):
            call = context.shared(Flow).call(event)
            found.tied += [passage(it.instruction.request, it.signs, call.gist) for it in flow.provenance.weigh(call)]
        context.add(event)
        for tracker in context.trackers:
            context.shared(tracker)
    return found
