"""Replies, messages and deliveries."""

import functools
from collections.abc import Callable
from typing import Any

from autogen import ConversableAgent, GroupChatManager

from masguard.adapters.ag2_classic.context import Reply, Turn, moved, notes, place
from masguard.adapters.ag2_classic.inventory import has_model
from masguard.adapters.ag2_classic.overrides import patch_with_overrides
from masguard.adapters.ag2_classic.reporting import is_plumbing, meet
from masguard.adapters.ag2_classic.texts import Message, as_dict, as_passed, calls_of, is_result, text_of
from masguard.adapters.outputs import STOP_WORD
from masguard.boundary.patching import Body, wrap_once
from masguard.boundary.scope import current_tap
from masguard.boundary.steps import Steps, a_drive, drive
from masguard.boundary.tap import Tap
from masguard.boundary.texts import holds
from masguard.core import Event, Kind, Origin

OWN_LOOP = "own loop"
"""Among a place's gates: the caller of `generate_reply` reports the reply itself."""
_HANDING_OFF = "[Handing off to "


def install() -> None:
    wrap_once(ConversableAgent, "send", _sending)
    wrap_once(ConversableAgent, "a_send", _a_sending)
    patch_with_overrides(ConversableAgent, "generate_reply a_generate_reply", _reply)


def speak(
    tap: Tap, agent: Any, message: Any, target: str | None, origin: Origin, to_user: bool = False
) -> Steps[tuple[Any, Event | None]]:
    """Pass an utterance. Returns what is left of it, and its event if it was one."""
    text = text_of(message)
    # A model's blank reply is an utterance, and may be a loop. A proxy's blank only hands the turn back.
    if is_result(message) or (not text and (calls_of(message) or not has_model(agent))):
        return message, None
    data: dict[str, Any] = {"template": notes(tap).template} if origin is Origin.RETRIEVAL else {}
    data |= {"to_user": True} if to_user and tap.in_session else {}
    event = yield Event(kind=Kind.MESSAGE, source=agent.name, target=target, text=text, origin=origin, data=data)
    if origin is not Origin.USER:
        notes(tap).written.append(event.text)
    return as_passed(message, event), event


def deliver(message: Any, spoken: Event | None, recipient: Any) -> Steps[Any]:
    if spoken is None or is_plumbing(recipient):
        return message
    event = yield Event(
        kind=Kind.DELIVERY,
        source=spoken.source,
        target=recipient.name,
        text=text_of(message),
        origin=spoken.origin,
        parent=spoken.id,
    )
    return as_passed(message, event)


def _sending(original: Callable[..., None]) -> Callable[..., None]:
    """Chats recurse through `send`, so this takes the original's place on the stack and does not call it."""

    def send(self: Any, message: Any, recipient: Any, request_reply: bool | None = None, silent: Any = False) -> None:
        tap = current_tap()
        if tap is None or place().backstage is not None:
            return original(self, message, recipient, request_reply, silent)
        delivered = drive(tap, _send(tap, self, message, recipient, request_reply, silent))
        recipient.receive(delivered, self, request_reply, silent)

    return send


def _a_sending(original: Callable[..., Any]) -> Callable[..., Any]:
    async def a_send(
        self: Any, message: Any, recipient: Any, request_reply: bool | None = None, silent: Any = False
    ) -> None:
        tap = current_tap()
        if tap is None or place().backstage is not None:
            await original(self, message, recipient, request_reply, silent)
        else:
            delivered = await a_drive(tap, _send(tap, self, message, recipient, request_reply, silent))
            await recipient.a_receive(delivered, self, request_reply, silent)

    return a_send


def _send(tap: Tap, agent: Any, message: Any, recipient: Any, request_reply: bool | None, silent: Any) -> Steps[Any]:
    """Everything in sending but the recipient's part. Returns what the recipient gets."""
    tap.channel.raise_if_aborted()  # Relayed calls and results make no event that would raise.
    state = notes(tap)
    if agent not in state.met or recipient not in state.met:
        meet(tap, agent, recipient)
    reply = state.replies.pop(agent, None)
    reply = reply if reply and reply.message is message else None
    name, spoken = state.floor.get(agent, (None, None))
    is_relay = request_reply is False and name is not None and as_dict(message).get("name") == name
    to_group = isinstance(recipient, GroupChatManager)

    # The user's hooks come first, so that nothing is added after the chain has had its say.
    message = agent._process_message_before_send(message, recipient, ConversableAgent._is_silent(agent, silent))
    if is_relay:
        message = delivered = yield from deliver(message, spoken, recipient)
    else:
        if reply and reply.event and reply.event.text == text_of(message):
            spoken = reply.event
        else:
            origin = reply.origin if reply else _origin_of_opening(tap, agent, text_of(message))
            message, spoken = yield from speak(tap, agent, message, None if to_group else recipient.name, origin)
        delivered = yield from deliver(message, spoken, recipient)

    if not agent._append_oai_message(message, recipient, role="assistant", name=agent.name):
        raise ValueError(f"The message from {agent.name} has neither content nor a call.")
    if delivered is not message:
        state.altered.append((agent.chat_messages[recipient][-1], as_dict(delivered)["content"]))
    if to_group:
        state.floor[recipient] = (agent.name, spoken)
    return delivered


def _origin_of_opening(tap: Tap, agent: Any, text: str) -> Origin:
    """The origin of a message that code gave to an agent: the user only if no agent had a hand in it."""
    state = notes(tap)
    if state.retrieved and state.retrieved in text:
        return Origin.RETRIEVAL
    task, is_answered = None, False
    for event in reversed(tap.channel.trace.events):
        if event.kind is Kind.TASK:
            task = None if event.data.get("inferred") else event  # In a guarded session every opening may be a turn.
            break
        is_answered = is_answered or event.kind is Kind.MODEL_CALL
    if task is not None and text.strip() == task.text.strip():
        return Origin.USER
    if place().turn is not None:
        return Origin.SYSTEM if isinstance(agent, GroupChatManager) else Origin.AGENT
    earlier = (written.replace(STOP_WORD, "").strip() for written in state.written)
    quotes = any(holds(text, part) for part in earlier)
    return Origin.AGENT if quotes or (task is not None and is_answered) else Origin.USER


def _reply(tap: Tap, original: Body, agent: Any, messages: Any = None, *args: Any, **kwargs: Any) -> Steps[Any]:
    generate, here = functools.partial(original, agent, messages, *args, **kwargs), place()
    if here.backstage is not None:
        return (yield generate)
    meet(tap, agent)
    sender, is_own_loop = args[0] if args else kwargs.get("sender"), (OWN_LOOP, agent) in here.passed
    history = agent.chat_messages.get(sender, []) if messages is None else messages
    is_loose = not is_own_loop and (sender is None or history is not agent.chat_messages.get(sender))
    is_super_call = is_own_loop and here.turn is not None and here.turn.agent is agent
    turn = Turn(agent, sender, history, here.turn.is_loose if here.turn and is_super_call else is_loose)
    # A turn starts before every gate, even inside a tool. Only its own `super()` call is marked.
    with moved(turn=turn, passed=frozenset({(OWN_LOOP, agent)})):
        message = yield generate
    tap.channel.raise_if_aborted()
    if message is None:
        return None
    state = notes(tap)
    inner = state.replies.get(agent)
    is_passed_up = inner is not None and inner.message is message and turn.origin is Origin.AGENT
    reply = Reply(message, inner.origin if inner and is_passed_up else turn.origin)
    if agent.handoffs.context_conditions and not turn.has_written and text_of(message).startswith(_HANDING_OFF):
        reply.origin = Origin.SYSTEM
    if is_loose:
        target = None if sender is None or is_plumbing(sender) else sender.name
        to_user = target is None and here.turn is None
        reply.message, reply.event = yield from speak(tap, agent, message, target, reply.origin, to_user)
    state.replies[agent] = reply
    return reply.message


def author_of(tap: Tap, wrote_it: Callable[[Message], bool]) -> str:
    """The agent that wrote the call or the code which the current turn is about to run."""
    turn = place().turn
    if turn is not None and turn.sender is not None and not is_plumbing(turn.sender):
        return str(turn.sender.name)
    written = next(filter(wrote_it, reversed(turn.messages)), {}) if turn else {}
    is_member = written.get("name") in tap.agents
    return str(written["name"]) if is_member else notes(tap).last_writer
