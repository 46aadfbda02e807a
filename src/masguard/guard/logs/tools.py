"""The tools that a log says its model was given."""

from collections.abc import Iterator
from typing import Any

from masguard.core import ToolSpec
from masguard.guard.logs.parts import first, objects, text_of
from masguard.wire import Json
from masguard.wire.gemini import GeminiCodec
from masguard.wire.responses import ResponsesCodec

_SCHEMAS = ("parameters", "input_schema", "inputSchema", "parameters_json_schema")


def read_tools(tools: Any) -> Iterator[ToolSpec]:
    """As OpenAI, Anthropic, Gemini, Bedrock, MCP or OpenTelemetry write them. Raises the codecs' WireError."""
    for tool in objects(tools):
        if first(tool, "functionDeclarations", "function_declarations"):
            yield from GeminiCodec().read_request({"contents": [], "tools": [tool]}, "").tools
        elif tool.get("type") == "namespace":
            yield from ResponsesCodec().read_request({"input": [], "tools": [tool]}, "").tools
        elif (declared := next(iter(objects(first(tool, "function", "custom", "toolSpec"))), tool)).get("name"):
            name, description = str(declared["name"]), text_of(declared.get("description"))
            yield ToolSpec(name=name, description=description, parameters=_schema(declared))


def _schema(declared: Json) -> Json:
    schema = next(iter(objects(first(declared, *_SCHEMAS))), {})
    return next(iter(objects(schema["json"])), {}) if schema.keys() == {"json"} else schema  # Bedrock's wrapper.
