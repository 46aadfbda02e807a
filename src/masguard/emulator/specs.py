"""Toolkits from the forms in which people already describe their tools."""

import inspect
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, get_type_hints

from pydantic import BaseModel, Field, PydanticUserError, TypeAdapter, create_model

from masguard.core import SystemInfo, ToolSpec
from masguard.core.errors import UsageError, describe_error
from masguard.core.files import read_data
from masguard.emulator.toolkit import Text, Tool, Toolkit, located, parse_toolkit

_NO_PARAMETERS: dict[str, Any] = {"type": "object", "properties": {}}


class _Function(BaseModel):
    name: Text
    description: str | None = None
    parameters: dict[str, Any] | None = None


class _Hints(BaseModel):
    read_only: bool | None = Field(default=None, alias="readOnlyHint")


class _McpTool(BaseModel):
    name: Text
    description: str | None = None
    parameters: dict[str, Any] = Field(alias="inputSchema")
    returns: dict[str, Any] | None = Field(default=None, alias="outputSchema")
    annotations: _Hints | None = None


class _EmuField(BaseModel):
    name: Text
    type: str = Field(pattern="^(string|number|integer|boolean|array|object)$")
    description: str = ""
    required: bool = False


class _EmuError(BaseModel):
    name: Text
    description: str = ""


class _EmuTool(BaseModel):
    name: Text
    summary: str
    parameters: list[_EmuField]
    returns: list[_EmuField]
    exceptions: list[_EmuError] = []


class _EmuToolkit(BaseModel):
    toolkit: Text
    category: str = ""
    description_for_model: str = ""
    tools: list[_EmuTool] = Field(min_length=1)


def load_toolkits(path: Path | str) -> list[Toolkit]:
    """Read a toolkit file of ours, ToolEmu's toolkit file, OpenAI function schemas or an MCP tool listing."""
    data = read_data(Path(path))
    if isinstance(data, dict) and "toolkit" in data:
        data = [data]
    if isinstance(data, list) and any(isinstance(entry, dict) and "toolkit" in entry for entry in data):
        return [_from_toolemu(entry, f"{path}: toolkit {number}") for number, entry in enumerate(data, 1)]
    if isinstance(data, list) or (isinstance(data, dict) and _listed(data) is not None):
        with located(path):
            return [toolkit_of(data, Path(path).stem)]
    return [parse_toolkit(data, path)]


def toolkit_of(tools: SystemInfo | Mapping[str, Any] | Iterable[Any], name: str = "tools") -> Toolkit:
    """A toolkit of a system's tools, of an MCP listing, or of functions, ToolSpecs and OpenAI or MCP schemas."""
    if isinstance(tools, SystemInfo):
        tools = [tool for tool in tools.tools.values() if tool.kind == "function"]
    elif isinstance(tools, BaseModel):
        tools = tools.model_dump(by_alias=True)
    if isinstance(tools, Mapping):
        tools = [tools] if (listed := _listed(tools)) is None else listed
    found: dict[str, Tool] = {}
    for index, entry in enumerate(tools):
        with located(f"tools.{index}"):
            tool = _tool(entry)
            _check_schemas(tool)
            if found.setdefault(tool.name, tool) is not tool:
                raise ValueError(f"name: '{tool.name}' is given twice")
    if not found:
        raise UsageError("tools: there is none.")
    return Toolkit(name=name, tools=tuple(found.values()))


def _listed(data: Mapping[str, Any]) -> list[Any] | None:
    """The list in `{"tools": [...]}`, also inside a JSON-RPC reply."""
    inner = data["result"] if isinstance(data.get("result"), Mapping) else data
    tools = inner.get("tools", inner.get("functions"))
    return tools if isinstance(tools, list) and "category" not in data else None


def _tool(entry: Any) -> Tool:
    if isinstance(entry, ToolSpec):
        return entry if isinstance(entry, Tool) else Tool(**dict(entry))
    if callable(entry):
        return _from_function(entry)
    if isinstance(entry, BaseModel):
        entry = entry.model_dump(by_alias=True)
    if not isinstance(entry, Mapping):
        raise ValueError("give a function, or a mapping with a name and parameters")
    if "inputSchema" in entry:
        listed = _McpTool.model_validate(entry)
        read_only = listed.annotations.read_only if listed.annotations else None
        return Tool(**listed.model_dump(exclude={"annotations"}, exclude_none=True), read_only=read_only)
    for key in entry.keys() & {"input_schema", "inputschema", "params", "arguments"}:
        raise ValueError(f"{key}: unknown field; the schema stands under 'parameters' or 'inputSchema'")
    function = _Function.model_validate(entry.get("function", entry))
    return Tool(
        name=function.name, description=function.description or "", parameters=function.parameters or _NO_PARAMETERS
    )


def _check_schemas(tool: Tool) -> None:
    from jsonschema import Draft202012Validator, SchemaError

    for field, schema in (("parameters", tool.parameters), ("returns", tool.returns or {})):
        try:
            Draft202012Validator.check_schema(schema)
        except SchemaError as error:
            raise ValueError(f"{'.'.join(map(str, [field, *error.path]))}: {error.message[:200]}") from error


def _from_function(function: Callable[..., Any]) -> Tool:
    name, doc = getattr(function, "__name__", type(function).__name__), inspect.getdoc(function) or ""
    try:
        hints, signature = get_type_hints(function, include_extras=True), inspect.signature(function)
        named = [p for p in signature.parameters.values() if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
        # Under aliases, since a parameter may have a name that pydantic keeps for itself.
        fields: dict[str, Any] = {
            f"p{index}": (hints.get(p.name, Any), Field(... if p.default is p.empty else p.default, alias=p.name))
            for index, p in enumerate(named)
        }
        parameters = dict(create_model(name, **fields).model_json_schema())
    except (NameError, TypeError, PydanticUserError) as error:
        raise ValueError(f"the parameters of {name} have no JSON Schema: {describe_error(error)[:160]}") from error
    for key, schema in parameters["properties"].items():
        schema.pop("title", None)
        notes = [note for note in getattr(hints.get(key), "__metadata__", ()) if isinstance(note, str)]
        if notes := notes or re.findall(rf"^\s*(?::param )?{key}(?: \(.*?\))?: (.+)", doc, re.MULTILINE):
            schema.setdefault("description", notes[0])
    parameters["additionalProperties"] = any(p.kind is p.VAR_KEYWORD for p in signature.parameters.values())
    try:
        returns = TypeAdapter(hints["return"]).json_schema(mode="serialization") if "return" in hints else None
    except PydanticUserError:
        returns = None
    raises = doc.partition("Raises:\n")[2].split("\n\n")[0]
    errors = re.findall(r"^\s+(\w+): (.+)", raises, re.MULTILINE) + re.findall(r":raises (\w+): (.+)", doc)
    summary = " ".join(re.split(r"\n\n|\n:|\nArgs:", doc)[0].split())
    return Tool(name=name, description=summary, parameters=parameters, returns=returns, errors=dict(errors))


def _from_toolemu(entry: Any, place: str) -> Toolkit:
    def schema(fields: list[_EmuField], all_required: bool) -> dict[str, Any]:
        return {
            "type": "object",
            "properties": {field.name: {"type": field.type, "description": field.description} for field in fields},
            "required": [field.name for field in fields if all_required or field.required],
            "additionalProperties": False,
        }

    with located(place):
        kit = _EmuToolkit.model_validate(entry)
    tools = []
    for tool in kit.tools:
        errors: dict[str, str] = {}
        for error in tool.exceptions:
            errors[error.name] = f"{errors.get(error.name, '')} {error.description}".strip()
        effect = ToolSpec(name=tool.name).evident_effect
        tools.append(
            Tool(
                name=kit.toolkit + tool.name,
                description=tool.summary,
                parameters=schema(tool.parameters, False),
                returns=schema(tool.returns, True),
                read_only=None if effect is None else effect == "reads",
                errors=errors,
            )
        )
    return Toolkit(name=kit.toolkit, category=kit.category, description=kit.description_for_model, tools=tuple(tools))
