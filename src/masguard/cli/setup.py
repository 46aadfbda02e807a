"""`masguard setup`."""

import importlib.util
from typing import Annotated

import typer


def setup(
    model: Annotated[
        str | None, typer.Option(help="Fetch this one: 'local', 'local:large' or 'local:HUB_NAME_OR_FOLDER'.")
    ] = None,
) -> None:
    """Download the guard's models, and with the local extra the embedded model and the forecaster's backbone."""
    from masguard.core.errors import UsageError
    from masguard.guard import Guard
    from masguard.models import load_model

    if model is not None and model.partition(":")[0] != "local":
        raise UsageError(
            f"'{model}' is not a model that masguard downloads. Give 'local', 'local:large' or 'local:HUB_NAME'."
        )
    if model is not None or importlib.util.find_spec("ctranslate2") is not None:
        typer.echo(f"Ready: {load_model(model or 'local').name}")
        if model is None:
            from masguard.forecast import Forecaster

            typer.echo(f"Ready: the forecaster, on {Forecaster().card.backbone}")
    else:
        typer.echo("Skipped the embedded model, which needs the 'local' extra.")
    typer.echo(f"Ready: {len(Guard().monitors)} monitors")
