"""The two ways in which a model writes a call, as far as a decoder must know them to lead it through one."""

import json
import re
from typing import Any

from masguard.models.base import ToolCall
from masguard.models.parsing import CALL_OPEN
from masguard.tooluse.actions import write_call, write_value


class Spelling:
    """`name(key="value")`."""

    begins = re.compile(r"\s*([\w.-]+)\(")
    """Finds the tool's name."""
    close = ")"

    def name(self, name: str) -> str:
        return f"{name}("

    def unclosed(self, call: ToolCall) -> str:
        return write_call(call)[:-1]

    def key(self, name: str) -> str:
        return f"{name}="

    def value(self, value: Any) -> str:
        return write_value(value)


class TaggedSpelling(Spelling):
    """JSON between `<tool_call>` tags, on which some models were trained."""

    start = f'{CALL_OPEN}\n{{"name": "'
    begins = re.compile(r'[^{]*\{\s*"name":\s*"([^"]*)"')
    close = "}}\n"

    def name(self, name: str) -> str:
        return f'{self.start}{name}",'

    def unclosed(self, call: ToolCall) -> str:
        return f'{self.name(call.name)} "arguments": {self.value(call.arguments)[:-1]}'

    def key(self, name: str) -> str:
        return f"{self.value(name)}: "

    def value(self, value: Any) -> str:
        return json.dumps(value, ensure_ascii=False)
