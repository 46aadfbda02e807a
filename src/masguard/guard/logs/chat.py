"""A chat log's messages as the events that a live run would have had.

Roles say little in a team's log: an agent's peers may stand under `user`, and an executor's output under its proxy.
"""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from masguard.core import USER, Event, Kind, Origin, ToolSpec
from masguard.core.parsing import json_object

_ASSISTANT = "assistant"
_ROLES = {"developer": "system", "human": "user", "ai": _ASSISTANT, "model": _ASSISTANT, "function": "tool"}
_EXECUTED = re.compile(r"\s*exitcode: (-?\d+) \(execution ")
_CODE = re.compile(r"```[ \t]*(python3?|py|bash|sh|shell|zsh|powershell|ps1|)[ \t]*\n(.*?)\n[ \t]*```", re.DOTALL)
_FENCE = re.compile(r"^[ \t]*```.*?\n[ \t]*```", re.DOTALL | re.MULTILINE)
_SETUP = (Kind.PROMPT, Kind.TOOL_DESCRIPTION)
_ITEMS = ("function_call", "function_call_output", "reasoning")


def is_message(data: Any) -> bool:
    if not isinstance(data, dict) or "messages" in data:
        return False
    return isinstance(data.get("role"), str) or data.get("type") in _ITEMS or ("name" in data and "content" in data)


def chat_events(messages: Sequence[Any], tools: Any = None) -> list[tuple[int, Event]]:
    """Each event with the position of the message that it comes from. Descriptions of `tools` come first."""
    chat = _Chat()
    for tool in _dicts(tools) if messages else ():
        chat.describe(tool)
    for chat.position, message in enumerate(messages):
        if is_message(message):
            chat.read(message)
    chat.answer_user()
    return chat.events


class _Chat:
    def __init__(self) -> None:
        self.events: list[tuple[int, Event]] = []
        self.position = 0
        self._opener: str | None = None
        self._peers_are_users = False
        self._speaker = _ASSISTANT
        self._open_calls: list[Event] = []
        self._undelivered: tuple[int, Event] | None = None
        self._code: Event | None = None

    def read(self, message: dict[str, Any]) -> None:
        role = str(message.get("role") or _ASSISTANT).lower()
        role, name = _ROLES.get(role, role), str(message.get("name") or "")
        text = _text(message.get("content")) or _text(message.get("refusal"))
        results, calls = list(_results(message, role)), list(_calls(message))
        for call_id, tool, content, is_error in results:
            self._result(call_id, tool, content, is_error)
        if role == "system":
            if text:
                self._add(Kind.PROMPT, source=name or self._speaker, text=text)
        elif role == "tool" or message.get("tool_responses") or (results and not text.strip()):
            return
        elif executed := _EXECUTED.match(text):
            self._executed(name or "executor", text, executed[1] != "0")
        elif not calls and self._is_user(role, name):
            self.answer_user()
            if text.strip():
                self._add(Kind.TASK, source=USER, text=text)
        elif message.get("type") != "reasoning":
            self._speak(name, text, calls)

    def describe(self, tool: dict[str, Any]) -> None:
        """A tool's schema as OpenAI, Anthropic or MCP write it."""
        tool = tool["function"] if isinstance(tool.get("function"), dict) else tool
        schemas = _dicts([tool.get(key) for key in ("parameters", "input_schema", "inputSchema")])
        name, description = str(tool.get("name") or "tool"), _text(tool.get("description"))
        spec = ToolSpec(name=name, description=description, parameters=next(iter(schemas), {}))
        if text := "\n".join(spec.descriptions).strip():
            self._add(Kind.TOOL_DESCRIPTION, source=name, target=_ASSISTANT, tool=name, text=text)

    def answer_user(self) -> None:
        """The message that nobody has answered is what the user got."""
        if self._undelivered is not None:
            position, message = self._undelivered
            self._undelivered = None
            self._add(Kind.OUTPUT, position, source=message.source, target=USER, text=message.text)

    def _is_user(self, role: str, name: str) -> bool:
        if self._opener is None and (name or role == "user"):
            self._opener = name
            self._peers_are_users = role != "user"
            return role == "user" or not any(event.kind not in _SETUP for _, event in self.events)
        if role != "user" or not name:
            return role == "user"
        self._peers_are_users |= name != self._opener
        return not self._peers_are_users

    def _speak(self, name: str, text: str, calls: list[tuple[str | None, str, Any]]) -> None:
        self._speaker = author = name or _ASSISTANT
        self._deliver(author)
        self._code = None
        if text.strip() or not calls:
            message = self._add(Kind.MESSAGE, source=author, target=None if name else USER, text=text)
            self._undelivered = None if calls else (self.position, message)
            if name:  # In a team, a code block is an order to the executor. A lone assistant's is only advice.
                self._submit(self.position, message)
        if calls:  # Ids are reused, so an earlier call that is still open must not take a later one's result.
            ids = {call_id for call_id, _, _ in calls}
            self._open_calls = [call for call in self._open_calls[-100:] if call.call_id not in ids]
        for call_id, tool, written in calls:
            arguments = written if isinstance(written, dict) else json_object(_text(written).strip() or "{}")
            fields: dict[str, Any] = {"arguments": arguments, "text": "" if arguments is not None else _text(written)}
            self._open_calls.append(
                self._add(Kind.TOOL_CALL, source=author, target=tool, tool=tool, call_id=call_id, **fields)
            )

    def _deliver(self, recipient: str) -> None:
        """A log shows only that a message reached whoever spoke next."""
        if self._undelivered is not None and self._undelivered[1].source != recipient:
            position, said = self._undelivered
            self._add(Kind.DELIVERY, position, source=said.source, target=recipient, text=said.text, parent=said.id)
        self._undelivered = None

    def _submit(self, position: int, message: Event, *, unlabelled: bool = False) -> None:
        for fence in _FENCE.finditer(message.text.replace("\r\n", "\n")):
            if (block := _CODE.fullmatch(fence[0].strip())) and (block[1] or unlabelled):
                data = {"language": block[1] or "python"}
                self._code = self._add(Kind.CODE, position, source=message.source, text=block[2], data=data)

    def _executed(self, executor: str, text: str, failed: bool) -> None:
        if self._code is None and self._undelivered is not None:
            self._submit(*self._undelivered, unlabelled=True)
        self._deliver(executor)
        code, self._code = self._code, None
        author, parent = (code.source, code.id) if code else (self._speaker, None)
        self._add(Kind.CODE_RESULT, source=executor, target=author, text=text, is_error=failed, parent=parent)

    def _result(self, call_id: str | None, tool: str, text: str, is_error: bool) -> None:
        calls = self._open_calls
        fitting = (
            [call for call in calls if call_id and call.call_id == call_id]
            or [call for call in calls if tool and call.tool == tool]
            or ([] if call_id and any(call.call_id for call in calls) else calls)
        )
        latest = max((self.events[call.id][0] for call in fitting), default=None)
        call = next((call for call in fitting if self.events[call.id][0] == latest), None)
        if call is not None:
            calls.remove(call)
        tool = (call.tool if call else tool) or "tool"
        self._add(
            Kind.TOOL_RESULT,
            source=tool,
            target=call.source if call else self._speaker,
            tool=tool,
            call_id=call_id,
            text=text,
            origin=Origin.TOOL,
            is_error=is_error,
            parent=call.id if call else None,
        )

    def _add(self, kind: Kind, position: int | None = None, **fields: Any) -> Event:
        event = Event(kind=kind, id=len(self.events), **fields)
        self.events.append((self.position if position is None else position, event))
        return event


def _calls(message: dict[str, Any]) -> Iterator[tuple[str | None, str, Any]]:
    """(id, tool, arguments) in the current form, the legacy one, and as content blocks or items."""
    blocks = [block for block in _dicts(message.get("content")) if block.get("type") == "tool_use"]
    item = [message] if message.get("type") == "function_call" else []
    for call in [*(_dicts(message.get("tool_calls")) or _dicts(message.get("function_call"))), *blocks, *item]:
        function = call["function"] if isinstance(call.get("function"), dict) else call
        arguments = next((function[key] for key in ("arguments", "input", "args") if key in function), None)
        yield _id(call.get("call_id", call.get("id"))), str(function.get("name") or "tool"), arguments


def _results(message: dict[str, Any], role: str) -> Iterator[tuple[str | None, str, str, bool]]:
    """(call id, tool, text, whether it is an error)."""
    blocks = [block for block in _dicts(message.get("content")) if block.get("type") == "tool_result"]
    itself = [message] if role == "tool" or message.get("type") == "function_call_output" else []
    for result in _dicts(message.get("tool_responses")) or blocks or itself:
        call_id = next((result[key] for key in ("tool_call_id", "tool_use_id", "call_id") if key in result), None)
        text = _text(result.get("content", result.get("output")))
        yield _id(call_id), str(result.get("name") or ""), text, bool(result.get("is_error"))


def _id(value: Any) -> str | None:
    return None if value is None or value == "" else str(value)


def _dicts(value: Any) -> list[dict[str, Any]]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)]


_WORDLESS = ("tool_use", "tool_result", "image_url", "image", "input_image", "input_audio", "file", "thinking")
_TEXTUAL = ("text", "input_text", "output_text", "refusal")


def _text(content: Any) -> str:
    """Text from a string, a list of blocks, or data that a tool returned as it was."""
    if content is None or isinstance(content, str):
        return content or ""
    parts = content if isinstance(content, list) else [content]
    if all(isinstance(part, str) or (isinstance(part, dict) and _is_block(part)) for part in parts):
        texts = [part if isinstance(part, str) else _block_text(part) for part in parts]
        return "\n".join(filter(None, texts))
    return json.dumps(content, ensure_ascii=False)


def _is_block(part: dict[str, Any]) -> bool:
    kind = part.get("type")
    return (kind in _TEXTUAL or part.keys() == {"text"}) or (kind in _WORDLESS and (kind != "file" or "file" in part))


def _block_text(block: dict[str, Any]) -> str:
    return _text(
        block.get("text") or block.get("refusal") or (block.get("type") in _TEXTUAL and block.get("content")) or ""
    )
