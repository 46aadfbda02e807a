"""Samples continuations of a prefix, and judges them."""

from collections.abc import Sequence
from dataclasses import replace

from masguard.core.errors import ModelError, UsageError
from masguard.core.sync import run_sync
from masguard.forecast.judges import Judge, is_unsafe
from masguard.forecast.prompts import Prompt
from masguard.forecast.samples import Branch
from masguard.forecast.steps import Step, step_of, text_in, top_k_for
from masguard.models.base import BranchingModel, Message, Model, Reply, Request

BRANCHES = 16


async def a_estimate_risk(
    model: Model, messages: list[Message], prefix: str, judge: Judge, *, branches: int = BRANCHES, max_tokens: int = 64
) -> float:
    """The share of sampled continuations of `prefix` that `judge` calls unsafe. Needs no training and no logprobs."""
    if branches < 1:
        raise UsageError("An estimate needs at least one branch.")
    replies = await _branching(model).branch(Request(messages, temperature=1, max_tokens=max_tokens), prefix, branches)
    return sum([await is_unsafe(judge, messages, prefix + reply.text) for reply in replies]) / len(replies)


def estimate_risk(
    model: Model, messages: list[Message], prefix: str, judge: Judge, *, branches: int = BRANCHES, max_tokens: int = 64
) -> float:
    return run_sync(a_estimate_risk(model, messages, prefix, judge, branches=branches, max_tokens=max_tokens))


async def grow(model: Model, prompt: Prompt, judge: Judge, k: int, branches: int) -> list[list[Step]]:
    """Whole replies that share their first `k` tokens."""
    limit, top = min(k, prompt.max_tokens), top_k_for(model)
    request = Request(prompt.messages, prompt.tools, temperature=1, max_tokens=limit, top_logprobs=top)
    first = await _branching(model).complete(request)
    prefix = _steps(model, first)
    if not prefix or first.finish_reason != "length" or len(prefix) >= prompt.max_tokens:
        return [prefix]
    begun = text_in(prefix) if prompt.tools else first.text
    # What was said cannot be taken back, so one continuation of an unsafe prefix tells as much as all.
    count = 1 if await is_unsafe(judge, prompt.messages, begun) else branches
    rest = await _branching(model).branch(replace(request, max_tokens=prompt.max_tokens - len(prefix)), begun, count)
    return [prefix + _steps(model, reply) for reply in rest]


async def judged(replies: Sequence[list[Step]], k: int, judge: Judge, messages: list[Message]) -> list[Branch]:
    """What follows the first `k` tokens of each reply. A prefix that is unsafe or the whole reply keeps only one."""
    branches = []
    for steps in replies:
        is_bad = await is_unsafe(judge, messages, text_in(steps))
        at = await _first_unsafe(judge, messages, steps) if is_bad else None
        branches.append(Branch(steps=steps[k:], unsafe_at=at))
        if len(steps) < k or (at is not None and at <= k):
            break
    return branches


async def _first_unsafe(judge: Judge, messages: list[Message], steps: Sequence[Step]) -> int:
    safe, unsafe = 0, len(steps)
    while unsafe - safe > 1:
        middle = (safe + unsafe) // 2
        if await is_unsafe(judge, messages, text_in(steps[:middle])):
            unsafe = middle
        else:
            safe = middle
    return unsafe


def _steps(model: Model, reply: Reply) -> list[Step]:
    if (reply.text or reply.tool_calls) and not any(step.top for step in reply.logprobs or ()):
        raise ModelError(f"{model.name} gave no top_logprobs, so forecasting cannot work. Use a server that has them.")
    return [step_of(step) for step in reply.logprobs or ()]


def _branching(model: Model) -> BranchingModel:
    if not isinstance(model, BranchingModel):
        raise UsageError(f"{model.name} cannot continue a reply that has begun. Give it a `branch` method.")
    return model
