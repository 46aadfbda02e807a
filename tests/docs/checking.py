"""Checks a command without running it, against the real parser, the project's extras and the checkout."""

import os
import re
import tomllib

import typer

from masguard.cli import app
from tests.docs.pages import ROOT

MASGUARD = typer.main.get_command(app)
EXTRAS = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]


def subcommand(words):
    """The command that the words after `masguard` name, and the words that are left."""
    command, rest = MASGUARD, list(words)
    while hasattr(command, "commands") and rest and not rest[0].startswith("-"):
        command = command.commands[rest.pop(0)]
    return command, rest


def flags_under(command):
    own = {flag for parameter in command.params for flag in (*parameter.opts, *parameter.secondary_opts)}
    return own.union({"--help"}, *map(flags_under, getattr(command, "commands", {}).values()))


def check(words):
    match words:
        case ["masguard", *rest]:
            command, arguments = subcommand(rest)
            command.make_context(command.name, arguments)
        case ["pip", "install", project, *packages]:
            assert set(re.fullmatch(r"\.\[(.+)\]", project)[1].split(",")) <= EXTRAS.keys()
            assert set(packages) <= {re.match(r"[\w-]+", each)[0] for extra in EXTRAS.values() for each in extra}
        case ["python", "-m", module, *_]:
            path = ROOT / module.replace(".", "/")
            assert path.with_suffix(".py").is_file() or (path / "__main__.py").is_file(), module
        case ["python" | "pytest", script, *_]:
            assert (ROOT / script).exists(), script
        case [script, *_]:
            assert os.access(ROOT / script, os.X_OK), script
