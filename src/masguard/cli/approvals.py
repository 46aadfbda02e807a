"""`masguard approvals`: list and decide the calls that a running service holds."""

import datetime
import getpass
import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from masguard.cli import options
from masguard.cli.guarding import line
from masguard.core.errors import UsageError

if TYPE_CHECKING:
    from masguard.guard import Approval, Approvals

approvals = typer.Typer(no_args_is_help=True, help="List, approve and refuse the calls that a service holds.")

Store = Annotated[
    str,
    typer.Option(
        "--session-store", "--store", envvar="MASGUARD_SESSION_STORE", help="The service's folder or redis:// URL."
    ),
]
Id = Annotated[str, typer.Argument(metavar="ID", help="As `masguard approvals list` shows it.")]
By = Annotated[str | None, typer.Option(help="Who decides, for the record. By default your user name.")]


@approvals.command("list")
def list_approvals(
    store: Store,
    session: Annotated[str | None, typer.Option(help="Only those of this session.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Also those that are decided, used or expired.")] = False,
    output: options.Output = options.Format.TEXT,
) -> None:
    """Show the calls that wait for a decision, with all their arguments."""
    from masguard.proxy.named import has_name

    found = _open(store).list(status=None if everything else "pending")
    if session is not None:
        found = [each for each in found if each.session == session or has_name(each.session, session)]
    if output is options.Format.JSON:
        typer.echo(json.dumps([each.to_dict() for each in found], indent=1))
    else:
        typer.echo("\n".join(map(_text, found)) or "No call waits for a decision.")


@approvals.command()
def approve(id: Id, store: Store, by: By = None) -> None:
    """Let a held call run once, with the arguments that were shown."""
    typer.echo(_text(_open(store).approve(id, by=by or getpass.getuser())))


@approvals.command()
def refuse(id: Id, store: Store, by: By = None) -> None:
    """Refuse a held call, or take back an approval that is not yet used."""
    typer.echo(_text(_open(store).refuse(id, by=by or getpass.getuser())))


def _open(store: str) -> "Approvals":
    from masguard.guard import Approvals

    if "://" not in store and not Path(store).expanduser().is_dir():
        raise UsageError(f"There is no folder {store}. Give the service's session_store.")
    return Approvals(store)


def _text(approval: "Approval") -> str:
    """Nothing is cut short, and what is invisible is escaped, since the reader decides on exactly this."""
    written = json.dumps(approval.arguments, ensure_ascii=False)
    arguments = "".join(each if each.isprintable() else json.dumps(each)[1:-1] for each in written)
    held = datetime.datetime.fromtimestamp(approval.created).astimezone().isoformat(" ", "seconds")
    by = f" (decided by {approval.decided_by})" if approval.decided_by else ""
    return "\n".join(
        [
            typer.style(line(f"{approval.id} {approval.status}{by}"), bold=True),
            f"    {line(f'Session {approval.session}, agent {approval.agent}, held at {held}')}",
            f"    {line(approval.tool)} {arguments}",
            f"    {line(f'Reason: {approval.reason}')}",
        ]
    )
