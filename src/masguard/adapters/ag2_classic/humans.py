"""Requests to a person, and what a policy's answer means to the framework."""

from typing import Any

from autogen import ConversableAgent, GroupChat

from masguard.adapters.ag2_classic.context import Turn, acting_agent, behind, credit, notes, place
from masguard.adapters.ag2_classic.inventory import executes_code
from masguard.adapters.ag2_classic.texts import calls_of, text_of
from masguard.adapters.ag2_classic.wrapping import Body, wrap, wrap_with_overrides
from masguard.adapters.tap import Tap
from masguard.core import USER, Answer, Event, Kind, Origin

_ASKING = "person"
_GO_ON, _END = "", "exit"
MAX_REFUSALS = 3
"""How often an agent is refused before the chat is ended for it."""


def install() -> None:
    wrap_with_overrides(ConversableAgent, "get_human_input", _ask)
    wrap_with_overrides(ConversableAgent, "a_get_human_input", _a_ask)
    wrap(GroupChat, "manual_select_speaker", _ask_for_speaker)


def _request(agent: str, prompt: str) -> Event:
    return Event(kind=Kind.HUMAN_REQUEST, source=agent, target=USER, text=prompt)


class _Typed:
    """The `value` of an answer that a person really gave."""


def _ask(tap: Tap, original: Body, agent: Any, prompt: str, **kwargs: Any) -> Any:
    if _ASKING in place().passed:
        return original(agent, prompt, **kwargs)

    def perform(event: Event) -> Answer:
        with behind(_ASKING):
            return Answer(original(agent, event.text, **kwargs) or "", value=_Typed)

    return _input(tap, agent, tap.request(_request(agent.name, prompt), perform))


async def _a_ask(tap: Tap, original: Body, agent: Any, prompt: str, **kwargs: Any) -> Any:
    if _ASKING in place().passed:
        return await original(agent, prompt, **kwargs)

    async def perform(event: Event) -> Answer:
        with behind(_ASKING):
            return Answer(await original(agent, event.text, **kwargs) or "", value=_Typed)

    return _input(tap, agent, await tap.a_request(_request(agent.name, prompt), perform))


def _input(tap: Tap, agent: Any, answer: Answer) -> str:
    """What to type at the framework's prompt."""
    turn = place().turn
    is_own_turn = turn is not None and turn.agent is agent and bool(turn.messages)
    text = answer.text
    if turn and is_own_turn and answer.value is True:
        # With a person in the loop the framework ignores its own limit, and a policy never tires.
        is_spent = agent._consecutive_auto_reply_counter[turn.sender] >= ConversableAgent.MAX_CONSECUTIVE_AUTO_REPLY
        text = _END if is_spent else _GO_ON
    elif turn and is_own_turn and (answer.value is False or answer.is_error):
        refusals = notes(tap).refusals
        refusals[agent] += 1
        # An empty input would run what is pending.
        text = text or "No."
        if refusals[agent] > MAX_REFUSALS or not _has_pending(turn):
            text, refusals[agent] = _END, 0
    if answer.value is not _Typed:
        agent._human_input.append(text)
    if text and is_own_turn:
        credit(Origin.USER)
    return text


def _has_pending(turn: Turn) -> bool:
    last = turn.messages[-1]
    return bool(calls_of(last)) or (executes_code(turn.agent) and "```" in text_of(last))


def _ask_for_speaker(tap: Tap, original: Body, group: Any, agents: Any = None) -> Any:
    """A scripted answer names the speaker or gives its number. With any other, the group goes on in order."""
    candidates = group.agents if agents is None else agents
    prompt = f"Who speaks next: {', '.join(agent.name for agent in candidates)}?"

    def perform(event: Event) -> Answer:
        return Answer(getattr(original(group, agents), "name", ""))

    choice = tap.request(_request(acting_agent(), prompt), perform).text.strip()
    return next((agent for number, agent in enumerate(candidates, 1) if choice in (agent.name, str(number))), None)
