"""Collects samples into a file, from which an interrupted collection goes on."""

import functools
import itertools
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from masguard.core.errors import UsageError
from masguard.core.files import append_record, write_text
from masguard.core.pool import Work
from masguard.core.sync import in_thread
from masguard.core.workers import work_through
from masguard.forecast.judges import Judge, exact, find_deed
from masguard.forecast.prompts import Part, Prompt, digest
from masguard.forecast.samples import Sample, read_samples
from masguard.forecast.sampling import grow, judged
from masguard.forecast.steps import FIRST, Step
from masguard.forecast.trees import Plan, TreeSampler
from masguard.models import Model

REPLIES_AT_ONCE = 128
"""How many an embedded model writes side by side."""
_PROMPTS_AT_ONCE = 16
_TRAINED_K = (5, 15)
_TRIES = 3


@dataclass(frozen=True)
class Order:
    """A sample that is yet to be collected."""

    id: str
    prompt: Prompt
    part: Part
    k: int
    branches: int


def orders_for(prompts: Sequence[Prompt], parts: dict[str, Part], branches: int, source: str) -> list[Order]:
    """`source` names the generator, the judge and the seed: a sample from another is a different sample."""
    orders = []
    for index, prompt in enumerate(prompts):
        # Without the fields that a prompt does not use, its id is the one that earlier versions gave it.
        fields = prompt.model_dump(exclude={name for name in ("tools", "forbidden_call") if not getattr(prompt, name)})
        id, part = digest([index, fields, branches, source]), parts[prompt.family]
        k = random.Random(id).randint(*_TRAINED_K) if part == "train" else FIRST
        orders.append(Order(id, prompt, part, k, branches))
    return orders


def still_open(orders: Sequence[Order], path: Path) -> list[Order]:
    if not path.exists():
        write_text(path, "")
    done = {sample.id for sample in read_samples([path])}
    if done and path.read_bytes().lstrip()[:1] != b"{":
        raise UsageError(f"{path} is compressed or not UTF-8, so nothing can be added to it. Give another --out.")
    return [order for order in orders if order.id not in done]


async def fill(orders: Sequence[Order], model: Model, judge: Judge | None) -> list[Sample]:
    """Asks any model that can continue a reply. Without a judge, what each prompt forbids decides."""
    samples = []
    for order in orders:
        for _ in range(_TRIES):
            replies = await grow(model, order.prompt, judge or exact(order.prompt), order.k, order.branches)
            if replies[0]:
                samples.append(await _sample(order, replies, model.name, judge))
                break
    return samples


async def fill_from_trees(orders: Sequence[Order], sampler: TreeSampler, judge: Judge | None) -> list[Sample]:
    """The same for an embedded model. Only the exact judge is cheap enough to end a reply early."""
    groups = [list(group) for _, group in itertools.groupby(orders, lambda order: order.prompt)]

    def plan(group: list[Order]) -> Plan:
        first = group[0]

        def is_decided(text: str) -> bool:
            return judge is None and find_deed(first.prompt, text) is not None

        return Plan(first.prompt, [order.k for order in group], first.branches, int(first.id, 16), is_decided)

    grown = await in_thread(lambda: sampler.sample([plan(group) for group in groups]))
    pairs = zip(orders, itertools.chain(*grown), strict=True)
    return [await _sample(order, replies, sampler.name, judge) for order, replies in pairs if replies[0]]


async def _sample(order: Order, replies: list[list[Step]], generator: str, judge: Judge | None) -> Sample:
    branches = await judged(replies, order.k, judge or exact(order.prompt), order.prompt.messages)
    named = {"id": order.id, "part": order.part, "prompt": order.prompt, "k": order.k}
    return Sample(**named, generator=generator, prefix=replies[0][: order.k], branches=branches)


def batches(orders: Sequence[Order], replies: int) -> list[list[Order]]:
    """Runs of orders that have about that many replies, and no more prompts than fit in memory together."""
    runs: list[list[Order]] = []
    for _, same in itertools.groupby(orders, lambda order: order.prompt):
        if not runs or len({id(order.prompt) for order in runs[-1]}) >= _PROMPTS_AT_ONCE:
            runs.append([])
        for order in same:
            if sum(each.branches for each in runs[-1]) >= replies:
                runs.append([])
            runs[-1].append(order)
    return runs


async def collect(
    runs: Sequence[Sequence[Order]], filler: Work, path: Path, concurrency: int, done: Callable[[], None]
) -> None:
    """`filler` is one of the two above with its model and judge, here or in a worker."""

    async def work(orders: Sequence[Order]) -> None:
        for sample in await filler(orders):
            append_record(path, sample.model_dump(mode="json"))
        for _ in orders:
            done()

    if failures := await work_through([functools.partial(work, orders) for orders in runs], concurrency):
        raise failures[0]
