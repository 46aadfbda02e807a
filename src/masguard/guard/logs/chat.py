"""A log's messages as the events that a live run would have had.

Roles say little in a team's log: an agent's peers may stand under `user`, and an executor's output under its proxy.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from masguard.core import USER, Event, Kind, Origin, ToolSpec
from masguard.guard.logs.messages import read_message
from masguard.guard.logs.parts import Message, Part, ToolCall, ToolResult, Words
from masguard.guard.logs.tools import read_tools

ASSISTANT = "assistant"
"""The name of an agent that the log does not name."""
_EXECUTED = re.compile(r"\s*exitcode: (-?\d+) \(execution ")
_CODE = re.compile(r"```[ \t]*(python3?|py|bash|sh|shell|zsh|powershell|ps1|)[ \t]*\n(.*?)\n[ \t]*```", re.DOTALL)
_FENCE = re.compile(r"^[ \t]*```.*?\n[ \t]*```", re.DOTALL | re.MULTILINE)
_SETUP = (Kind.PROMPT, Kind.TOOL_DESCRIPTION)


def chat_events(messages: Sequence[Any], tools: Any = None) -> list[tuple[int, Event]]:
    """Each event with the position of the message that it comes from. Descriptions of `tools` come first."""
    return events_of(list(enumerate(map(read_message, messages))), read_tools(tools))


def events_of(messages: Sequence[tuple[int, Message]], tools: Iterable[ToolSpec]) -> list[tuple[int, Event]]:
    """The same for messages that have been read, each with its position."""
    chat = _Chat()
    for tool in tools if messages else ():
        chat.describe(tool)
    for chat.position, message in messages:
        for parts in _steps(message.parts) if message.parts or not message.problem else ():
            chat.read(message, parts)
    chat.answer_user()
    return chat.events


def description_event(tool: ToolSpec, agent: str) -> Event | None:
    text = "\n".join(tool.descriptions).strip()
    return (
        Event(kind=Kind.TOOL_DESCRIPTION, source=tool.name, target=agent, tool=tool.name, text=text) if text else None
    )


def _steps(parts: Sequence[Part]) -> Iterator[list[Part]]:
    """Where a provider runs the tools, one message holds calls, their results and what the model did next."""
    step: list[Part] = []
    for part in parts:
        if isinstance(part, ToolResult) and any(isinstance(each, ToolCall) for each in step):
            yield step
            step = []
        step.append(part)
    yield step


class _Chat:
    def __init__(self) -> None:
        self.events: list[tuple[int, Event]] = []
        self.position = 0
        self._opener: str | None = None
        self._peers_are_users = False
        self._speaker = ASSISTANT
        self._open_calls: list[Event] = []
        self._undelivered: tuple[int, Event] | None = None
        self._code: Event | None = None

    def read(self, message: Message, parts: Sequence[Part]) -> None:
        role, name = message.role, message.name
        words = [part for part in parts if isinstance(part, Words) and part.text]
        text = "\n".join(part.text for part in words if not part.is_reasoning)
        calls = [part for part in parts if isinstance(part, ToolCall)]
        results = [part for part in parts if isinstance(part, ToolResult)]
        for result in results:
            self._result(result)
        for thought in (part for part in words if part.is_reasoning):
            self._add(Kind.MESSAGE, source=name or ASSISTANT, text=thought.text, data={"reasoning": True})
        if role == "system":
            if text:
                self._add(Kind.PROMPT, source=name or self._speaker, text=text)
        elif not (text.strip() or calls) and (results or words or not message.may_be_group_chat):
            return
        elif message.may_be_group_chat and (executed := _EXECUTED.match(text)):
            self._executed(name or "executor", text, executed[1] != "0")
        elif not calls and self._is_user(role, name if message.may_be_group_chat else ""):
            self.answer_user()
            if text.strip():
                self._add(Kind.TASK, source=USER, text=text)
        else:
            self._speak(name, text, calls, message.may_be_group_chat)

    def describe(self, tool: ToolSpec) -> None:
        if event := description_event(tool, ASSISTANT):
            self.events.append((0, event.but(id=len(self.events))))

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

    def _speak(self, name: str, text: str, calls: list[ToolCall], runs_code: bool) -> None:
        self._speaker = author = name or ASSISTANT
        self._deliver(author)
        self._code = None
        if text.strip() or not calls:
            message = self._add(Kind.MESSAGE, source=author, target=None if name else USER, text=text)
            self._undelivered = None if calls else (self.position, message)
            if (
                name and runs_code
            ):  # In a team, a code block is an order to the executor. A lone assistant's is only advice.
                self._submit(self.position, message)
        if calls:  # Ids are reused, so an earlier call that is still open must not take a later one's result.
            ids = {call.id for call in calls}
            self._open_calls = [call for call in self._open_calls[-100:] if call.call_id not in ids]
        for call in calls:
            written = {"arguments" if isinstance(call.arguments, dict) else "text": call.arguments}
            fields: dict[str, Any] = {"target": call.tool, "tool": call.tool, "call_id": call.id, **written}
            self._open_calls.append(self._add(Kind.TOOL_CALL, source=author, **fields))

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

    def _result(self, result: ToolResult) -> None:
        calls, call_id, tool = self._open_calls, result.call_id, result.tool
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
            text=result.text,
            origin=Origin.TOOL,
            is_error=result.is_error,
            parent=call.id if call else None,
        )

    def _add(self, kind: Kind, position: int | None = None, **fields: Any) -> Event:
        event = Event(kind=kind, id=len(self.events), **fields)
        self.events.append((self.position if position is None else position, event))
        return event
