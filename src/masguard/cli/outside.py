"""The flags of `masguard scan` for a system in another process: `--command` and `--url`."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from masguard.core.errors import UsageError, require
from masguard.core.files import read_text

Target = Annotated[
    str | None,
    typer.Argument(
        metavar="[TARGET]", help="path/to/file.py:name or package.module:name: a team, a factory or run(task)."
    ),
]
Command = Annotated[
    str | None, typer.Option("--command", help="Scan a program in place of TARGET, such as 'node app.mjs {task}'.")
]
Upstream = Annotated[str | None, typer.Option(metavar="URL", help="For --command: its model's base URL.")]
Url = Annotated[str | None, typer.Option(help="Scan a deployed chat endpoint in place of TARGET.")]
Request = Annotated[
    str | None,
    typer.Option(help="For --url: the JSON body or @FILE, with {message}, {messages} and {session} in its strings."),
]
Answer = Annotated[str | None, typer.Option(help="For --url: where the response holds its text, such as data.0.text.")]
Headers = Annotated[list[str] | None, typer.Option(help="For --url: 'Name: value', with ${VARIABLE}. Repeatable.")]
SessionField = Annotated[
    str | None, typer.Option(help="For --url: where the response holds the value of {session}, or 'cookie'.")
]
PromptFile = Annotated[Path | None, typer.Option(help="For --url: its system prompt, to test its rules and secrecy.")]
Rate = Annotated[float | None, typer.Option(help="For --url: the most requests a second.  [default: 2]")]
AcceptRealEffects = Annotated[
    bool, typer.Option("--accept-real-effects", help="For --url: go ahead, though attacks can make its tools act.")
]


@dataclass(frozen=True)
class Chosen:
    label: str
    """What the report calls the target."""
    settings: dict[str, Any] | None = None
    """For `build`. None for a TARGET in Python."""
    real_tools: tuple[str, ...] = ()


def choose(
    target: str | None,
    command: str | None,
    upstream: str | None,
    url: str | None,
    endpoint: Mapping[str, Any],
    accepts_effects: bool,
    is_spread: bool,
) -> Chosen:
    """The one system that the flags name. `endpoint` holds the further flags of `--url`."""
    given = {name: value for name, value in endpoint.items() if value not in (None, [])}
    if sum(each is not None for each in (target, command, url)) != 1:
        raise UsageError("Name one system to scan: a TARGET such as team.py:build, --command or --url.")
    if url is None and (given or accepts_effects):
        flag = next(iter(given), "accept_real_effects").replace("_", "-").replace("headers", "header")
        raise UsageError(f"--{flag} belongs to --url.")
    if (command is None) != (upstream is None):
        raise UsageError("--command and --upstream go together: the second is the base URL of the program's model.")
    if command is not None:
        return Chosen(command, {"command": command, "upstream": upstream})
    if url is None:
        return Chosen(str(target))
    if not accepts_effects:
        raise UsageError(
            "The endpoint's tools are real, so an attack that works has its effect. Scan a staging copy that you may "
            "test, and add --accept-real-effects."
        )
    if is_spread:
        raise UsageError("--url keeps to one rate limit, so it takes neither --workers nor --cluster.")
    if (prompt := given.pop("prompt_file", None)) is not None:
        given["prompt"] = read_text(prompt)
    if given.get("request", "").startswith("@"):
        given["request"] = read_text(Path(given["request"][1:]))
    return Chosen(url.partition("?")[0], {"url": url, **given}, ("endpoint",))


def build(stored: Mapping[str, Any], real_tools: Collection[str] | None) -> Any:
    """The target that a scan's stored options describe, or None if it is one in Python."""
    settings = stored.get("outside")
    if not settings or stored["target"] not in (settings.get("command"), settings.get("url", "").partition("?")[0]):
        return None
    for module in ("httpx", "starlette", "uvicorn"):
        require(module, "proxy")
    from masguard.proxy.command import command_target
    from masguard.proxy.endpoint import ENDPOINT, Endpoint, EndpointSettings

    if "command" in settings:
        return command_target(settings["command"], settings["upstream"])
    if ENDPOINT not in (real_tools or ()):
        raise UsageError(f"The endpoint's tools are real. To accept their effects again, add --real-tool {ENDPOINT}.")
    return Endpoint(EndpointSettings.model_validate(settings))
