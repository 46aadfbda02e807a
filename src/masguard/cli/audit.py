"""`masguard audit`: runs the monitors over recorded traces and chat logs."""

import functools
import itertools
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from masguard.cli import options
from masguard.cli.guarding import AuditView, Monitors, Progressive, check_logs
from masguard.cli.stored import AUDIT, keeping_audit
from masguard.core.errors import UsageError
from masguard.core.sync import in_thread

if TYPE_CHECKING:
    from masguard.core.pool import Pool

_Result = tuple[dict[str, Any], list[str] | None]
"""A line of the output, and the stored form of its trace if that may be kept."""
_BATCH = 50


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    JSONL = "jsonl"


def audit(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Traces or chat logs, plain or gzipped.")],
    monitor: Monitors = None,
    policy: options.PolicyFile = None,
    model: options.ModelName = None,
    base_url: options.BaseUrl = None,
    progressive: Progressive = False,
    workers: options.Workers = None,
    cluster: options.Cluster = None,
    output: Annotated[Format, typer.Option("--format", help="jsonl: one line a run. json: one array.")] = Format.TEXT,
    out: Annotated[Path | None, typer.Option(help="Keep the results in this folder, with a report.html.")] = None,
) -> None:
    """Run the monitors over recorded traces or chat logs, and say what the guard would have done."""
    from masguard.core.pool import Pool

    check_logs(files)
    for file in files:
        if out is not None and file.resolve() == (out / AUDIT).resolve():
            raise UsageError(f"--out would overwrite {file}. Choose another folder.")
    recipe = functools.partial(_Auditor, monitor or None, policy, model, base_url, progressive, out is not None)
    view = AuditView(output)
    with Pool(workers, cluster) as pool, keeping_audit(out) as keep:
        for record, trace in _audited(files, recipe, pool):
            keep(record, trace)
            if "broken" in record:
                view.broken(record["broken"])
            else:
                view.run(record)
    raise typer.Exit(view.finish())


def _audited(files: list[Path], recipe: "Callable[[], _Auditor]", pool: "Pool") -> Iterator[_Result]:
    """In the order of the input, with only a few batches in memory at a time."""
    from masguard.core.pool import lost_workers
    from masguard.guard.logs.reader import read_groups

    groups = (group for file in files for group in read_groups(file))
    if not pool.is_used:
        auditor = recipe()
        yield from (result for group in groups for result in auditor.results([group]))
        return
    submit, waiting = pool.submitter(recipe), deque[Future[Any]]()
    with lost_workers():
        for batch in iter(lambda: list(itertools.islice(groups, _BATCH)), []):
            waiting.append(submit(batch))
            if len(waiting) > 2 * pool.size:
                yield from waiting.popleft().result()
        while waiting:
            yield from waiting.popleft().result()


class _Auditor:
    def __init__(
        self,
        monitors: list[str] | None,
        policy: Path | None,
        model: str | None,
        base_url: str | None,
        progressive: bool,
        with_traces: bool,
    ) -> None:
        from masguard.guard import Guard
        from masguard.models import load_model

        judge = load_model(model, base_url) if model else None
        self._guard, self._with_traces = (
            Guard(monitors, policy=policy, model=judge, progressive=progressive),
            with_traces,
        )

    async def __call__(self, groups: list[Any]) -> list[_Result]:
        return await in_thread(lambda: list(self.results(groups)))

    def results(self, groups: list[Any]) -> Iterator[_Result]:
        from masguard.guard import Broken
        from masguard.guard.auditing import audited

        for each in (each for group in groups for each in group.recordings()):
            if isinstance(each, Broken):
                yield {"broken": str(each)}, None
            else:
                run = audited(each, conversation := self._guard.replay(each.trace, digests=not each.is_chat))
                yield run.to_dict(), list(conversation.trace.lines()) if self._with_traces and run.alerts else None
