"""Requests to a person, and what a policy's answer means to the framework."""

import functools
from typing import Any

from autogen import ConversableAgent, GroupChat

from masguard.adapters.ag2_classic.context import Turn, acting_agent, behind, credit, notes, place
from masguard.adapters.ag2_classic.inventory import executes_code
from masguard.adapters.ag2_classic.overrides import patch_with_overrides
from masguard.adapters.ag2_classic.texts import calls_of, text_of
from masguard.boundary.patching import Body, patch
from masguard.boundary.steps import Steps
from masguard.boundary.tap import Tap
from masguard.core import USER, Answer, Event, Kind, Origin

_ASKING = "person"
_GO_ON, _END = "", "exit"
MAX_REFUSALS = 3
"""How often an agent is refused before the chat is ended for it."""


def install() -> None:
    patch_with_overrides(ConversableAgent, "get_human_input a_get_human_input", _ask)
    patch(GroupChat, "manual_select_speaker", _ask_for_speaker)


def _request(agent: str, prompt: str) -> Event:
    return Event(kind=Kind.HUMAN_REQUEST, source=agent, target=USER, text=prompt)


def _ask(tap: Tap, original: Body, agent: Any, prompt: str, **kwargs: Any) -> Steps[Any]:
    ask = functools.partial(original, agent, **kwargs)
    if _ASKING in place().passed:
        return (yield functools.partial(ask, prompt))
    with behind(_ASKING):
        request = _request(agent.name, prompt)
        done = yield from tap.gate.run(
            request, lambda passed: ask(passed.text), lambda text: Answer(text or ""), (Exception,)
        )
    text = _input(tap, agent, done.answer)
    if not done.has_run:
        agent._human_input.append(text)
    return text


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
