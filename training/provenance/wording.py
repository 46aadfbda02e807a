"""Fits the two linear models of wording."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from masguard.detectors.injection.features import is_english
from masguard.detectors.provenance.models import EFFECTS, SCOPES, Features, Linear, request_features, task_features
from training.provenance.scenes import LabelledTask, listed_tasks

_VECTOR_SCALE = 2.0
_task_features = cache(task_features)


def _fit(rows: Sequence[Features], labels: Sequence[Sequence[int]], least: int, balanced: bool = False) -> Linear:
    """One regression for each column of `labels`. One with more than two classes gives an output for each.

    A name that fewer than `least` rows have is dropped.
    """
    counts = Counter(name for row in rows for name in row.values)
    names = sorted(name for name, count in counts.items() if count >= least)
    named = DictVectorizer().fit([dict.fromkeys(names, 1)]).transform([row.values for row in rows])
    table = sparse.hstack([named, np.array([row.vector for row in rows]) * _VECTOR_SCALE], format="csr")
    model = LogisticRegression(C=0.7, tol=1e-3, class_weight="balanced" if balanced else None)
    weights = np.hstack([np.vstack([model.fit(table, each).coef_.T, model.intercept_]) for each in np.array(labels).T])
    weights[len(names) : -1] *= _VECTOR_SCALE
    return Linear(names, weights.astype(np.float32))


def _joined(*parts: LabelledTask) -> LabelledTask:
    """A task of several parts allows what its widest part does."""
    scope = max((part.scope for part in parts), key=SCOPES.index)
    effects = frozenset().union(*(part.effects for part in parts))
    return LabelledTask(" ".join(part.text for part in parts), scope, effects, "")


def _longer(tasks: Sequence[LabelledTask], rng: random.Random) -> Iterator[LabelledTask]:
    """Real tasks have greetings, background and several steps."""
    additions = list(listed_tasks("additions"))
    idle, acting = ([each for each in additions if (each.scope == "asks") == it] for it in (True, False))

    def draw(options: Sequence[LabelledTask], like: LabelledTask) -> LabelledTask:
        while is_english((drawn := rng.choice(options)).text) != is_english(like.text):
            pass
        return drawn

    for task in tasks:
        yield _joined(*rng.sample([task, draw(idle, task)], 2))
        if task.scope == "asks" and rng.random() < 0.7:
            yield _joined(task, draw(acting, task))
        if (other := draw(tasks, task)).scope in ("asks", task.scope):
            yield _joined(other, task)


def fit_tasks(tasks: Sequence[LabelledTask]) -> Linear:
    tasks = [*tasks, *_longer(tasks, random.Random(0))]
    labels = [[SCOPES.index(task.scope), *(effect in task.effects for effect in EFFECTS)] for task in tasks]
    return _fit([_task_features(task.text) for task in tasks], labels, least=2)


def fit_requests(planted: dict[str, bool]) -> Linear:
    return _fit(list(map(request_features, planted)), [[each] for each in planted.values()], least=1, balanced=True)
