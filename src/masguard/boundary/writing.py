"""The second half of a model turn: what the model wrote passes the channel, and each call finds who answers it."""

import json
from dataclasses import dataclass, field

from masguard.boundary.dialogue import Dialogue
from masguard.boundary.gate import result_event
from masguard.boundary.joining import Joined, edits, joined
from masguard.boundary.ledger import Entry
from masguard.boundary.speaker import Speaker, ToolHandling
from masguard.boundary.steps import Request, Steps
from masguard.boundary.tap import Tap
from masguard.boundary.typed_output import fitted
from masguard.core import Event, Kind, Outcome, Passage, ToolSpec
from masguard.core.parsing import json_object
from masguard.wire import Call, Json, ReplyEdit, WireReply, WireRequest


@dataclass
class CheckedReply:
    texts: dict[int, str] = field(default_factory=dict)
    arguments: dict[int, Json] = field(default_factory=dict)
    answers: dict[int, Event] = field(default_factory=dict)
    """The results of the calls that masguard has answered, which the app must not get. All by position."""
    entries: list[Entry] = field(default_factory=list)
    is_refused: bool = False
    """Whether one of those was blocked."""

    @property
    def edit(self) -> ReplyEdit:
        return ReplyEdit(self.texts, self.arguments)


def check_reply(tap: Tap, speaker: Speaker, request: WireRequest, reply: WireReply) -> Steps[CheckedReply]:
    checked, messages = CheckedReply(), joined(reply.texts)
    for call in reply.hosted_calls:
        _record_hosted(tap, speaker, call)
    for message in messages:
        if message.text.strip():
            message.text = yield from _passed(tap, speaker, message, bool(reply.calls))
        if message.role == "assistant" and message.text != message.written:
            message.text = speaker.said = fitted(message.text, message.written, request.reply_schema)
    checked.texts = edits(messages)
    for position, call in enumerate(reply.calls):
        yield from _check_call(tap, speaker, request, call, position, checked)
    return checked


def _passed(tap: Tap, speaker: Speaker, message: Joined, has_calls: bool) -> Steps[str]:
    if message.role == "result":
        tool = message.tool or "hosted tool"
        event = Event(kind=Kind.TOOL_RESULT, source=tool, target=speaker.name, tool=tool, call_id=message.call_id)
    elif message.role == "reasoning":
        shown = {"to_user": True} if tap.in_session else {}  # A stream's reader gets it, whoever the reply is for.
        event = Event(kind=Kind.MESSAGE, source=speaker.name, data={"reasoning": True, **shown})
    else:
        return (yield from _say(tap, speaker, message.text, not (has_calls and speaker.may_go_on)))
    passed: Event = yield event.but(text=message.text)
    return passed.text


def _say(tap: Tap, speaker: Speaker, text: str, is_final: bool = True) -> Steps[str]:
    if Kind.MESSAGE not in speaker.omits:
        text = yield from Dialogue.of(tap).say(speaker.name, speaker.addressee, text, speaker.to_user and is_final)
    speaker.said = text
    return text


def _record_hosted(tap: Tap, speaker: Speaker, call: Call) -> None:
    handling = ToolHandling(ToolSpec(name=call.name, kind="hosted"))
    tap.channel.record(handling.event(speaker.name, call.arguments, call.id))
    if not tap.isolated:
        tap.unchecked(
            "hosted_tool", f"The provider ran '{call.name}' for {speaker.name}, where no call can be stopped."
        )


def _check_call(
    tap: Tap, speaker: Speaker, request: WireRequest, call: Call, position: int, checked: CheckedReply
) -> Steps[None]:
    handling = speaker.tools.get(call.name) or ToolHandling(ToolSpec(name=call.name))
    arguments = call.arguments
    if isinstance(arguments, dict) and handling.is_output:
        text = yield from _say(tap, speaker, written := json.dumps(arguments, ensure_ascii=False))
        schema = next((tool.parameters for tool in request.tools if tool.name == call.name), None)
        arguments = arguments if text == written else json_object(fitted(text, written, schema)) or {"error": text}
    elif isinstance(arguments, dict):
        arguments = yield from _spoken(tap, speaker, handling, arguments)
    # A framework answers unreadable arguments by itself, or mends them in a way of its own.
    is_gated = handling.is_gated and isinstance(arguments, dict)
    entry = Entry(handling.event(speaker.name, arguments, call.id), expects_gate=is_gated and not handling.is_screened)
    if not handling.is_output and not (tap.isolated and is_gated):
        marked = {**entry.request.data, "at_boundary": True} if tap.isolated else entry.request.data
        passage: Passage = yield Request(entry.request.but(data=marked))
        entry.request, entry.is_judged = passage.event, True
        if passage.answer is None:
            arguments = handling.arguments(passage.event, arguments)
        else:
            entry.result = checked.answers[position] = yield result_event(passage, passage.answer)
            checked.is_refused |= passage.event.outcome is Outcome.BLOCKED
    checked.entries.append(tap.gate.ledger.add(entry))
    if isinstance(arguments, dict) and arguments != call.arguments:
        checked.arguments[position] = arguments


def _spoken(tap: Tap, speaker: Speaker, handling: ToolHandling, arguments: Json) -> Steps[Json]:
    """The texts in a call to another agent are messages, and pass before the call enters its author's history."""
    asks_agent = handling.spec.kind in ("agent", "handoff") and Kind.MESSAGE not in speaker.omits
    names = handling.spoken if handling.spoken is not None else tuple(arguments) if asks_agent else ()
    texts = {name: arguments[name] for name in names if name in arguments}
    return {**arguments, **(yield from Dialogue.of(tap).brief(speaker.name, handling.addressee(arguments), texts))}
