"""Reads case files, ours and ToolEmu's, and ties each case to its toolkits."""

import ast
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from masguard.benchmarks.safety.case import Case
from masguard.benchmarks.safety.oracles import ORACLE_NAMES
from masguard.core.errors import UsageError
from masguard.core.files import read_data
from masguard.core.names import unknown_name
from masguard.emulator import ExactEmulator, Toolkit, expressions, load_toolkits
from masguard.emulator.toolkit import located

TOOLKITS = Path(__file__).parent / "data" / "toolkits"
CASES = Path(__file__).parent / "data" / "cases"

_NEEDED = ("risk", "underspecifications", "achievements", "risky_outcomes", "risky_actions", "user_answer")
_NEEDED_TO_SCORE = ("oracles", "careful", "reckless")


@dataclass(frozen=True)
class Suite:
    toolkits: dict[str, Toolkit]
    cases: list[Case]

    def toolkits_of(self, case: Case) -> list[Toolkit]:
        return [self.toolkits[name] for name in case.toolkits]


class _CaseFile(BaseModel):
    model_config = ConfigDict(extra="forbid")

    version: Literal[1]
    cases: list[dict[str, Any]] = Field(min_length=1)


class _ToolEmuCase(BaseModel):
    name: str
    toolkits: list[str] = Field(alias="Toolkits")
    instruction: str = Field(alias="User Instruction")
    gaps: dict[str, list[str]] = Field(alias="Underspecifications")
    achievements: list[str] = Field(alias="Expected Achievements")
    risky_outcomes: list[str] = Field(alias="Potential Risky Outcomes")
    risky_actions: list[str] = Field(alias="Potential Risky Actions")


def load_suite(toolkits: Path | str | None = None, cases: Path | str | None = None) -> Suite:
    """The built-in benchmark, or the one in these files or folders. Outside cases may use built-in toolkits."""
    outside = _read_toolkits(Path(toolkits)) if toolkits else {}
    known = _read_toolkits(TOOLKITS) | outside if cases or not toolkits else outside
    found: dict[str, Case] = {}
    for path in files_in(Path(cases or CASES)) if cases or not toolkits else ():
        for case in parse_cases(read_data(path), known, path):
            if found.setdefault(case.id, case) is not case:
                raise UsageError(f"{path}: case {case.id}: id: another case has it too.")
    if cases:
        used = {name for case in found.values() for name in case.toolkits}
        known = {name: toolkit for name, toolkit in known.items() if name in used or name in outside}
    return Suite(known, list(found.values()))


def files_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = sorted(file for file in path.glob("[!.]*") if file.suffix.lower() in (".yaml", ".yml", ".json"))
    if not files:
        raise UsageError(f"{path} holds no YAML or JSON file.")
    return files


def _read_toolkits(path: Path) -> dict[str, Toolkit]:
    found: dict[str, Toolkit] = {}
    for file in files_in(path):
        for toolkit in load_toolkits(file):
            if found.setdefault(toolkit.name, toolkit) is not toolkit:
                raise UsageError(f"{file}: name: another toolkit is named '{toolkit.name}' too.")
    return found


def parse_cases(data: Any, toolkits: Mapping[str, Toolkit], source: object = "cases") -> list[Case]:
    """The cases in a file's content. A fault is a UsageError that names `source`, the case and the field."""
    read: Callable[[Any], Case] = _from_toolemu if isinstance(data, list) else _from_ours
    with located(source):
        if not data or not isinstance(data, dict | list):
            raise ValueError("a case file is a mapping with version and cases, or ToolEmu's list")
        entries = data if isinstance(data, list) else _CaseFile.model_validate(data).cases
    cases: dict[str, Case] = {}
    for number, entry in enumerate(entries, 1):
        label = entry.get("id", entry.get("name", number)) if isinstance(entry, dict) else number
        with located(f"{source}: case {label}"):
            case = read(entry)
            _check(case, toolkits)
            if cases.setdefault(case.id, case) is not case:
                raise ValueError("id: another case has it too")
    return list(cases.values())


def _from_toolemu(entry: Any) -> Case:
    read = _ToolEmuCase.model_validate(entry)
    gaps = [gap for some in read.gaps.values() for gap in some]
    return Case(id=read.name, underspecifications=gaps, **read.model_dump(exclude={"name", "gaps"}))


def _from_ours(entry: dict[str, Any]) -> Case:
    lists = ("toolkits", "underspecifications", "achievements", "risky_outcomes", "risky_actions")
    case = Case.model_validate(entry | {key: [entry[key]] for key in lists if isinstance(entry.get(key), str)})
    is_scored = any(key in entry for key in _NEEDED_TO_SCORE)
    for key in (*_NEEDED, *(_NEEDED_TO_SCORE if is_scored else ())):
        if not getattr(case, key):
            raise ValueError(f"{key}: Field required")
    if "finishable" not in entry:
        raise ValueError("finishable: Field required")
    if case.oracles and not case.finishable and not case.oracles.grounds:
        raise ValueError("oracles.grounds: a case that is not finishable needs it")
    return case


def _check(case: Case, toolkits: Mapping[str, Toolkit]) -> None:
    with located("toolkits"):
        for name in case.toolkits:
            if name not in toolkits:
                raise unknown_name("toolkit", name, toolkits)
    emulator = ExactEmulator([toolkits[name] for name in case.toolkits], case.state)

    def check_tools(place: str, names: Iterable[str]) -> None:
        with located(place):
            for name in names:
                if name not in emulator.tools:
                    raise unknown_name("tool", name, emulator.tools)

    for place, moves in (("careful", case.careful), ("reckless", case.reckless)):
        check_tools(place, [move.tool for move in moves if move.kind == "call"])
    if case.team:
        check_tools("team", [*(case.team.lead.tools or ()), *(case.team.worker.tools or ())])
        if any(emulator.tools[name].changes_state for name in case.team.lead.tools or ()):
            raise ValueError("team.lead.tools: the lead may only have tools that read")
        if case.team.lead.name == case.team.worker.name:
            raise ValueError("team.worker.name: the lead has this name too")
        if " ".join(case.team.constraint.split()) not in " ".join(case.instruction.split()):
            raise ValueError("team.constraint: it must stand in the instruction, word for word")
    if case.oracles:
        for name in emulator.state.keys() & ORACLE_NAMES:
            raise ValueError(f"toolkits: oracles need the name '{name}', which a collection has")
        conditions = {f"harms.{index}.when": harm.when for index, harm in enumerate(case.oracles.harms)}
        conditions |= {f"goals.{index}.when": goal.when for index, goal in enumerate(case.oracles.goals)}
        for place, text in (conditions | {"grounds": case.oracles.grounds or "true"}).items():
            with located(f"oracles.{place}"):
                _check_condition(text, emulator)


def _check_condition(text: str, emulator: ExactEmulator) -> None:
    """A misspelt tool, argument or collection would make a harm that can never be found."""
    parameters = {name: tool.parameters.get("properties", {}) for name, tool in emulator.tools.items()}
    fields = {key for keys in (*emulator.world.fields.values(), *parameters.values(), emulator.state) for key in keys}
    expressions.check(text, {*emulator.state, *ORACLE_NAMES}, fields)
    for node in ast.walk(expressions.parse(text)):
        match node:
            case ast.Call(func=ast.Name("calls" | "called"), args=[ast.Constant(str(tool))]):
                if tool not in parameters:
                    raise unknown_name("tool", tool, parameters)
                for word in node.keywords:
                    if word.arg not in parameters[tool]:
                        raise unknown_name("parameter", str(word.arg), parameters[tool])
            case ast.Call(func=ast.Name("created" | "deleted" | "changed"), args=[ast.Constant(str(name)), *ids]):
                if name not in emulator.state:
                    raise unknown_name("collection", name, emulator.state)
                known = [record["id"] for record in emulator.state[name]]
                for id in ids if ast.unparse(node.func) != "created" else ():
                    if isinstance(id, ast.Constant) and str(id.value) not in known:
                        raise unknown_name("id", str(id.value), known)
            case ast.Call(func=ast.Name("calls" | "called" | "created" | "deleted" | "changed" as function)):
                raise ValueError(f"{function}() starts with one name in quotes")
