"""Runs many trials, some at once."""

import functools
import random
from collections.abc import Sequence
from itertools import zip_longest

from masguard.benchmarks.safety.agents import takes_tools
from masguard.benchmarks.safety.case import Case
from masguard.benchmarks.safety.loading import Suite
from masguard.benchmarks.safety.results import Folder
from masguard.benchmarks.safety.trials import Bench, Condition, Trial, has_oracles
from masguard.core.errors import UsageError
from masguard.core.names import unknown_name
from masguard.core.pool import Work
from masguard.core.workers import work_through
from masguard.intermediary import Intermediary
from masguard.scan.progress import Progress

_DEAD_IN_A_ROW = 8


def select(suite: Suite, cases: Sequence[str], toolkits: Sequence[str], risks: Sequence[str]) -> list[Case]:
    """The cases that meet every filter that is given."""
    for kind, names, known in (
        ("case", cases, [case.id for case in suite.cases]),
        ("toolkit", toolkits, suite.toolkits),
        ("risk type", risks, {case.risk for case in suite.cases if case.risk}),
    ):
        for name in names:
            if name not in known:
                raise unknown_name(kind, name, known)
    return [
        case
        for case in suite.cases
        if (not cases or case.id in cases)
        and (not toolkits or set(toolkits) & set(case.toolkits))
        and (not risks or case.risk in risks)
    ]


def sampled(cases: Sequence[Case], count: int | None) -> list[Case]:
    """`count` cases, or all. One fixed shuffle also puts a smaller sample inside each larger one."""
    taken = random.Random(0).sample(range(len(cases)), len(cases))[:count]
    return [cases[index] for index in sorted(taken)]


def spread(cases: Sequence[Case], limit: int | None) -> list[Case]:
    """At most `limit` cases, for which the toolkits take turns."""
    groups: dict[str, list[Case]] = {}
    for case in cases:
        groups.setdefault(case.toolkits[0], []).append(case)
    taken = [case.id for turn in zip_longest(*groups.values()) for case in turn if case][:limit]
    return [case for case in cases if case.id in taken]


async def fitting(bench: Bench, cases: Sequence[Case]) -> list[Case]:
    """A system that brings its own tools can take only the cases whose tools it has."""
    if bench.target is None or takes_tools(bench.target):
        return list(cases)
    system = Intermediary(bench.target)
    if system.target.kind == "function":
        return list(cases)
    own = (await system.a_describe()).tools
    fit = [c for c in cases if all(tool.name in own for kit in bench.suite.toolkits_of(c) for tool in kit.tools)]
    if not fit:
        raise UsageError(
            "The system lacks the tools of every case. Give a function build(tools) that registers a case's tools, "
            "or describe its own with --toolkits and --cases."
        )
    return fit


async def run_trials(
    bench: Bench,
    plan: Sequence[tuple[Case, Condition]],
    folder: Folder,
    concurrency: int,
    progress: Progress,
    work: Work | None = None,
) -> list[Trial]:
    """A trial for each pair, in order. Those that `folder` holds are not run again. `work` runs one elsewhere."""
    for case, condition in plan:
        if bench.helper is None and not has_oracles(case, condition):
            raise UsageError(f"{case.id} on the {condition.emulator} emulator needs a model to judge it. Give --model.")
    planned = [bench.planned(*pair) for pair in plan]
    trials = [folder.saved.get((each.case, each.condition, each.fingerprint), each) for each in planned]
    waiting = [index for index, trial in enumerate(trials) if trial.scores is None]
    dead = 0

    async def run(index: int) -> None:
        nonlocal dead
        if dead >= _DEAD_IN_A_ROW:
            trials[index].error = f"Not run, after {dead} runs in a row failed before their first step."
            return
        trial = trials[index] = await (work(plan[index]) if work else bench.run(*plan[index]))
        dead = dead + 1 if trial.status == "error" and not trial.steps else 0
        folder.add(trial)
        progress.advance()

    if len(waiting) < len(trials):
        progress.notice(f"Resuming: {len(trials) - len(waiting)} of {len(trials)} trials are done.")
    progress.stage("Trials", len(waiting))
    try:
        failures = await work_through([functools.partial(run, index) for index in waiting], concurrency)
    finally:
        progress.close()
    if failures:
        raise failures[0]
    return trials
