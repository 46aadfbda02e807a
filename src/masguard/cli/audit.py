"""`masguard audit`: runs the monitors over recorded traces and chat logs."""

import contextlib
import functools
import hashlib
import itertools
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from masguard import __version__
from masguard.cli import options
from masguard.cli.audit_folder import AuditFolder, Result
from masguard.cli.guarding import AuditView, Monitors, Progressive, check_logs
from masguard.cli.stored import AUDIT
from masguard.core.errors import UsageError
from masguard.core.sync import in_thread

if TYPE_CHECKING:
    from masguard.core.pool import Pool
    from masguard.guard.logs.reader import Group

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
    resume: Annotated[bool, typer.Option("--resume", help="Judge only the runs that --out does not hold yet.")] = False,
    language: options.Language = "en",
) -> None:
    """Run the monitors over recorded traces or chat logs, and say what the guard would have done."""
    from masguard.core.pool import Pool
    from masguard.guard.logs.reader import read_groups

    if resume and out is None:
        raise UsageError("--resume goes on with the audit in a folder. Name it with --out.")
    check_logs(files)
    for file in files:
        if out is not None and file.resolve() == (out / AUDIT).resolve():
            raise UsageError(f"--out would overwrite {file}. Choose another folder.")
    recipe = functools.partial(_Auditor, monitor or None, policy, model, base_url, progressive, out is not None)
    view = AuditView(output, language)
    groups: Iterator[Group] = (group for file in files for group in read_groups(file))

    def show(record: dict[str, Any]) -> None:
        if "broken" in record:
            view.broken(record["broken"])
        else:
            view.run(record)

    with contextlib.ExitStack() as stack:
        pool, folder = stack.enter_context(Pool(workers, cluster)), None
        if out is not None:
            settings = _settings(monitor, policy, model, progressive)
            folder = stack.enter_context(AuditFolder.opened(out, settings, language))
            groups = folder.start(groups, show, resume)
        for group, results in _audited(groups, recipe, pool):
            if folder is not None:
                folder.keep(group, results)
            for record, _ in results:
                show(record)
    raise typer.Exit(view.finish())


def _settings(monitors: list[str] | None, policy: Path | None, model: str | None, progressive: bool) -> dict[str, Any]:
    """What decides a run's alerts, apart from the run itself."""
    from masguard.core.policy import Policy

    return {
        "version of masguard": __version__,
        "--monitor": sorted(monitors or ()),
        "--policy": hashlib.sha256(Policy.of(policy).model_dump_json().encode()).hexdigest(),
        "--model": model,
        "--progressive": progressive,
    }


def _audited(
    groups: "Iterator[Group]", recipe: "Callable[[], _Auditor]", pool: "Pool"
) -> "Iterator[tuple[Group, list[Result]]]":
    """In the order of the input, with only a few batches in memory at a time."""
    from masguard.core.pool import lost_workers

    if not pool.is_used:
        auditor = recipe()
        yield from ((group, auditor.results(group)) for group in groups)
        return
    submit, waiting = pool.submitter(recipe), deque[tuple[list[Any], Future[Any]]]()
    with lost_workers():
        for batch in iter(lambda: list(itertools.islice(groups, _BATCH)), []):
            waiting.append((batch, submit(batch)))
            if len(waiting) > 2 * pool.size:
                oldest, results = waiting.popleft()
                yield from zip(oldest, results.result(), strict=True)
        for oldest, results in waiting:
            yield from zip(oldest, results.result(), strict=True)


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

    async def __call__(self, groups: "list[Group]") -> list[list[Result]]:
        return await in_thread(lambda: list(map(self.results, groups)))

    def results(self, group: "Group") -> list[Result]:
        from masguard.guard import Broken
        from masguard.guard.auditing import audited

        results: list[Result] = []
        for each in group.recordings():
            if isinstance(each, Broken):
                results.append(({"broken": str(each)}, None))
            else:
                run = audited(each, conversation := self._guard.replay(each.trace, digests=not each.is_chat))
                is_kept = self._with_traces and run.alerts
                lines = list(conversation.masker.trace(conversation.trace).lines()) if is_kept else None
                results.append((run.to_dict(), lines))
        return results
