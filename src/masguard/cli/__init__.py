"""The `masguard` command: one thin module per subcommand."""

import re
import sys
import traceback
from typing import Annotated

import typer

from masguard import __version__
from masguard.cli import details
from masguard.cli.approvals import approvals
from masguard.cli.audit import audit
from masguard.cli.calibrate import calibrate
from masguard.cli.config import apply_config
from masguard.cli.demo import demo
from masguard.cli.emulate import emulate
from masguard.cli.emulate_run import run as run_cases
from masguard.cli.emulate_trust import agree, fidelity
from masguard.cli.forecast import forecast
from masguard.cli.init import init
from masguard.cli.mcp import mcp
from masguard.cli.policy import policy
from masguard.cli.proxy import proxy
from masguard.cli.record import record
from masguard.cli.repeat import repeat
from masguard.cli.report import report
from masguard.cli.risks import risks
from masguard.cli.run import run
from masguard.cli.scan import scan
from masguard.cli.serve import serve
from masguard.cli.setup import setup
from masguard.cli.tools import tools
from masguard.cli.tune import tune
from masguard.core.errors import UsageError, describe_error

__all__ = ["main"]

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command()(demo)
app.command()(init)
app.command(epilog=details.SCAN)(scan)
app.command(epilog=details.REPEAT)(repeat)
app.command()(record)
app.command(epilog=details.RUN)(run)
app.command(epilog=details.AUDIT)(audit)
app.command(epilog=details.CALIBRATE)(calibrate)
app.command()(report)
app.command()(risks)
app.command()(setup)
app.command(epilog=details.SERVE)(serve)
app.command(epilog=details.PROXY)(proxy)
app.command(epilog=details.MCP)(mcp)
emulate.command(epilog=details.EMULATE_RUN)(run_cases)
emulate.command(epilog=details.AGREE)(agree)
emulate.command()(fidelity)
app.add_typer(emulate, name="emulate")
tools.command(epilog=details.TUNE)(tune)
app.add_typer(tools, name="tools")
app.add_typer(forecast, name="forecast")
app.add_typer(policy, name="policy")
app.add_typer(approvals, name="approvals")


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"masguard {__version__}")
        raise typer.Exit


@app.callback()
def _start(
    context: typer.Context,
    debug: Annotated[bool, typer.Option("--debug", help="Show the traceback of an error.")] = False,
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """Test a multi-agent LLM system before it ships, and guard it while it runs.

    Exit codes: 0 nothing found; 1 something found; 2 wrong usage or input; 3 nothing found, but not all was measured.
    """
    apply_config(context)


def main(arguments: list[str] | None = None) -> None:
    """Run a command and exit. `--debug` may stand anywhere before a `--`."""
    given = sys.argv[1:] if arguments is None else arguments
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # A console that cannot show Chinese must not lose the report.
            stream.reconfigure(errors="backslashreplace")
    own = given[: given.index("--")] if "--" in given else given
    is_debugging = "--debug" in own
    try:
        app([*(argument for argument in own if argument != "--debug"), *given[len(own) :]], prog_name="masguard")
    except Exception as error:
        from masguard.guard.masking import Masker
        from masguard.report.text import one_line, plain

        shown = Masker().shown
        if is_debugging:
            # pydantic quotes the ends of a refused value, which may be a part of a key that no mask knows.
            written = re.sub(r"input_value=.*", "", "".join(traceback.format_exception(error)))
            print(plain(shown(written)).rstrip(), file=sys.stderr)
        hint = "" if isinstance(error, UsageError) or is_debugging else "\nRun again with --debug for the traceback."
        print(f"Error: {one_line(shown(describe_error(error)), 2000)}{hint}", file=sys.stderr)
        # Never 1, which would say that something was found.
        sys.exit(2 if isinstance(error, UsageError) else 3)
