"""A conversation with one agent of a team, outside the team's own workflow."""

from typing import Any

from autogen import ConversableAgent
from autogen.agentchat.conversable_agent import normilize_message_to_oai
from autogen.agentchat.group.patterns.pattern import Pattern
from autogen.code_utils import UNKNOWN, extract_code

from masguard.adapters.ag2_classic.closures import is_handoff
from masguard.adapters.ag2_classic.context import behind, notes
from masguard.adapters.ag2_classic.inventory import executes_code
from masguard.adapters.ag2_classic.messages import OWN_LOOP, deliver, speak
from masguard.adapters.ag2_classic.reporting import Caller, meet
from masguard.adapters.ag2_classic.team import Team
from masguard.adapters.ag2_classic.texts import Message, as_dict, calls_of, text_of
from masguard.adapters.outputs import without_stop_word
from masguard.boundary.steps import a_drive
from masguard.boundary.tap import Tap
from masguard.core import USER, Origin
from masguard.core.sync import in_thread

MAX_STEPS = 10
"""How many replies, with their tool calls or code, one thing said to an agent may lead to."""


class DirectChat:
    """Keeps its own history, so that conversations with one live agent do not mix."""

    def __init__(self, agent: Any, team: Team, tap: Tap, *, use_async: bool) -> None:
        self._agent, self._tap, self._use_async = agent, tap, use_async
        host, members = team.room_of(agent)
        if isinstance(host, Pattern):
            host = _manager_of(host, tap)
        self._host = host
        self._caller = Caller()
        for tool in getattr(agent, "tools", ()):
            self._caller.register_for_execution(silent_override=True)(tool)
        # The agent replies to whom it would in the workflow, since its reply functions are triggered by sender.
        self._peer = host or next((member for member in members if member is not agent), self._caller)
        # Behind a `run(task)` function, the agents met so far are all that is known of the team.
        nearest_first = (*(host.groupchat.agents if host else ()), *members, *team.members, *notes(tap).met)
        self._executors = [one for one in nearest_first if isinstance(one, ConversableAgent)] + [self._caller]
        has_run = agent in notes(tap).met
        self._history: list[Message] = list(agent.chat_messages.get(self._peer, ())) if has_run else []
        meet(tap, *self._executors)

    async def say(self, text: str, sender: Any = None, steps: int = MAX_STEPS) -> str:
        """Return the agent's last words, once it has nothing more to run."""
        agent, tap = self._agent, self._tap
        if sender is None:
            self._hear(text, USER)
        else:
            await self._pass(sender, text, Origin.AGENT)
        answer = ""
        for _ in range(steps):
            reply, origin = await self._reply(agent, self._history, self._peer)
            if reply is None:
                break
            reply, _event = await a_drive(tap, speak(tap, agent, reply, sender.name if sender else USER, origin))
            self._history.append(normilize_message_to_oai(reply, agent.name)[1])
            answer = without_stop_word(text_of(reply)) or answer
            if not await self._execute(reply):
                break
        return answer

    async def _execute(self, reply: Any) -> bool:
        """Have the team run what `reply` asks for. Returns whether the agent has a result to go on from."""
        names = [call.get("name") for call in calls_of(reply)]
        if names:
            able = (member for member in self._executors if member.can_execute_function(names))
            some = (member for member in self._executors if member.function_map.keys() & names)
            executor = next(able, None) or next(some, self._caller)
        elif any(language != UNKNOWN for language, _ in extract_code(text_of(reply))):
            executor = next((one for one in self._executors if executes_code(one) and one is not self._agent), None)
        else:
            executor = None
        if executor is None:
            return False
        request = {**normilize_message_to_oai(reply, self._agent.name, "user")[1], "name": self._agent.name}
        result, origin = await self._reply(executor, [request], self._host or self._agent)
        if not result:
            if names:
                self._history.pop()  # Models refuse a history with an unanswered call.
            return False
        await self._pass(executor, result, origin)
        if hasattr(executor, "clear_next_target"):
            executor.clear_next_target()
        return not any(is_handoff(executor.function_map.get(name)) for name in names)

    async def _pass(self, author: Any, message: Any, origin: Origin) -> None:
        tap = self._tap
        message, spoken = await a_drive(tap, speak(tap, author, message, self._agent.name, origin))
        self._hear(await a_drive(tap, deliver(message, spoken, self._agent)), author.name)

    def _hear(self, message: Any, name: str) -> None:
        self._history.append(normilize_message_to_oai(as_dict(message), name, "user")[1])

    async def _reply(self, agent: Any, messages: list[Message], sender: Any) -> tuple[Any, Origin]:
        agent.reset_consecutive_auto_reply_counter(sender)
        with behind((OWN_LOOP, agent)):
            if self._use_async:
                reply = await agent.a_generate_reply(messages=messages, sender=sender)
            else:
                reply = await in_thread(lambda: agent.generate_reply(messages=messages, sender=sender))
        noted = notes(self._tap).replies.pop(agent, None)
        return reply, noted.origin if noted else Origin.AGENT


def _manager_of(pattern: Any, tap: Tap) -> Any:
    """A pattern's agents get their handoffs and their executor only when a chat is prepared."""
    agent = pattern.agents[0]
    if getattr(agent, "_group_manager", None) not in notes(tap).met:
        pattern.prepare_group_chat(max_rounds=MAX_STEPS, messages="")
        meet(tap, agent._group_manager)
    return agent._group_manager
