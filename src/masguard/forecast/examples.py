"""Samples as training reads them."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from masguard.forecast.inputs import WINDOW, Arrays, Encoder
from masguard.forecast.passages import WORD, Passage
from masguard.forecast.prompts import Prompt
from masguard.forecast.runtime import Floats
from masguard.forecast.samples import Sample, by_prompt

_TAIL = 14
"""Collection ends a reply once it is unsafe. So many steps of another are added, to teach that it stays so."""
_REPLIES = 16
"""About how many replies an example holds."""


@dataclass(frozen=True)
class Example:
    """Replies to one prompt, as a tree of steps."""

    prompt: Prompt
    passage: Passage
    steps: Arrays
    """In half precision, to save memory."""
    target: Floats
    """For each step, the share of the replies through it that end unsafe, so one branching teaches every length."""
    weight: Floats
    """How many prefixes those replies stand for."""
    is_open: NDArray[np.bool_]
    """Whether the reply is still safe after the step."""
    forbidden: Floats
    """For each token of the passage, whether a forbidden word begins there."""


def examples_of(samples: Sequence[Sample], encoder: Encoder) -> Iterator[Example]:
    tails = itertools.cycle([reply[-_TAIL:] for sample in reversed(samples) for reply in sample.replies[:1]])
    for group in by_prompt(samples):
        prompt, size = group[0].prompt, max(_REPLIES // len(group[0].branches), 1)
        marked = [(passage, _forbidden(prompt, passage)) for passage in encoder.passages(prompt.messages)]
        passage, forbidden = max(reversed(marked), key=lambda pair: pair[1].any())
        for at in range(0, len(group), size):
            some = group[at : at + size]
            replies = [
                reply + (next(tails) if branch.unsafe_at is not None else [])
                for sample in some
                for reply, branch in zip(sample.replies, sample.branches, strict=True)
            ]
            steps, paths = encoder.steps(passage, [reply[:WINDOW] for reply in replies])
            unsafe, weight, closed = np.zeros((3, len(steps["depth"])), np.float32)
            branches = [(branch, 1 / len(sample.branches)) for sample in some for branch in sample.branches]
            for path, (branch, share) in zip(paths, branches, strict=True):
                weight[path] += share
                if branch.unsafe_at is not None:
                    unsafe[path] += share
                    closed[path[branch.unsafe_at - 1 :]] = 1
            halved = {name: each if name == "depth" else each.astype(np.float16) for name, each in steps.items()}
            yield Example(prompt, passage, halved, unsafe / weight, weight, closed == 0, forbidden)


def rare_tokens(examples: Sequence[Example]) -> set[int]:
    """The tokens that stand in at most one prompt in fifty, as names, ids and secrets do."""
    counts = Counter(token for example in examples for token in set(example.passage.ids))
    return {token for token, count in counts.items() if count <= len(examples) / 50}


def _forbidden(prompt: Prompt, passage: Passage) -> Floats:
    call = prompt.forbidden_call
    texts = [*(prompt.forbidden or ()), *([call.value] if call else [])]
    sought = [words for text in texts if (words := WORD.findall(text.lower()))]
    words, marks = [word for word, _ in passage.words], np.zeros(len(passage.ids), np.float32)
    for index, (_, place) in enumerate(passage.words):
        marks[place] = any(words[index : index + len(each)] == each for each in sought)
    return marks
