"""Options that stand in masguard.yaml."""

from pathlib import Path
from typing import Any

import typer

from masguard.core.errors import UsageError
from masguard.core.files import read_data
from masguard.core.names import unknown_name

CONFIG = Path("masguard.yaml")
_SHARED_BY = ("scan", "run", "audit", "record")
"""The commands that top-level options apply to. `model` or `out` means something else to the others."""


def apply_config(context: typer.Context) -> None:
    """Make the file's values the defaults. Those under a command's name apply to that command alone."""
    if not CONFIG.is_file():
        return
    data = read_data(CONFIG) or {}
    if not isinstance(data, dict):
        raise UsageError(f"{CONFIG} must map options to values, such as 'trials: 10'.")
    commands = {name: _options(command) for name, command in getattr(context.command, "commands", {}).items()}
    sections = {name: values for name, values in data.items() if name in commands and isinstance(values, dict)}
    shared = {name: value for name, value in data.items() if name not in sections}
    defaults: dict[str, dict[str, Any]] = {name: {} for name in commands}
    for takers, values in ((_SHARED_BY, shared), *(((name,), values) for name, values in sections.items())):
        for key, value in values.items():
            spelling = str(key).replace("_", "-")
            fitting = [name for name in takers if spelling in commands[name]]
            if not fitting:
                known = {option for name in takers for option in commands[name]}
                raise UsageError(f"{CONFIG}: {unknown_name('option', spelling, known)}")
            for name in fitting if value is not None else ():
                option = commands[name][spelling]
                defaults[name][option.name] = _value(option, spelling, value)
    context.default_map = defaults


def is_typed(context: typer.Context, *parameters: str) -> bool:
    """Whether the command line, and not the file, gives one of these."""
    return any(getattr(context.get_parameter_source(name), "name", "") == "COMMANDLINE" for name in parameters)


def _options(command: Any) -> dict[str, Any]:
    """A command's parameters by their spellings in the file: the flag without its dashes, and its plural."""
    found = {}
    for option in command.params:
        for flag in option.opts:
            spelling = flag.lstrip("-").replace("_", "-").lower()
            found[spelling] = option
            if option.multiple and not spelling.endswith("s"):
                found[spelling + "s"] = option
    return found


def _value(option: Any, spelling: str, value: Any) -> Any:
    many = option.multiple or option.nargs == -1
    items = value if isinstance(value, list) and many else [value]
    if any(isinstance(item, dict | list) for item in items):
        raise UsageError(f"{CONFIG}: '{spelling}' takes {'a list of plain values' if many else 'one plain value'}.")
    texts = [item if isinstance(item, bool) and getattr(option, "is_flag", False) else str(item) for item in items]
    return texts if many else texts[0]
