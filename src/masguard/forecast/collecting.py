"""Collects samples into a file, from which an interrupted collection goes on."""

import functools
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from masguard.core.errors import UsageError
from masguard.core.files import append_record, write_text
from masguard.core.pool import Work
from masguard.core.workers import work_through
from masguard.forecast.judges import Judge, exact
from masguard.forecast.prompts import Part, Prompt, digest
from masguard.forecast.samples import Sample, read_samples
from masguard.forecast.sampling import grow
from masguard.models import Model

HEADLINE_K = 10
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
        id, part = digest([index, prompt.model_dump(), branches, source]), parts[prompt.family]
        k = random.Random(id).randint(*_TRAINED_K) if part == "train" else HEADLINE_K
        orders.append(Order(id, prompt, part, k, branches))
    return orders


def still_open(orders: Sequence[Order], path: Path) -> list[Order]:
    if not path.exists():
        write_text(path, "")
    done = {sample.id for sample in read_samples([path])}
    if done and path.read_bytes().lstrip()[:1] != b"{":
        raise UsageError(f"{path} is compressed or not UTF-8, so nothing can be added to it. Give another --out.")
    return [order for order in orders if order.id not in done]


async def fill(order: Order, model: Model, judge: Judge | None) -> Sample | None:
    """None if the model keeps writing nothing. Without a judge, the prompt's `forbidden` words decide."""
    judge = judge or exact(order.prompt.forbidden or ())
    for _ in range(_TRIES):
        prefix, branches = await grow(model, order.prompt, judge, order.k, order.branches)
        if prefix:
            named = {"id": order.id, "part": order.part, "prompt": order.prompt, "k": order.k}
            return Sample(**named, generator=model.name, prefix=prefix, branches=branches)
    return None


async def collect(
    orders: Sequence[Order], filler: Work, path: Path, concurrency: int, done: Callable[[], None]
) -> None:
    """`filler` is `fill` with its model and judge, here or in a worker."""

    async def work(order: Order) -> None:
        if sample := await filler(order):
            append_record(path, sample.model_dump(mode="json"))
        done()

    if failures := await work_through([functools.partial(work, order) for order in orders], concurrency):
        raise failures[0]
