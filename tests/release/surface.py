"""Describes masguard's public surface as plain data. `make.py` stores the release's, and the tests describe today's."""

import ast
import dataclasses
import enum
import inspect
import re
import textwrap
from pkgutil import resolve_name

import typer
from pydantic import BaseModel

PROTOCOLS = ("__call__", "__enter__", "__aenter__", "__iter__", "__len__", "__getitem__")


def arguments_of(function):
    """Each argument as `name`, `name=` if it is optional, `*` or `**`. Those after `*` or `|` are given by keyword."""
    found = []
    for argument in inspect.signature(function).parameters.values():
        if argument.kind is argument.VAR_POSITIONAL:
            found.append("*")
        elif argument.kind is argument.VAR_KEYWORD:
            found.append("**")
        elif argument.name not in ("self", "cls") and not argument.name.startswith("_"):
            if argument.kind is argument.KEYWORD_ONLY and not {"*", "|"} & set(found):
                found.append("|")
            found.append(argument.name + ("" if argument.default is argument.empty else "="))
    return " ".join(found)


def broken_calls(released, current):
    """The ways in which a call that fitted the arguments `released` may not fit `current`."""
    old, new = released.split(), current.split()
    problems = [f"{mark} is gone" for mark in ("*", "**") if mark in old and mark not in new]
    if _positional(new)[: len(_positional(old))] != _positional(old):
        problems.append(f"the positional arguments were {_positional(old)}")
    for name in old:
        if name not in ("*", "**", "|") and not {name, name.rstrip("=") + "="} & set(new):
            problems.append(f"{name.rstrip('=')} is gone or has become required")
    return problems + [f"{name} is new and required" for name in new if name.isidentifier() and name not in old]


def _positional(arguments):
    end = next((place for place, name in enumerate(arguments) if name in ("*", "**", "|")), None)
    return [name.rstrip("=") for name in arguments[:end]]


def members_of(cls):
    """The public methods, properties, fields and instance attributes that masguard gives a class."""
    names = set(cls.model_fields) if issubclass(cls, BaseModel) else set()
    names.update(cls.__members__ if issubclass(cls, enum.Enum) else ())
    names.update(field.name for field in (dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else ()))
    for base in cls.__mro__:
        if base.__module__.startswith("masguard"):
            names.update(vars(base), inspect.get_annotations(base), _assigned_in(base))
    return {name for name in names if name in PROTOCOLS or not name.startswith(("_", "model_config"))}


def _assigned_in(cls):
    private = [inspect.unwrap(each) for name, each in vars(cls).items() if name[0] == "_" and inspect.isfunction(each)]
    for method in private:
        if not method.__code__.co_filename.startswith("<"):  # Those that a dataclass generates have no source.
            for node in ast.walk(ast.parse(textwrap.dedent(inspect.getsource(method)))):
                is_set = isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
                if is_set and ast.unparse(node.value) == "self":
                    yield node.attr


def describe(path, built_by_users=True):
    """A name's arguments under "()", and its members. A member that cannot be called has None."""
    thing, found = resolve_name(path), {}
    is_class = inspect.isclass(thing)
    own_arguments = is_class and built_by_users and not issubclass(thing, enum.Enum | BaseException)
    if inspect.isfunction(thing) or own_arguments:
        found["()"] = arguments_of(thing)
    for name in sorted(members_of(thing)) if is_class else ():
        member = getattr(thing, name, None)
        is_method = callable(member) and inspect.isroutine(member) and name not in PROTOCOLS
        found[name] = arguments_of(member) if is_method else None
    return found


def commands():
    """Each command's flags, the values of those that take a choice, and its number of positional arguments."""
    from masguard.cli import app

    found = {}

    def visit(name, command):
        flags = [each for each in command.params if each.param_type_name == "option"]
        found[name] = {
            "flags": sorted(spelling for flag in flags for spelling in (*flag.opts, *flag.secondary_opts)),
            "switches": sorted(flag.opts[0] for flag in flags if flag.is_flag),
            "repeatable": sorted(flag.opts[0] for flag in flags if flag.multiple),
            "choices": [f"{flag.opts[0]} {value}" for flag in flags for value in _choices(flag, command)],
            "positional": len(command.params) - len(flags),
            "required": sorted(each.name for each in command.params if each.required),
        }
        for part, inner in getattr(command, "commands", {}).items():
            visit(f"{name} {part}", inner)

    visit("masguard", typer.main.get_command(app))
    return found


def _choices(flag, command):
    usage = (flag.get_help_record(typer.Context(command)) or [""])[0]
    return re.findall(r"[a-z][\w-]*", usage.rpartition(" ")[2]) if "|" in usage else []


def risk_tests():
    """Each risk's methods, which a cases file can name, and its settings for `risk_settings=`."""
    from masguard.risks import all_risks
    from masguard.risks.testing import RiskTest

    tests = {risk.name: RiskTest.of(risk) for risk in all_risks()}
    return {name: {"methods": list(test.methods), "settings": list(test.settings)} for name, test in tests.items()}
