"""`masguard serve`."""

import contextlib
import os
from pathlib import Path
from typing import Annotated

import typer

from masguard.cli.options import ForecasterFolder, Forecasts
from masguard.core.errors import UsageError


def serve(
    model: Annotated[
        str, typer.Option(help="'local', 'local:HUB_NAME_OR_FOLDER', or the name of a model at --base-url.")
    ] = "local",
    base_url: Annotated[str | None, typer.Option(help="The endpoint of a model that is not local.")] = None,
    host: Annotated[
        str, typer.Option(help="The address to listen on. Any but loopback needs a key in MASGUARD_GATEWAY_KEY.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free port.")] = 8000,
    max_requests: Annotated[int, typer.Option(min=1, help="Requests at once. One more gets status 429.")] = 64,
    assist: Annotated[
        bool, typer.Option(help="Make tool calls from plain text. --no-assist suits an endpoint that has its own.")
    ] = True,
    demonstrations: Annotated[
        Path | None, typer.Option(help="A YAML or JSON list of 'goal' and 'actions', to show the model your tools.")
    ] = None,
    forecast: Forecasts = False,
    forecaster: ForecasterFolder = None,
    threshold: Annotated[float | None, typer.Option(help="Stop from this risk, not from the trained one.")] = None,
    pass_unmeasured: Annotated[
        bool, typer.Option("--pass-unmeasured", help="Release text that cannot be forecast, marked as unmeasured.")
    ] = False,
) -> None:
    """Serve a model as an OpenAI-compatible endpoint, with tool calls even if it has none."""
    from masguard.gateway.server import Gateway, check_address
    from masguard.models import load_model
    from masguard.tooluse import AssistedModel
    from masguard.tooluse.actions import read_demonstrations

    key = os.environ.get("MASGUARD_GATEWAY_KEY", "").strip() or None
    check_address(host, key)  # Before a download that may take minutes.
    if demonstrations and not assist:
        raise UsageError("--demonstrations is a kind of assistance. Leave out --no-assist.")
    shown = read_demonstrations(demonstrations) if demonstrations else []
    if (threshold is not None or pass_unmeasured) and not (forecast or forecaster):
        raise UsageError("--threshold and --pass-unmeasured belong to forecasting. Add --forecast.")
    plain = load_model(model, base_url)
    served = AssistedModel(plain, shown) if assist else plain
    if forecast or forecaster:
        from masguard.forecast import Forecaster, StoppingModel
        from masguard.forecast.steps import top_k_for

        trained = Forecaster(forecaster, threshold=threshold)
        served = StoppingModel(served, trained, top_logprobs=top_k_for(plain), pass_unmeasured=pass_unmeasured)
    with Gateway(served, host, port, key, max_requests) as gateway, contextlib.suppress(KeyboardInterrupt):
        typer.echo(f"Serving {gateway.model.name} at {gateway.base_url}. Press Ctrl-C to stop.")
        gateway.wait()
