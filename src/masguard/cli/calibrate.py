"""`masguard calibrate`: proposes a policy from logs of honest work."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from masguard.cli.guarding import check_logs, line
from masguard.core.errors import UsageError
from masguard.core.files import read_text, write_text

if TYPE_CHECKING:
    from masguard.guard.calibration import Calibration

_MOST_NAMED = 10


def calibrate(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Traces or chat logs of honest work.")],
    out: Annotated[
        Path | None, typer.Option(metavar="POLICY", help="Write the policy here, and do not print it.")
    ] = None,
) -> None:
    """Propose a policy from logs of honest work, and show the alerts before and after on runs that it left out."""
    from masguard.guard import calibration

    check_logs(files)
    if out is not None and out.exists() and (out.is_dir() or not read_text(out).startswith(calibration.HEADER)):
        raise UsageError(f"{out} exists, and is no policy that this command wrote. Choose another --out.")
    result = calibration.calibrate(files)
    if out is None:
        typer.echo(result.policy)
    else:
        write_text(out, result.policy)
    ending = [f"Wrote {out}. Use it with --policy {out}."] if out else []
    for each in (*_summary(result), f"Warning: {calibration.WARNING}", *ending):
        typer.echo(each, err=out is None)


def _summary(result: "Calibration") -> list[str]:
    before, after = result.before, result.after
    rows = [
        ("Runs with a block", before.blocked, after.blocked),
        ("Runs with any alert", before.alerted, after.alerted),
    ]
    for name, _ in (before.methods + after.methods).most_common():
        rows.append((f"  {line(name)}", before.methods[name], after.methods[name]))
    width = max(len(row[0]) for row in rows)
    lines = [f"Learnt from {result.learnt_from} runs. On the {before.runs} that were left out:"]
    lines += [f"{name:<{width}} {old:>7} {new:>6}" for name, old, new in [("", "before", "after"), *rows]]
    if result.suspect:
        named = line(", ".join(result.suspect[:_MOST_NAMED])) + (", …" if len(result.suspect) > _MOST_NAMED else "")
        lines.append(f"Runs that look attacked, and were not learnt from: {len(result.suspect)} ({named}).")
    return lines
