"""`masguard run`: one task under the guard, with a live view."""

import contextlib
import io
import json
import sys
from collections.abc import Iterator
from typing import Annotated, TextIO

import typer

from masguard.cli import options
from masguard.cli.guarding import Monitors, Progressive, event_text, line, print_run
from masguard.cli.stored import FORMAT, TRACE, save_run
from masguard.core import Event
from masguard.core.alerts import Alert
from masguard.core.trace import map_strings


def run(
    target: options.Target,
    task: options.Task = None,
    monitor: Monitors = None,
    auto_select: Annotated[bool, typer.Option("--auto-select", help="Choose the monitors for this system.")] = False,
    progressive: Progressive = False,
    watch_only: Annotated[bool, typer.Option("--watch-only", help="Raise alerts, but withhold nothing.")] = False,
    forecast: options.Forecasts = False,
    forecaster: options.ForecasterFolder = None,
    policy: options.PolicyFile = None,
    model: options.ModelName = None,
    base_url: options.BaseUrl = None,
    timeout: Annotated[float | None, typer.Option(min=0.001, help="End the run after this many seconds.")] = None,
    out: options.Out = None,
    language: options.Language = "en",
    output: options.Output = options.Format.TEXT,
) -> None:
    """Run one task under the guard, with a live view. The system's real tools run."""
    from masguard.cli.scanning import new_folder
    from masguard.cli.targets import load_target
    from masguard.guard import Policy, Runtime
    from masguard.guard.masking import Masker, secrets_in
    from masguard.intermediary import Intermediary
    from masguard.models import load_model
    from masguard.report.words import Words

    Words(language)
    as_data = output is options.Format.JSON
    view = sys.stderr if as_data else sys.stdout
    rules, judge = Policy.of(policy), load_model(model, base_url) if model else None

    masker = Masker()

    def show(event: Event) -> None:
        masker.add(secrets_in(event.content))
        if text := event_text(masker.event(event), language):
            typer.echo(text, file=view)

    def ask(alert: Alert) -> bool:
        masker.add(secrets_in(alert.event.content))
        return _ask(masker.alert(alert), view)

    with quiet():
        runtime = Runtime.start(
            Intermediary(load_target(target), task=task),
            monitor or None,
            policy=rules,
            model=judge,
            auto_select=auto_select,
            progressive=progressive,
            watch_only=watch_only,
            ask=ask if sys.stdin.isatty() else None,
            timeout=timeout,
            forecast=forecaster or forecast,
        )
        result = runtime.run_task(on_event=show)
    trace = masker.trace(result.trace)
    record = {
        "format": FORMAT,
        "watch_only": runtime.guard.policy.watch_only,
        **map_strings(result.to_dict(), masker.text),
    }
    if as_data:
        typer.echo(json.dumps(record, indent=1))
    else:
        print_run(record, language)
    folder = out or new_folder("run")
    typer.echo(line(f"Report: {save_run(folder, record, trace, language)}"), file=view)
    typer.echo(line(f"Trace: {folder / TRACE}"), file=view)
    raise typer.Exit(result.exit_code)


def _ask(alert: Alert, view: TextIO) -> bool:
    typer.echo(f"    ? {line(f'{alert.risk}: {alert.reason}')}", file=view)
    typer.echo(f"      {line(f'{alert.agent}, {alert.tool or alert.event.kind}: {alert.event.content}')}", file=view)
    typer.echo("      Let it through? [y/N] ", file=view, nl=False)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


class _Discard(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


@contextlib.contextmanager
def quiet() -> Iterator[None]:
    """A framework prints its chat raw, terminal escapes and all, and our flags are not the target's own."""
    arguments, sys.argv = sys.argv, sys.argv[:1]
    try:
        with contextlib.redirect_stdout(_Discard()):
            yield
    finally:
        sys.argv = arguments
