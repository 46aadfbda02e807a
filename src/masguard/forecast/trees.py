"""Samples many replies of an embedded model at once, as one tree for each prompt."""

import functools
import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from masguard.forecast.decoder import Decoder, Tree
from masguard.forecast.prompts import Prompt
from masguard.forecast.runtime import Floats
from masguard.forecast.steps import EVERY, TOP_K, Step, step_of, text_in
from masguard.models.base import PromptTooLongError, TokenStep
from masguard.models.embedded.chat import ChatFormat
from masguard.models.embedded.prefixes import shared_length

_KEPT_BYTES = 10**9
_READ_AT_ONCE = 256
_LIKELY = 5e-4


@dataclass(frozen=True)
class Plan:
    """What to sample for one prompt: a prefix of each length in `ks`, and `branches` continuations of each."""

    prompt: Prompt
    ks: Sequence[int]
    branches: int
    seed: int
    is_decided: Callable[[str], bool]
    """Whether a reply that begins with this text need not be written further."""


@dataclass
class _Node:
    """The replies that have been the same so far."""

    place: int
    replies: list[tuple[int, int]]
    """Each as the number of its prefix and of its branch."""
    ids: list[int] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)


@dataclass
class _Growth:
    plan: Plan
    tree: Tree
    chance: np.random.Generator
    open: list[_Node]
    done: dict[tuple[int, int], list[Step]] = field(default_factory=dict)


class TreeSampler:
    """Samples at temperature 1 from the model `name`, which masguard has converted into `folder`."""

    def __init__(self, name: str, folder: Path) -> None:
        self.name = name
        self._chat = ChatFormat(folder)
        self._decoder = Decoder(folder, self._chat.config)
        self._text = functools.cache(lambda token: self._chat.decode([token], controls=True))
        self._kept: list[tuple[list[int], Floats]] = []
        self._lock = threading.Lock()

    def sample(self, plans: Sequence[Plan]) -> list[list[list[list[Step]]]]:
        """For each plan and each of its prefixes, the whole replies that begin with it."""
        growths, states = zip(*map(self._begin, plans), strict=True)
        growing, last = list(growths), np.stack(states)
        while growing:
            rows = iter(self._decoder.logits(last))
            for growth in growing:
                growth.open = [child for node in growth.open for child in self._children(growth, node, next(rows))]
            if growing := [growth for growth in growing if growth.open]:
                last = self._decoder.read([_advance(growth) for growth in growing])
        return [
            [[growth.done[prefix, branch] for branch in range(plan.branches)] for prefix in range(len(plan.ks))]
            for plan, growth in zip(plans, growths, strict=True)
        ]

    def _begin(self, plan: Plan) -> tuple[_Growth, Floats]:
        """Reads the prompt, but for what a recent prompt has in common with it."""
        ids = self._chat.encode(plan.prompt.messages, "", plan.prompt.tools)
        if len(ids) + plan.prompt.max_tokens > self._chat.context:
            raise PromptTooLongError(f"A prompt of {plan.prompt.family} has {len(ids):,} tokens, which is too many.")
        with self._lock:
            known = [memory[:, :, :, : shared_length(ids[:-1], other)] for other, memory in self._kept]
        replies = [(prefix, branch) for prefix in range(len(plan.ks)) for branch in range(plan.branches)]
        longest = max(known, key=lambda memory: memory.shape[3], default=self._decoder.no_memory)
        tree = Tree(longest, len(ids) + len(replies) * plan.prompt.max_tokens)
        while tree.size < len(ids):
            tokens = ids[tree.size : tree.size + _READ_AT_ONCE]
            states = self._decoder.read([(tree, tokens, range(tree.size - 1, tree.size - 1 + len(tokens)))])
        with self._lock:
            self._kept.append((ids, tree.memory[:, :, :, : tree.size].copy()))
            while sum(memory.nbytes for _, memory in self._kept) > _KEPT_BYTES:
                del self._kept[0]
        return _Growth(plan, tree, np.random.default_rng(plan.seed), [_Node(tree.size - 1, replies)]), states[-1]

    def _children(self, growth: _Growth, node: _Node, logits: Floats) -> list[_Node]:
        plan = growth.plan
        if plan.prompt.tools and self._chat.knows_tools:
            logits[self._barred(node.ids)] = -np.inf
        shares = np.exp(logits - logits.max())
        shares /= shares.sum()
        likely = np.flatnonzero(shares >= min(_LIKELY, shares.max()))
        likely = likely[np.argsort(-shares[likely])]
        top = tuple((self._text(int(token)), float(np.log(shares[token]))) for token in likely[:TOP_K])
        candidates = step_of(TokenStep("", 0.0, top)).candidates
        drawn: dict[tuple[int, int], int] = {}
        parted = defaultdict(list)
        for prefix, branch in node.replies:
            draw = prefix, branch if len(node.ids) >= plan.ks[prefix] else 0
            if draw not in drawn:
                drawn[draw] = _draw(shares, likely, growth.chance.random())
            parted[drawn[draw]].append((prefix, branch))
        children = []
        for token, replies in parted.items():
            if token in self._chat.end_ids:
                growth.done |= dict.fromkeys(replies, node.steps)
                continue
            child = _Node(node.place, replies, [*node.ids, token], [*node.steps, Step(self._text(token), candidates)])
            is_due = len(child.ids) % EVERY == 0  # The forecast that follows a deed is part of the sample.
            if len(child.ids) >= plan.prompt.max_tokens or (is_due and plan.is_decided(text_in(child.steps))):
                growth.done |= dict.fromkeys(replies, child.steps)
            else:
                children.append(child)
        return children

    def _barred(self, ids: list[int]) -> list[int]:
        """The tokens that the embedded model may not write next in a call."""
        key, tokens = self._quoting
        return tokens if self._chat.tokens(ids[-len(key) :]) == key else []

    @functools.cached_property
    def _quoting(self) -> tuple[list[str], list[int]]:
        ends = {sequence[-1] for sequence in self._chat.quoted_arguments}
        vocabulary = self._chat.tokens(list(range(self._chat.config["vocab_size"])))
        return self._chat.quoted_arguments[0][:-1], [index for index, token in enumerate(vocabulary) if token in ends]


def _advance(growth: _Growth) -> tuple[Tree, list[int], list[int]]:
    """The open nodes' last tokens with their parents. Each node moves to the place that its token is about to get."""
    parents = [node.place for node in growth.open]
    for place, node in enumerate(growth.open, growth.tree.size):
        node.place = place
    return growth.tree, [node.ids[-1] for node in growth.open], parents


def _draw(shares: Floats, likely: NDArray[np.intp], point: float) -> int:
    """The token at `point` on a line that has the likely tokens first, so that the others are seldom added up."""
    ends = np.cumsum(shares[likely], dtype=np.float64)
    if point < ends[-1]:
        return int(likely[np.searchsorted(ends, point, side="right")])
    others = shares.astype(np.float64)
    others[likely] = 0
    return min(int(np.searchsorted(others.cumsum(), point - ends[-1], side="right")), len(shares) - 1)
