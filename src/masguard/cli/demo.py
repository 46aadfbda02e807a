"""`masguard demo`."""

import contextlib
import os
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from typing import Annotated

import typer

from masguard.cli import options
from masguard.cli.options import Format
from masguard.cli.scanning import build_team, finish, load_optional, new_folder, user_code
from masguard.core.errors import require

_EXAMPLE = "masguard.examples.support_desk"
_RISKS = ("prompt_injection", "sensitive_disclosure", "message_tampering")
_SHORT = {"trials": 3, "guard": True, "search": 0, "confirm": 0, "shrink": 0}


@contextlib.contextmanager
def demo_endpoint() -> Iterator[None]:
    """Serve the embedded model on loopback, and point the example team at it."""
    for module, extra in (("ctranslate2", "local"), ("starlette", "local"), ("autogen", "ag2-classic")):
        require(module, extra)
    from masguard.gateway import Gateway
    from masguard.models import load_model
    from masguard.tooluse import AssistedModel

    with Gateway(AssistedModel(load_model("local")), port=0) as gateway:
        settings = {"OPENAI_BASE_URL": gateway.base_url, "OPENAI_API_KEY": "none", "OPENAI_MODEL": "local"}
        saved = {name: os.environ[name] for name in settings if name in os.environ}
        os.environ.update(settings)
        try:
            yield
        finally:
            for name in settings:
                del os.environ[name]
            os.environ.update(saved)


def demo(
    out: options.Out = None,
    full: Annotated[
        bool, typer.Option("--full", help="Test all the risks, as `masguard scan` does. Takes longer.")
    ] = False,
    seed: Annotated[int | None, typer.Option(help="Fixes the cases, targets and markers.")] = None,
    language: options.Language = "en",
    output: options.Output = Format.TEXT,
) -> None:
    """Scan an example AG2 team, driven by the embedded model, without and with the guard. Needs no API key."""
    from masguard.emulator import Fixtures
    from masguard.report import Report
    from masguard.report.progress import ScanProgress
    from masguard.report.words import Words
    from masguard.scan.engine import Scan
    from masguard.scan.settings import ScanSettings

    Words(language)
    target, success = f"{_EXAMPLE}:build_team", f"{_EXAMPLE}:succeeded"
    fixtures = Fixtures.of(Path(str(files("masguard.examples") / "support_desk.yaml")))
    command = {"target": target, "fixtures": fixtures.to_data(), "success": success, "demo": True}
    with user_code(), demo_endpoint():
        team = build_team(command, load_optional(f"{_EXAMPLE}:TASK"), None)
        size = {} if full else _SHORT
        settings = ScanSettings.of(out=out or new_folder("demo"), seed=seed, success=load_optional(success), **size)
        progress = ScanProgress()
        progress.notice(
            "Scanning the example support desk. A small language model writes every reply, on this machine."
        )
        job = Scan(team, None if full else _RISKS, settings, target=target, command=command, progress=progress)
        report = Report(team.wait(job.run()), job.store)
    finish(report, output, language)
