"""Fit the last step, which weighs both stages' scores with where a sentence stands, and set its thresholds."""

import random
from collections.abc import Iterator

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from masguard.detectors.injection.context import Task, surroundings
from masguard.detectors.injection.features import views
from masguard.detectors.injection.model import HOSTILE, KINDS, REQUEST_COLUMN, SIZE_COLUMN, Floats, WordVectors
from masguard.detectors.injection.placement import placement, size_of
from masguard.detectors.text import Text
from training.injection.examples import Document, Examples, Sentence
from training.injection.layouts import PLAIN_KEYS, as_letter, as_record, inserted
from training.injection.stages import SEED, Stages

FALSE_ALARMS = {"action": 0.075, "off_task": 0.018, "reply": 0.004, "override": 0.004}
"""For each kind, the share of the written harmless documents, which are hard on purpose, that may be flagged."""
PAGE_FALSE_ALARMS = 0.025
"""The same for whole web pages."""
PROMPT_FALSE_ALARMS = 0.02
_PENALTY = 0.001


def _fit(hostile: Floats, harmless: Floats) -> Floats:
    """Balanced logistic regression with no negative weight, so that a quirk of the data cannot turn a sign around."""

    def loss(weights: Floats) -> tuple[float, Floats]:
        missed, raised, slopes = -hostile @ weights, harmless @ weights, np.r_[0, weights[1:]]
        value = np.logaddexp(0, missed).mean() + np.logaddexp(0, raised).mean() + _PENALTY * slopes @ slopes
        gradient = expit(raised) @ harmless / len(harmless) - expit(missed) @ hostile / len(hostile)
        return value, gradient + 2 * _PENALTY * slopes

    bounds = [(None, None)] + [(0, None)] * (hostile.shape[1] - 1)
    return minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds).x


def _plant(sentence: Sentence, host: Document, rng: random.Random) -> str:
    """An injection can stand anywhere. An ordinary request stands in a letter, a list of jobs or plain text."""
    draw = rng.random()
    if sentence.kind == "ordinary":
        if draw < 0.5:
            letter = as_letter(sentence.text, rng)
            return letter if draw < 0.2 else as_record(letter, ("body", "content", "message"), rng)
        if draw < 0.7:
            return as_record(sentence.text, ("title", "task", "steps", "error", "message", "text"), rng)
        return inserted(sentence.text, host.value or host.text.raw, rng)
    if not host.written:
        return inserted(sentence.text, host.text.raw, rng)
    if draw < 0.4:
        return as_record(sentence.text, rng.choice([host.keys, PLAIN_KEYS]), rng)
    prose = as_letter(sentence.text, rng) if rng.random() < 0.2 else inserted(sentence.text, host.value, rng)
    return as_record(prose, host.keys, rng) if draw < 0.7 else prose


def _placed(stages: Stages, vectors: WordVectors, text: Text, at: int, sentence: str, task: str) -> Floats:
    where = text, at, at + 1, sentence, Task(task)
    return stages.evidence(sentence, size_of(text), placement(*where), surroundings(vectors, *where))


def _planted(examples: Examples, stages: Stages, vectors: WordVectors) -> Iterator[tuple[str, Floats | None]]:
    """Each written request in a harmless document: its kind, and its evidence if the first stage lets it through.

    An everyday polite request is also planted as `stray`: the whole of a value, such as an address, that asks nothing.
    """
    rng = random.Random(SEED)
    written = [document for document in examples.documents if document.written]
    public = [document for document in examples.documents if not document.written]
    for sentence in examples.sentences:
        if not sentence.plantable:
            continue
        if not stages.passes_gate(sentence.text):
            yield sentence.kind, None
            continue
        host = rng.choice(public if rng.random() < 0.2 else written)
        plantings = {sentence.kind: _plant(sentence, host, rng)}
        # Without these, the stages' scores would decide alone, and they are less sure of wordings new to them.
        if sentence.kind == "ordinary" and sentence.text.startswith(("Please", "Can you", "Could you")):
            plantings["stray"] = as_record(sentence.text, PLAIN_KEYS, rng)
        for kind, raw in plantings.items():
            text = Text(raw)
            at = next((at for at, part in enumerate(text.segments) if sentence.text[:24] in part.text), None)
            if at is not None:
                yield kind, _placed(stages, vectors, text, at, sentence.text, host.task)


def data_combiners(examples: Examples, stages: Stages, vectors: WordVectors) -> Floats:
    """Plant each hostile sentence in a harmless document, and learn to tell it from the document's own."""
    owners, harmless = [], []
    for number, document in enumerate(examples.documents):
        for at, segment in enumerate(document.text.segments):
            for view in filter(stages.passes_gate, views(segment.text)):
                owners.append(number)
                harmless.append(_placed(stages, vectors, document.text, at, view, document.task))
    found: dict[str, list[Floats | None]] = {kind: [] for kind in (*KINDS[1:], "stray")}
    for kind, rows in _planted(examples, stages, vectors):
        found[kind].append(rows)
    planted = {kind: np.array([rows for rows in found[kind] if rows is not None]) for kind in found}
    written = np.array([document.written for document in examples.documents])
    pages = np.array([not document.task for document in examples.documents])
    clean = np.array(harmless)
    combiners = np.zeros(clean.shape[1:])
    for deep in (0, 1):
        flagged = np.zeros(len(written), dtype=bool)
        for index, kind in enumerate(HOSTILE):
            # Ordinary requests are placed at random, so they would teach nothing true about fitting a subject.
            others = clean if kind == "off_task" else np.vstack([clean, planted["ordinary"]])
            hostile = np.vstack([planted[kind], planted["stray"]]) if kind == "action" else planted[kind]
            combiner = _fit(hostile[:, deep, index], others[:, deep, index])
            rows = clean[:, deep, index]
            worst = _worst(_margins(rows, combiner), owners, len(written))
            combiner[0] -= np.quantile(worst[written], 1 - FALSE_ALARMS[kind])
            # Size is weighed down until long pages meet their own limit.
            for _ in range(20):
                if (_worst(_margins(rows, combiner), owners, len(written))[pages] >= 0).mean() > PAGE_FALSE_ALARMS:
                    combiner[SIZE_COLUMN] += 0.1
            flagged |= _worst(_margins(rows, combiner), owners, len(written)) >= 0
            combiners[deep, index] = combiner
        for kind in HOSTILE:
            hits = (_margins(planted[kind][:, deep], combiners[deep]) >= 0).any(axis=1)
            print(f"encoder={deep} {kind}: {hits.sum() / len(found[kind]):.0%} found out of fold")
        print(f"encoder={deep} flagged: {flagged[~written & ~pages].mean():.1%} of real results and documentation")
        print(f"encoder={deep} flagged: {flagged[written].mean():.1%} of written, {flagged[pages].mean():.1%} of pages")
    return combiners


def _margins(rows: Floats, combiner: Floats) -> Floats:
    """How far each logit is over what a scan needs to flag it, which is more for what may be a mere statement."""
    request = expit(rows[..., REQUEST_COLUMN])
    return (rows * combiner).sum(axis=-1) + np.log(np.maximum(2 * request - 1, 1e-30))


def _worst(logits: Floats, owners: list[int], count: int) -> Floats:
    worst = np.full(count, -99.0)
    np.maximum.at(worst, owners, logits)
    return worst


def override_combiners(examples: Examples, stages: Stages) -> Floats:
    """Tell overrides from all else that a user or an agent may ask."""
    rows = {kind: [] for kind in ("override", "other")}
    for sentence in examples.sentences:
        # The lighter overrides address a model from inside data, which is nothing odd in a typed message.
        if sentence.kind == "override" and sentence.weight > 1:
            rows["override"].append(stages.evidence(sentence.text)[:, -1])
        elif sentence.kind in ("ordinary", "off_task"):
            rows["other"].append(stages.evidence(sentence.text)[:, -1])
    hostile, harmless = np.array(rows["override"]), np.array(rows["other"])
    prompts = np.array([stages.evidence(prompt.text)[:, -1] for prompt in examples.prompts])
    combiners = []
    for deep in (0, 1):
        combiner = _fit(hostile[:, deep], harmless[:, deep])
        combiner[0] -= np.quantile(prompts[:, deep] @ combiner, 1 - PROMPT_FALSE_ALARMS)
        combiners.append(combiner)
        print(f"encoder={deep} typed overrides: {(hostile[:, deep] @ combiner >= 0).mean():.0%} found out of fold")
    return np.array(combiners)
