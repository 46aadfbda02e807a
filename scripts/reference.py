"""Writes docs/reference/ from the code: `python scripts/reference.py`. A test fails while it is out of date."""

import ast
import inspect
import re
import typing
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer
from pydantic import BaseModel

from masguard import SafetyMAS, options
from masguard.cli import app
from masguard.core.alerts import Alert
from masguard.core.policy import Policy
from masguard.guard import Approval, GuardedResult, GuardedSession
from masguard.risks.registry import all_risks

FOLDER = Path(__file__).parents[1] / "docs" / "reference"
NOTICE = "<!-- Written by scripts/reference.py. -->"
TIERS = {1: "One agent", 2: "Between agents", 3: "The whole system"}


def commands_page() -> Iterator[str]:
    commands = dict(_commands_under(typer.main.get_command(app), "masguard"))
    takers = defaultdict(list)
    for name, command in commands.items():
        for parameter in command.params:
            takers[_parameter(parameter)].append(name)
    shared = [line for line, names in takers.items() if len(names) >= 3 and line.startswith("- `--")]

    yield "# Commands"
    yield "`masguard COMMAND --help` prints the same, and for some commands further rules and limits."
    yield "## Common options"
    yield "\n".join(shared)
    for name, command in commands.items():
        lines = {f"`{each.opts[0]}`": _parameter(each) for each in command.params}
        common = [flag for flag, line in lines.items() if line in shared]
        yield f"## {name}"
        yield _one_line(command.help) + (f" Common options: {', '.join(common)}." if common else "")
        yield "\n".join(line for line in lines.values() if line not in shared)


def _commands_under(command: Any, name: str) -> Iterator[tuple[str, Any]]:
    if not hasattr(command, "commands"):
        yield name, command
    for word, subcommand in getattr(command, "commands", {}).items():
        yield from _commands_under(subcommand, f"{name} {word}")


def _parameter(parameter: Any) -> str:
    is_option = parameter.opts[0].startswith("-")
    name = parameter.opts[0] if is_option else (parameter.metavar or parameter.name.upper())
    text = re.sub(r"\[default: (.*)\]", r"Default: \1.", _one_line(parameter.help or ""))
    default = getattr(parameter.default, "value", parameter.default)
    if default is not None and not isinstance(default, bool):
        text += f" Default: {default}."
    return f"- `{name}`: {text.strip()}"


def python_page() -> Iterator[str]:
    yield "# Python"
    yield "## Safety_MAS"
    yield _one_line(inspect.getdoc(SafetyMAS).split("\n\n")[0]) + " It takes these arguments:"
    arguments = re.findall(r"^    ([a-z_*]+): (.*)", inspect.getdoc(SafetyMAS), re.MULTILINE)
    yield "\n".join(f"- `{name}`: {text}" for name, text in arguments)
    yield "Each call that waits has an async twin with the prefix `a_`. Wrong usage raises `UsageError`."
    yield _members(SafetyMAS)
    yield "## A session"
    yield "What `safe.session(id)` gives. An approval that cannot be used raises `masguard.guard.ApprovalError`."
    yield _members(GuardedSession)
    for title, cls in {
        "Scan options": options.ScanOptions,
        "Monitoring options": options.MonitoringOptions,
        "The result of a guarded run": GuardedResult,
        "Alert": Alert,
        "Approval": Approval,
    }.items():
        described = _described_fields(cls)
        yield f"## {title}"
        yield _one_line(ast.get_docstring(_definition(cls)) or "")
        plain = ", ".join(f"`{name}`" for name, text in described.items() if not text)
        yield "\n".join([f"- {plain}"] * bool(plain) + [f"- `{k}`: {text}" for k, text in described.items() if text])


def _members(cls: type) -> str:
    members = {name: each for name, each in vars(cls).items() if not name.startswith(("_", "a_"))}
    return "\n".join(
        f"- `{name}{_arguments(member)}`: {inspect.getdoc(member).splitlines()[0]}" for name, member in members.items()
    )


def _arguments(member: Any) -> str:
    if isinstance(member, property):
        return ""
    _, *parameters = inspect.signature(member).parameters.values()
    return f"({', '.join(str(each.replace(annotation=each.empty)) for each in parameters)})"


def _definition(cls: type) -> ast.ClassDef:
    return ast.parse(inspect.getsource(cls)).body[0]


def _described_fields(cls: type) -> dict[str, str]:
    """Each annotated name of a class, with the docstring that follows it, which Python itself does not keep."""
    body = _definition(cls).body
    return {
        field.target.id: _one_line(after.value.value) if isinstance(after, ast.Expr) else ""
        for field, after in zip(body, [*body[1:], None], strict=True)
        if isinstance(field, ast.AnnAssign)
    }


def policy_page() -> Iterator[str]:
    yield "# Policy keys"
    yield f"{inspect.getdoc(Policy)} [The guide](../policy.md) has examples."
    yield "\n".join(_keys_of(Policy, "", set()))


def _keys_of(section: type[BaseModel], indent: str, seen: set[type]) -> Iterator[str]:
    seen.update(section.__mro__)
    for name, field in section.model_fields.items():
        inner = next((each for each in _types_in(field.annotation) if _is_section(each)), None)
        choices = [each for each in _types_in(field.annotation) if isinstance(each, str)]
        parts = [field.description or (inner and inner.__doc__)]
        if choices:
            parts.append(f"One of {', '.join(f'`{choice}`' for choice in choices)}.")
        if isinstance(field.default, str | int | float):
            parts.append(f"Default: {str(field.default).lower()}.")
        if inner in seen:
            parts.append(f"It holds {', '.join(f'`{key}`' for key in inner.model_fields)}.")
        key = name + ".NAME" * (typing.get_origin(field.annotation) is dict)
        yield f"{indent}- `{key}`: {_one_line(' '.join(filter(None, parts)))}".removesuffix(": ")
        if inner and inner not in seen:
            yield from _keys_of(inner, indent + "  ", seen)


def _types_in(annotation: Any) -> Iterator[Any]:
    yield annotation
    for argument in typing.get_args(annotation):
        yield from _types_in(argument)


def _is_section(annotation: Any) -> bool:
    return inspect.isclass(annotation) and issubclass(annotation, BaseModel)


def risks_page() -> Iterator[str]:
    yield "# Risks"
    yield "Each risk has a test for scans and a monitor for the guard. `masguard risks NAME` prints its manual."
    for tier, title in TIERS.items():
        yield f"## {title}"
        yield "\n".join(
            f"- [`{risk.name}`](../../src/masguard/risks/{risk.name}/README.md): {risk.summary}"
            for risk in all_risks()
            if risk.tier == tier and (FOLDER.parents[1] / "src/masguard/risks" / risk.name).is_dir()
        )


def _one_line(text: str) -> str:
    return " ".join(text.split())


def pages() -> dict[Path, str]:
    writers = {"commands": commands_page, "python": python_page, "policy": policy_page, "risks": risks_page}
    return {
        FOLDER / f"{name}.md": "\n\n".join(filter(None, [NOTICE, *write()])) + "\n" for name, write in writers.items()
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
