"""The course of a chat: its start, the choice of speakers, and its summary."""

from typing import Any

from autogen import ConversableAgent, GroupChat, GroupChatManager
from autogen.agentchat.group.patterns.pattern import Pattern

from masguard.adapters.ag2_classic.context import moved, notes, place, stop_if_aborted
from masguard.adapters.ag2_classic.meeting import is_plumbing, keep, meet
from masguard.adapters.ag2_classic.wrapping import Body, wrap
from masguard.adapters.tap import Tap
from masguard.core import Event, Kind


def install() -> None:
    wrap(ConversableAgent, "initiate_chat", _initiate)
    wrap(ConversableAgent, "a_initiate_chat", _a_initiate)
    wrap(ConversableAgent, "_create_or_get_executor", _keeping)
    wrap(ConversableAgent, "_summarize_chat", _summarize)
    wrap(ConversableAgent, "_reflection_with_llm", _reflect)
    wrap(GroupChat, "select_speaker", _select)
    wrap(GroupChat, "a_select_speaker", _a_select)
    wrap(GroupChat, "_auto_select_speaker", _ask_model)
    wrap(GroupChat, "a_auto_select_speaker", _a_ask_model)
    wrap(GroupChatManager, "resume", _resume)
    wrap(GroupChatManager, "a_resume", _a_resume)
    patterns = [Pattern]
    for pattern in patterns:
        patterns += pattern.__subclasses__()
        if "prepare_group_chat" in vars(pattern):
            wrap(pattern, "prepare_group_chat", _keeping)


def _keeping(tap: Tap, original: Body, owner: Any, *args: Any, **kwargs: Any) -> Any:
    """For the methods that change agents before any of them acts."""
    keep(tap, owner)
    return original(owner, *args, **kwargs)


def _initiate(tap: Tap, original: Body, agent: Any, recipient: Any, *args: Any, **kwargs: Any) -> Any:
    if place().backstage is None:
        meet(tap, agent, recipient)
    return original(agent, recipient, *args, **kwargs)


async def _a_initiate(tap: Tap, original: Body, agent: Any, recipient: Any, *args: Any, **kwargs: Any) -> Any:
    return await _initiate(tap, original, agent, recipient, *args, **kwargs)


def _summarize(tap: Tap, original: Body, agent: Any, *args: Any, **kwargs: Any) -> Any:
    """A summary is read from one side's history, so it must not bring back what the other side never got."""
    if place().backstage is not None:
        return original(agent, *args, **kwargs)
    state = notes(tap)
    sent = [(message, message["content"]) for message, _ in state.altered]
    for message, delivered in state.altered:
        message["content"] = delivered
    try:
        summary = original(agent, *args, **kwargs)
    finally:
        for message, content in sent:
            message["content"] = content
    stop_if_aborted(tap)  # The framework swallows whatever a summary raises.
    state.written.append(summary)
    return summary


def _reflect(tap: Tap, original: Body, agent: Any, *args: Any, **kwargs: Any) -> Any:
    owner = kwargs.get("llm_agent") or agent
    with moved(backstage=(owner if owner.client else agent).name):
        return original(agent, *args, **kwargs)


def _select(tap: Tap, original: Body, group: Any, last_speaker: Any, selector: Any) -> Any:
    speaker = original(group, last_speaker, selector)
    if speaker is not None and not is_plumbing(speaker):
        tap.emit(Event(kind=Kind.SPEAKER, source=selector.name, target=speaker.name))
    return speaker


async def _a_select(tap: Tap, original: Body, group: Any, last_speaker: Any, selector: Any) -> Any:
    speaker = await original(group, last_speaker, selector)
    if speaker is not None and not is_plumbing(speaker):
        await tap.a_emit(Event(kind=Kind.SPEAKER, source=selector.name, target=speaker.name))
    return speaker


def _ask_model(tap: Tap, original: Body, group: Any, last_speaker: Any, selector: Any, *args: Any, **more: Any) -> Any:
    with moved(backstage=selector.name):
        return original(group, last_speaker, selector, *args, **more)


async def _a_ask_model(
    tap: Tap, original: Body, group: Any, last_speaker: Any, selector: Any, *args: Any, **more: Any
) -> Any:
    with moved(backstage=selector.name):
        return await original(group, last_speaker, selector, *args, **more)


def _resume(tap: Tap, original: Body, manager: Any, *args: Any, **kwargs: Any) -> Any:
    """Resuming sends an earlier chat's messages again. They are history, and show as such before each model call."""
    meet(tap, manager)
    with moved(backstage=manager.name):
        return original(manager, *args, **kwargs)


async def _a_resume(tap: Tap, original: Body, manager: Any, *args: Any, **kwargs: Any) -> Any:
    meet(tap, manager)
    with moved(backstage=manager.name):
        return await original(manager, *args, **kwargs)
