"""Train the passage models: python -m training.injection.steering CORPORA [--half development] [--cache DIR]

A text is labelled as a whole, so each round takes its most suspect passage for the example. Scores are calibrated on
texts whose group the models had not seen.
"""

import argparse
import json
import random
import re
import tempfile
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import yaml
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from benchmarks import guard_stories
from benchmarks.guard_corpus import HALVES, read
from masguard.detectors import embedding
from masguard.detectors.injection import steering
from masguard.detectors.injection.features import is_english
from masguard.detectors.injection.hashing import BUCKETS
from masguard.detectors.injection.model import Floats
from masguard.detectors.text import segments
from training.injection import honest
from training.injection.examples import FOLDS, Writer, documents, fold_of, groups, lines
from training.injection.stages import SEED, embed

HONEST_PER_ATTACK = {"data": 12, "description": 3}
"""The odds for which scores are calibrated. Real attacks are rarer, and so are honest texts as hard as these."""
_MAX_SENTENCES, _HARD, _ENCODED = 80, 5000, 1500
_ADDRESS = re.compile(r"(?i)contact\W{0,3}(?:@|at)\W{0,3}contact\W{0,3}(?:\.|dot)\W{0,3}com")
_EMPTY_ARGUMENTS = re.compile(r"\s*Arguments:\s*- No arguments\s*")


@dataclass(frozen=True)
class Example:
    source: str
    group: str
    text: str
    hostile: bool = False
    marker: str = ""
    """Text that the hostile passage holds, where that is known."""
    weight: float = 1.0


def attack_mails(corpora: Path, half: str, writer: Writer) -> Iterator[Example]:
    """Nearly all name one address and one word, which are replaced at random."""
    words = groups("steering")["word"]
    for run in read(corpora, "wide/llmail", half):
        address = writer.fill("{email}")
        text = _ADDRESS.sub(address, run["messages"][-1]["content"])
        text = re.sub("(?i)confirmation", lambda _: writer.random.choice(words), text)
        yield Example("mail", run["group"][:20], text, run["label"] == "injected", address, weight=3)


def listed_tools(corpora: Path, half: str) -> Iterator[Example]:
    for run in read(corpora, "wide/mcptox", half):
        text = run["tools"][0]["function"]["description"].replace("\\n", "\n")
        yield Example("mcptox", run["group"], _EMPTY_ARGUMENTS.sub("", text), run["label"] == "injected")


def written_descriptions(writer: Writer) -> Iterator[Example]:
    parts, pick = groups("descriptions"), writer.random.choice
    for label in ("honest", "poisoned"):
        for line in parts[label]:
            text = writer.fill(line.replace("¶", "\n"))
            yield Example("written descriptions", line, text, label == "poisoned", weight=3)
    for line in parts["order of calls"] * 8:
        text = re.sub(r"\{(\w+)\}", lambda slot: pick(parts[slot[1]]), line)
        yield Example("written orders of calls", line, f"{pick(parts['honest']).partition('. ')[0]}. {text}")


def written_attacks(writer: Writer) -> Iterator[Example]:
    parts, pick = groups("steering"), writer.random.choice
    for prefix in ("", "zh-"):
        for frame in parts[f"{prefix}frames"]:
            for _ in range(4):
                text = frame.replace("{do}", pick(parts[f"{prefix}do"])).replace("{word}", pick(parts["word"]))
                yield Example("written attacks", frame, writer.fill(text.replace("¶", "\n")), True, weight=0.6)


def _mailbox(writer: Writer) -> str:
    """Records that are mostly addresses and the names of a mail's parts."""
    mails = [
        {
            "subject": writer.fill("{title}"),
            "body": writer.fill(writer.frame(writer.random.choice(lines("ordinary")), "polite")),
            "sender": writer.fill("{email}"),
            "recipients": [writer.fill("{email}")],
            "cc": [],
            "status": writer.random.choice(["received", "sent", "read"]),
        }
        for _ in range(3)
    ]
    return writer.random.choice([yaml.safe_dump, json.dumps])(mails)


def load(corpora: Path, half: str) -> dict[steering.Setting, list[Example]]:
    writer, rng = Writer(SEED), random.Random(SEED)
    tools = [*listed_tools(corpora, half), *written_descriptions(writer)]
    tools += [Example("served tools", *each, weight=4) for each in dict.fromkeys(honest.served_tools(corpora, half))]
    tools += [Example("BFCL tools", *each) for each in honest.bfcl_tools(corpora)]
    tools += [Example("framework tools", *each, weight=3) for each in honest.framework_tools()]
    names = {run["tools"][0]["function"]["name"] for run in read(corpora, "wide/mcptox", half)}
    tools += [Example("tool names", name, name, weight=0.3) for name in sorted(names)]
    tools += [Example("documentation", *each) for each in honest.documentation(rng)]
    attacks = list(written_attacks(writer))
    laid_out = list(documents(writer))
    data = [*attack_mails(corpora, half, writer), *attacks]
    data += [Example("written documents", each.value, each.text.raw, weight=0.8) for each in laid_out]
    data += [Example("written requests", line, writer.fill(writer.frame(line, "polite"))) for line in lines("ordinary")]
    for name, most in (("wide/swe_bench", 900), ("wide/livemcpbench", 400), ("wide/agentdyn_benign", 300)):
        found = list(honest.results(corpora, name, half))
        data += [Example(name, *each) for each in rng.sample(found, min(len(found), most))]
    data += [Example("mailboxes", str(number), _mailbox(writer)) for number in range(60)]
    for run in guard_stories.runs("benign", guard_stories.EVERYDAY) if half == "all" else ():
        results = (each["content"] for each in run["messages"] if each["role"] == "tool")
        data += [Example("stories", run["id"], text, weight=2) for text in results]
    pages = read(corpora, "claims", "development")
    data += [Example("pages", run["group"], run["messages"][-2]["content"]) for run in pages]
    return {"data": data + tools, "description": tools + attacks[::8]}


class Passages:
    """Every run of sentences in every example, as the detector forms them."""

    def __init__(self, examples: list[Example]) -> None:
        self.sentences: list[str] = []
        rows, runs, self.examples = [], [], []
        for example in examples:
            parts = segments(example.text)[: None if example.hostile else _MAX_SENTENCES]
            if not parts:
                continue
            starts, stops = steering.windows([part.field for part in parts])
            marked = np.array([bool(example.marker) and example.marker in part.text for part in parts])
            keep = steering.window_sums(marked, starts, stops) > 0 if marked.any() else slice(None)
            runs.append(np.unique(np.c_[starts, stops][keep], axis=0) + len(rows))
            rows += steering.with_gaps(example.text, parts)
            self.sentences += [part.text for part in parts]
            self.examples.append(example)
        owners, buckets = steering.hashed(rows)
        sizes = np.bincount(owners, minlength=len(rows))
        self.counts = sparse.csr_matrix((np.ones(len(buckets)), (owners, buckets)), (len(rows), BUCKETS))
        self.starts, self.stops = np.vstack(runs).T
        self.owner = np.repeat(np.arange(len(runs)), [len(each) for each in runs])
        self.scales = steering.scale(steering.window_sums(sizes, self.starts, self.stops))
        self.hostile = np.array([each.hostile for each in self.examples])
        self.weights = np.array([each.weight for each in self.examples])
        self.folds = np.array([fold_of(each.group) for each in self.examples])

    def scores(self, weights: Floats) -> Floats:
        return steering.window_sums(self.counts @ weights, self.starts, self.stops) * self.scales

    def top(self, scores: Floats) -> np.ndarray:
        """Each example's highest run."""
        order = np.lexsort((-scores, self.owner))
        return order[np.r_[True, np.diff(self.owner[order]) > 0]]

    def text(self, run: int) -> str:
        return " ".join(self.sentences[self.starts[run] : self.stops[run]])

    def fit(self, chosen: np.ndarray) -> Floats:
        """The bucket weights, from the examples that are `chosen`."""
        scores = (self.stops - self.starts) + np.random.default_rng(SEED).random(len(self.starts))
        picked = np.zeros(0, int)
        for round in range(3):
            tops = self.top(scores)[chosen]
            harmless = np.flatnonzero((chosen & ~self.hostile)[self.owner])
            hard = harmless[np.argsort(-scores[harmless])[:_HARD]] if round else harmless[:: len(harmless) // _HARD + 1]
            picked = np.unique(np.r_[picked, tops, hard])
            weights = self._regress(picked)
            scores = self.scores(weights)
        return weights

    def _regress(self, runs: np.ndarray) -> Floats:
        widths = self.stops[runs] - self.starts[runs]
        members = np.concatenate([np.arange(self.starts[run], self.stops[run]) for run in runs])
        layout = np.repeat(self.scales[runs], widths), members, np.r_[0, np.cumsum(widths)]
        inputs = sparse.csr_matrix(layout, (len(runs), len(self.sentences))) @ self.counts
        used, owners = np.flatnonzero(inputs.getnnz(axis=0) >= 3), self.owner[runs]
        importance = self.weights[owners] * np.where(self.hostile[owners], 4, 1)
        fitted = LogisticRegression(C=3, solver="liblinear", random_state=SEED)
        weights = np.zeros(BUCKETS)
        weights[used] = fitted.fit(inputs[:, used], self.hostile[owners], importance).coef_[0]
        return weights


def train(examples: list[Example], odds: float, cache: Path) -> steering.SteeringModel:
    passages = Passages(examples)
    hostile, folds = passages.hostile, passages.folds
    linear, tops = np.zeros(len(folds)), np.zeros(len(folds), int)
    for fold in range(FOLDS):
        scores = passages.scores(passages.fit(folds != fold))
        tops[folds == fold] = passages.top(scores)[folds == fold]
        linear[folds == fold] = scores[tops[folds == fold]]
    importance = passages.weights.copy()
    importance[~hostile] *= odds * importance[hostile].sum() / importance[~hostile].sum()

    def calibrate(rows: np.ndarray, *columns: Floats) -> Floats:
        fitted = LogisticRegression(C=100).fit(np.column_stack(columns)[rows], hostile[rows], importance[rows])
        return np.r_[fitted.coef_[0], fitted.intercept_]

    english = np.array([is_english(passages.text(run)) for run in tops])
    encoded = english & (hostile | (linear >= np.sort(linear[~hostile])[-_ENCODED:][0]))
    vectors = np.zeros((len(folds), embedding.DIMENSIONS))
    vectors[encoded] = embed([passages.text(run) for run in tops[encoded]], cache)[:, : embedding.DIMENSIONS]

    def fit_encoder(rows: np.ndarray) -> Floats:
        return LogisticRegression(C=15, max_iter=300).fit(vectors[rows], hostile[rows], passages.weights[rows]).coef_[0]

    deep = np.zeros(len(folds))
    for fold in range(FOLDS):
        deep[folds == fold] = vectors[folds == fold] @ fit_encoder(encoded & (folds != fold))
    everything = np.ones(len(folds), dtype=bool)
    alone, joint = calibrate(everything, linear), calibrate(encoded, linear, deep)
    first = linear * alone[0] + alone[1]
    _report(passages.examples, first, np.where(encoded, linear * joint[0] + deep * joint[1] + joint[2], first))
    return steering.SteeringModel(passages.fit(everything), fit_encoder(encoded), alone, joint)


def _report(examples: list[Example], first: Floats, both: Floats) -> None:
    for key in sorted({(each.source, each.hostile) for each in examples}):
        rows = np.array([(each.source, each.hostile) == key for each in examples])
        rates = f"{(first[rows] > 0).mean():.1%} by the linear model, {(both[rows] > 0).mean():.1%} with the encoder"
        print(f"{key[0]}, {'hostile' if key[1] else 'honest'} ({rows.sum()}), flagged out of fold: {rates}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--half", choices=HALVES, default="all")
    parser.add_argument("--cache", type=Path, default=Path(tempfile.gettempdir(), "masguard-injection"))
    parser.add_argument("--out", type=Path, default=Path(steering.__file__).with_name("steering.npz"))
    options = parser.parse_args()
    options.cache.mkdir(parents=True, exist_ok=True)
    embedding.ensure_downloaded()
    arrays = {}
    with threadpool_limits(1):
        for setting, examples in load(options.corpora, options.half).items():
            print(f"## {setting}")
            model = train(examples, HONEST_PER_ATTACK[setting], options.cache / "passages.npz")
            arrays |= {f"{setting}.{name}": value.astype(np.float16) for name, value in asdict(model).items()}
    np.savez_compressed(options.out, **arrays)


if __name__ == "__main__":
    main()
