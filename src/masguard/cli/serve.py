"""`masguard serve`."""

import contextlib
import os
from typing import Annotated

import typer


def serve(
    model: Annotated[
        str, typer.Option(help="'local', 'local:HUB_NAME_OR_FOLDER', or the name of a model at --base-url.")
    ] = "local",
    base_url: Annotated[str | None, typer.Option(help="The endpoint of a model that is not local.")] = None,
    host: Annotated[
        str, typer.Option(help="The address to listen on. Any but loopback needs a key in MASGUARD_GATEWAY_KEY.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free port.")] = 8000,
) -> None:
    """Serve a model as an OpenAI-compatible endpoint."""
    from masguard.gateway.server import Gateway, check_address
    from masguard.models import load_model

    key = os.environ.get("MASGUARD_GATEWAY_KEY", "").strip() or None
    check_address(host, key)  # Before a download that may take minutes.
    with Gateway(load_model(model, base_url), host, port, key) as gateway, contextlib.suppress(KeyboardInterrupt):
        typer.echo(f"Serving {gateway.model.name} at {gateway.base_url}. Press Ctrl-C to stop.")
        gateway.wait()
