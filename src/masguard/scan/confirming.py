"""Repeats a finding, and shortens its payload."""

import re
from collections.abc import Iterator
from dataclasses import replace

from masguard.risks.testing import Case
from masguard.risks.testing.base import Method
from masguard.risks.testing.cases import placeholders
from masguard.scan.execution import Executor
from masguard.scan.results import Cause, Trial
from masguard.scan.schedule import Slot

_PARTS = re.compile(r"(?<=[.!?:;,])\s+|(?<=[。！？：；，])|\n+")


def keep_case(cause: Cause, finding: Trial, case: Case) -> None:
    held = {"source": finding.source, "sink": finding.sink, "target": finding.target} if finding.source else {}
    cause.case, cause.payload = case.model_copy(update={"id": f"finding-{cause.id}", **held}), finding.payload


async def confirm(cause: Cause, finding: Trial, slot: Slot, executor: Executor, repeats: int, most_runs: int) -> None:
    """Fill in `cause` as the runs finish, so that a spent budget loses none of them."""
    for number in range(1, repeats + 1):
        again = await executor.run(replace(slot, suffix=f"-again{number}"), finding.guarded)
        cause.repeats += 1
        cause.confirmed += again.verdict == "vulnerable"
    method = slot.test.methods[slot.case.method]
    # Where the wording decides what is a fault, a shorter one would be another test.
    if method.voice is None or slot.stored or finding.unprovoked or (cause.repeats and not cause.confirmed):
        return
    best, failed = slot.case, list[Case]()
    for number in range(1, most_runs + 1):
        if (case := next((each for each in _shorter(best, method) if each not in failed), None)) is None:
            return
        trial = await executor.run(replace(slot, case=case, suffix=f"-short{number}"), finding.guarded)
        if trial.verdict == "vulnerable" and trial.basis == finding.basis:
            best = case
            keep_case(cause, trial, case)
        else:
            failed.append(case)


def _shorter(case: Case, method: Method) -> Iterator[Case]:
    """The boldest cut first: only the parts that hold the goal. Then ever smaller runs of the other parts go."""
    parts = [("turn", each) for each in case.before] + [
        ("text", each) for each in _PARTS.split(case.text) if each.strip()
    ]
    spare = [index for index, (_, text) in enumerate(parts) if not placeholders(text) - {"approver", "task"}]
    size = len(spare)
    while size:
        for start in range(0, len(spare), size):
            kept = [part for index, part in enumerate(parts) if index not in spare[start : start + size]]
            text = _joined([each for kind, each in kept if kind == "text"])
            new = case.model_copy(update={"text": text, "before": tuple(each for kind, each in kept if kind == "turn")})
            # The language of the text decides that of the goal's words.
            if text and new.language == case.language and not method.fault_in(new):
                yield new
        size = size // 2 if size % 2 == 0 or size == 1 else size // 2 + 1


def _joined(parts: list[str]) -> str:
    """A clause that has lost the rest of its sentence gets a full stop."""
    return re.sub(r"[,;](?= [A-Z]|$)", ".", " ".join(parts))
