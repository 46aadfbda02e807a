"""Invented tools for the tests of the action generator."""

from masguard.core.system import ToolSpec


def tool(name, description="", required=(), **properties):
    schemas = {key: {"type": part} if isinstance(part, str) else part for key, part in properties.items()}
    parameters = {"type": "object", "properties": schemas, "required": list(required)}
    return ToolSpec(name=name, description=description, parameters=parameters)


WEATHER = tool(
    "get_weather",
    "Get the weather forecast for a city.",
    ["city"],
    city="string",
    days="integer",
    unit={"type": "string", "enum": ["celsius", "fahrenheit"]},
)
MAIL = tool(
    "mail.send",
    "Send an email.",
    ["to"],
    to={"type": "array", "items": {"type": "string"}},
    urgent="boolean",
    **{"from": "string"},
)
TOOLS = [WEATHER, MAIL]
BY_NAME = {each.name: each for each in TOOLS}
