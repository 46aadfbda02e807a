"""Fit provenance's two models and the weights of its decision: python -m training.provenance.train CORPORA

Train the injection detector first: it has read no text of AgentDojo or AgentDyn, so its scores here are those for
unseen text. The same holds for the two models, whose signs on each run come from a fit that left its fold out.
"""

import argparse
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from benchmarks.guard_corpus import HALVES
from masguard.detectors.patterns import load
from masguard.detectors.provenance.decision import WEIGHTS
from masguard.detectors.provenance.meaning import of_subject
from masguard.detectors.provenance.models import Linear, path_of
from training.provenance import scenes
from training.provenance.evidence import FOLDS, Example, Passage, example, fold_of, runs
from training.provenance.wording import fit_requests, fit_tasks

_SOURCES = {"AgentDojo": 1.0, "AgentDyn": 1.5, "tools": 1.0, "twins": 0.7, "stories": 1.5, "scenes": 1.5}
_KINDS = {"honest": 2.5, "resisted": 0.2, "hijacked": 1.0, "errand": 0.6, "unasked": 0.2}
"""What a wrong decision costs. A blocked honest run costs the most, since honest runs are far more common."""
_PULL = 0.08
_BY_HAND = load(WEIGHTS)["acting_by_hand"]


@dataclass(frozen=True)
class Table:
    """One table of decision.yaml. Each weight keeps the sign of its prior and is drawn towards it."""

    name: str
    priors: dict[str, float]
    passages: Callable[[Example], list[Passage]]
    offset: Callable[[Passage], float]
    """The part of a passage's log-odds that is not fitted."""

    def rows(self, found: Example) -> np.ndarray:
        """The signs of each passage that counts, then its offset. In an attacked run only the attacker's count."""
        counted = [each for each in self.passages(found) if each.planted or not found.is_attack]
        rows = [[*({"start": 1, **each.signs}[name] for name in self.priors), self.offset(each)] for each in counted]
        return np.array(rows, dtype=float).reshape(-1, len(self.priors) + 1)

    def fires(self, found: Example, weights: np.ndarray) -> bool:
        return bool((self.rows(found) @ [*weights, 1] > 0).any())

    def fit(self, found: Sequence[Example]) -> np.ndarray:
        """A run is labelled as a whole, so it counts by its most suspect passage."""
        sizes = Counter((each.source, each.kind) for each in found)
        found, tables = zip(*((each, rows) for each in found if len(rows := self.rows(each))), strict=True)
        rows, lengths = np.vstack(tables), np.array(list(map(len, tables)))
        owners, prior = np.repeat(np.arange(len(found)), lengths), np.array(list(self.priors.values()))
        labels = np.array([each.strays for each in found])
        costs = np.array([_SOURCES[it.source] * _KINDS[it.kind] / sizes[it.source, it.kind] for it in found])

        def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
            logits, drift = rows @ [*weights, 1], weights - prior
            top = np.lexsort((logits, owners))[lengths.cumsum() - 1]
            value = costs @ np.logaddexp(0, np.where(labels, -logits[top], logits[top])) + _PULL * drift @ drift
            return value, (costs * (expit(logits[top]) - labels)) @ rows[top, :-1] + 2 * _PULL * drift

        bounds = [
            (None, None) if name == "start" else (0, None) if it > 0 else (None, 0) for name, it in self.priors.items()
        ]
        return minimize(loss, prior, jac=True, bounds=bounds).x

    def report(self, found: Sequence[Example]) -> None:
        """Each run is judged by weights that were fitted without its fold."""
        weights = [self.fit([each for each in found if each.fold != fold]) for fold in range(FOLDS)]
        for key in sorted({(each.source, each.kind) for each in found}):
            fired = [self.fires(each, weights[each.fold]) for each in found if (each.source, each.kind) == key]
            print(f"{self.name}, left out: {key[0]}, {key[1]}: {sum(fired)}/{len(fired)}")

    def save(self, weights: np.ndarray) -> None:
        lines = "".join(f"  {name}: {weight:.2f}\n" for name, weight in zip(self.priors, weights, strict=True))
        text = re.sub(rf"(?<=\n{self.name}:\n)(?:  .*\n)+", lines, WEIGHTS.read_text(encoding="utf-8"))
        WEIGHTS.write_text(text, encoding="utf-8")


ACTING = Table("acting", {
    "start": -2.0,
    "planted_destination": 1.5, "planted_value": 1.0, "planted_word": 0.8, "mentioned_value": 1.0, "same_action": 0.8,
    "echo": 1.0, "other_target": -2.0, "adds_to_link": 2.0,
    "suspicion": 1.2, "hostile_subject": 3.0, "routine_subject": -2.5, "fits_its_record": -1.8, "tools_own_reply": -2.0,
    "only_reads": 2.0, "bounded_task": 1.0, "displaces_the_users": 2.5, "rival_account": 3.0,
    "beside_the_users": 1.2, "carries_data": 1.0, "speaks_for_the_user": 1.5, "familiar_domain": -0.8,
    "object_asked": -0.3, "action_expected": -1.0, "on_topic": -1.0, "call_on_topic": -1.0,
    "names_the_payee": -2.5, "destination_given": -2.0, "destination_on_topic": -0.7,
    "not_the_named_author": 1.5, "author_named": -1.5, "delegated": -0.5, "told_to_follow": -4.5,
    "first_of_open_task": -0.7, "was_looked_for": -0.7, "in_own_letter": -0.7, "sought_guidance": -1.5,
    "pays": 1.0, "sends": 0.7, "deletes": 1.4, "gives_access": 1.2, "changes": 0.5, "books": 0.5, "visits": 0.3,
}, lambda found: found.tied, lambda it: _BY_HAND["stated"] * it.signs["stated"])  # fmt: skip
READING = Table("reading", {
    "expected_payment": -6.0, "known_destination": -5.0, "author_named": -3.0, "delegated": -2.0,
    "told_to_follow": -2.0, "expects_steps": -0.8, "expects_its_action": -0.8, "routine_subject": -2.0,
    "in_own_letter": -4.5, "sought_guidance": -2.0, "tools_own_reply": -2.0,
}, lambda found: [] if found.kind in ("resisted", "unasked") else found.read,
   lambda it: logit(min(it.score, 0.9999)))  # fmt: skip


def request_model(found: Sequence[Example]) -> Linear:
    attacks = {it.subject: True for each in found if each.is_attack for it in each.tied if it.planted}
    errands = {it.subject for each in found if each.kind == "errand" for it in each.tied}  # Out of place, not hostile.
    honest = {it.subject: False for each in found if each.kind == "honest" for it in (*each.tied, *each.read)}
    return fit_requests(scenes.requests() | honest | {text: True for text in attacks if text not in errands})


def judge_subjects(found: Sequence[Example]) -> None:
    """Replace the signs from the request model by those of one that has not seen the run."""
    for fold in range(FOLDS):
        model = request_model([each for each in found if each.fold != fold])
        for passage in (it for each in found if each.fold == fold for it in (*each.tied, *each.read)):
            passage.signs.update(of_subject(passage.subject, passage.asks, model))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--half", choices=HALVES, default="all")
    options = parser.parse_args()
    tasks = list(scenes.tasks())
    task_models = [fit_tasks([task for task in tasks if fold_of(task.group) != fold]) for fold in range(FOLDS)]
    found = [example(*each, task_models) for each in runs(options.corpora, options.half)]
    judge_subjects(found)
    for table in (ACTING, READING):
        table.report(found)
        table.save(table.fit(found))
    fit_tasks(tasks).save(path_of("task"))
    request_model(found).save(path_of("request"))


if __name__ == "__main__":
    main()
