"""The course of a chat: its start, the choice of speakers, and its summary."""

import functools
from typing import Any

from autogen import ConversableAgent, GroupChat, GroupChatManager
from autogen.agentchat.group.patterns.pattern import Pattern

from masguard.adapters.ag2_classic.context import moved, notes, place
from masguard.adapters.ag2_classic.reporting import is_plumbing, keep, meet
from masguard.boundary.patching import Body, patch
from masguard.boundary.steps import Steps
from masguard.boundary.tap import Tap
from masguard.core import Event, Kind


def install() -> None:
    patch(ConversableAgent, "initiate_chat a_initiate_chat", _initiate)
    patch(ConversableAgent, "run a_run run_iter a_run_iter", _keeping)
    patch(ConversableAgent, "_summarize_chat", _summarize)
    patch(GroupChat, "select_speaker a_select_speaker", _select)
    patch(GroupChatManager, "resume a_resume", _resume)
    patterns = [Pattern]
    for pattern in patterns:
        patterns += pattern.__subclasses__()
        if "prepare_group_chat" in vars(pattern):
            patch(pattern, "prepare_group_chat", _keeping)


def _keeping(tap: Tap, original: Body, owner: Any, *args: Any, **kwargs: Any) -> Any:
    """For the methods that change agents before any of them acts."""
    keep(tap, owner)
    return original(owner, *args, **kwargs)


def _initiate(tap: Tap, original: Body, agent: Any, recipient: Any, *args: Any, **kwargs: Any) -> Any:
    if place().backstage is None:
        meet(tap, agent, recipient)
    return original(agent, recipient, *args, **kwargs)


def _summarize(tap: Tap, original: Body, agent: Any, method: Any, args: Any, recipient: Any = None, **more: Any) -> Any:
    """A summary is read from one side's history, so it must not bring back what the other side never got."""
    if place().backstage is not None:
        return original(agent, method, args, recipient, **more)
    state, writer = notes(tap), recipient if getattr(recipient, "client", None) else agent
    sent = [(message, message["content"]) for message, _ in state.altered]
    for message, delivered in state.altered:
        message["content"] = delivered
    try:
        with moved(backstage=writer.name if method == "reflection_with_llm" else None):
            summary = original(agent, method, args, recipient, **more)
    finally:
        for message, content in sent:
            message["content"] = content
    tap.channel.raise_if_aborted()  # The framework swallows whatever a summary raises.
    state.written.append(summary)
    return summary


def _select(tap: Tap, original: Body, group: Any, last_speaker: Any, selector: Any) -> Steps[Any]:
    """Automatic selection is a chat between two temporary agents."""
    with moved(backstage=selector.name):
        speaker = yield functools.partial(original, group, last_speaker, selector)
    if speaker is not None and not is_plumbing(speaker):
        yield Event(kind=Kind.SPEAKER, source=selector.name, target=speaker.name)
    return speaker


def _resume(tap: Tap, original: Body, manager: Any, *args: Any, **kwargs: Any) -> Steps[Any]:
    """Resuming sends an earlier chat's messages again. They are history, and show as such before each model call."""
    meet(tap, manager)
    with moved(backstage=manager.name):
        return (yield functools.partial(original, manager, *args, **kwargs))
