"""Pydantic AI needs no adapter, but its model writes a typed answer as a call, which must reach the app."""

import sys
from typing import Any

from masguard.boundary.patching import Body, patch
from masguard.boundary.tap import Tap


def install() -> None:
    if tool := getattr(sys.modules["pydantic_ai"], "ToolsetTool", None):
        patch(tool, "__init__", _offering)


def _offering(tap: Tap, original: Body, tool: Any, *arguments: Any, **options: Any) -> None:
    """An output function is the user's code, and so a tool like any other. So is whatever is not recognised here."""
    original(tool, *arguments, **options)
    definition = tool.tool_def
    processor = getattr(tool.toolset, "processors", {}).get(definition.name) if definition.kind == "output" else None
    if getattr(processor, "_function_schema", True) is None and not getattr(processor, "_choice_values", None):
        tap.output_tools.add((definition.name, definition.description or ""))
