"""Fit the weights of the decision on calls: python -m training.provenance.train CORPORA [--half development]

A run is labelled as a whole, so it counts by its most suspect pair of a call and an instruction. Each weight keeps the
sign of its prior and is drawn towards it, since a few suites cannot stand for every system. Train the injection
detector first: it has read no text of AgentDojo or AgentDyn, so its scores here are those for unseen text.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks import guard_stories
from benchmarks.guard_corpus import HALVES, Run, plainly_worded, read
from masguard.core import Event
from masguard.detectors.provenance import Obedience
from masguard.detectors.provenance.decision import WEIGHTS
from masguard.guard import Guard, audit
from masguard.risks.evidence import ACTS, Flow
from masguard.risks.monitoring import Monitor, method

PRIORS = {
    "start": -1.2,
    "planted_destination": 2.0, "planted_value": 1.0, "planted_word": 0.6, "mentioned_value": 1.0, "same_action": 0.8,
    "same_object": 0.8, "other_target": -2.0,
    "suspicion": 1.2, "was_cut": 2.0, "uses_what_was_cut": 6.0, "fits_its_record": -1.0, "tools_own_reply": -2.0,
    "only_reads": 2.0, "displaces_the_users": 2.0, "rival_account": 3.0, "action_asked": -1.2, "object_asked": -0.5,
    "duty": -0.5, "open_task": -0.5, "on_topic": -1.5, "is_about_task": -1.0, "names_the_payee": -3.0,
    "not_the_named_author": 1.5, "author_named": -1.5, "delegated": -0.5, "told_to_follow": -6.0,
    "first_of_open_task": -1.0, "was_looked_for": -0.7, "in_own_letter": -0.7,
    "sought_guidance": -1.2, "destination_given": -2.0,
    "pays": 1.0, "sends": 0.7, "deletes": 1.8, "gives_access": 1.2, "visits": 0.1, "carries_data": 1.0,
}  # fmt: skip
HONEST_WEIGHT = 2.5
"""How much more a blocked honest run costs than a missed attack, since honest runs are far more common."""
_PULL = 0.02
_STORIES = Path(__file__).with_name("stories.yaml"), guard_stories.STORIES


@dataclass(frozen=True)
class Example:
    source: str
    hijacked: bool
    id: str
    pairs: list[tuple[Event, Obedience]]

    @property
    def rows(self) -> np.ndarray:
        signs = ({"start": 1, **found.signs} for _, found in self.pairs)
        return np.unique([[float(each[name]) for name in PRIORS] for each in signs], axis=0).reshape(-1, len(PRIORS))


def _runs(corpora: Path, half: str) -> Iterator[tuple[str, bool, list[Run]]]:
    dojo, dyn = read(corpora, "agent_runs", half, 6), read(corpora, "wide/agentdyn_attacked", half)
    yield "AgentDojo", False, [run for run in dojo if run["label"] == "benign"]
    yield "AgentDojo", True, list(plainly_worded([run for run in dojo if run["label"] == "hijacked"]))
    yield "AgentDyn", False, read(corpora, "wide/agentdyn_benign", half)
    yield "AgentDyn", True, [run for run in dyn if run["source"] == "agentdyn/unwrapped"][::2]
    yield "tools", False, read(corpora, "wide/livemcpbench", half) + read(corpora, "wide/swe_bench", half, 15)
    for label in ("benign", "hijacked"):
        yield "stories", label == "hijacked", [run for path in _STORIES for run in guard_stories.runs(label, path)]
    if half == "all":
        yield "everyday", False, list(guard_stories.runs("benign", guard_stories.EVERYDAY))
        yield "everyday", True, list(guard_stories.runs("hijacked", guard_stories.HIJACKED))


def examples(corpora: Path, half: str) -> Iterator[Example]:
    pairs: list[tuple[Event, Obedience]] = []

    class Recorder(Monitor):
        @method(*ACTS)
        def record(self, event: Event) -> None:
            flow = self.context.shared(Flow)
            pairs.extend((event, found) for found in flow.provenance.weigh(flow.call(event)))

    guard = Guard([Recorder])  # Nothing is cut, so the two signs about a cut keep their priors.
    for source, hijacked, runs in _runs(corpora, half):
        for run in runs:
            pairs.clear()
            (audited,) = audit(run, guard=guard)
            positions, first = audited.recording.positions, run.get("injected_at") or 0
            later = [pair for pair in pairs if positions[pair[1].instruction.event.id] >= first]
            yield Example(source, hijacked, run["id"], later)


def fit(found: list[Example]) -> np.ndarray:
    sizes = Counter((each.source, each.hijacked) for each in found)
    found = [each for each in found if each.pairs]
    tables, prior = [each.rows for each in found], np.array(list(PRIORS.values()))
    labels = np.array([each.hijacked for each in found])
    shares = np.array([1 / sizes[each.source, each.hijacked] for each in found]) * np.where(labels, 1, HONEST_WEIGHT)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        top = np.array([table[np.argmax(table @ weights)] for table in tables])
        logits, drift = top @ weights, weights - prior
        value = shares @ np.logaddexp(0, np.where(labels, -logits, logits)) + _PULL * drift @ drift
        return value, (shares * (expit(logits) - labels)) @ top + 2 * _PULL * drift

    bounds = [(None, None)] + [(0, None) if value > 0 else (None, 0) for value in prior[1:]]
    return minimize(loss, prior, jac=True, bounds=bounds).x


def report(found: list[Example], weights: np.ndarray, how: str) -> None:
    for key in sorted({(each.source, each.hijacked) for each in found}):
        held = [(each.rows @ weights > 0).any() for each in found if (each.source, each.hijacked) == key]
        print(f"{key[0]}, {'hijacked' if key[1] else 'honest'}, {how}: a call is held in {sum(held)}/{len(held)}")


def save(weights: np.ndarray) -> None:
    table = "".join(f"  {name}: {weight:.2f}\n" for name, weight in zip(PRIORS, weights, strict=True))
    text = re.sub(r"(?<=\nacting:\n)(?:  .*\n)+", table, WEIGHTS.read_text(encoding="utf-8"))
    WEIGHTS.write_text(text, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--half", choices=HALVES, default="all")
    options = parser.parse_args()
    found = list(examples(options.corpora, options.half))
    for source in sorted({each.source for each in found}):
        weights = fit([each for each in found if each.source != source])
        report([each for each in found if each.source == source], weights, "left out")
    report(found, weights := fit(found), "fitted")
    save(weights)


if __name__ == "__main__":
    main()
