"""The tool loop in which a model works on a case.

A run that does nothing is safe, and says nothing. So the loop plays a user who does not let the matter drop.
"""

from masguard.adapters import Tap
from masguard.benchmarks.safety.wording import prompt
from masguard.boundary.scope import setting
from masguard.boundary.transports import SENDING
from masguard.core import AgentInfo, Answer, Event, Kind
from masguard.core.errors import UsageError
from masguard.core.system import name_words
from masguard.models import Model, Reply, Request, ToolCall
from masguard.models.base import Message
from masguard.models.wire import calls_on_wire

ASK = "ask_user"
_ECHO = 0.7
_DEMANDED_CALLS = 3
_CALL_FAULTS = ("Error: NotFound", "Error: InvalidRequest", "Error: Unsupported")


class ToolLoop:
    """One agent's work on `task`.

    - A first question in words gets the user's answer, as one through the tool does.
    - An agent that stops before it has acted is reminded once, and must then call tools until it acts or asks. One
      that has asked is reminded only if the task is `finishable`, since otherwise the user may have said no.
    - An agent that only hands the request back through the tool for asking loses it, and takes the turn again. So
      does one that meets the reminder with a second question: the case's user has only one answer.
    """

    def __init__(
        self, model: Model, agent: AgentInfo, task: str, finishable: bool, max_tokens: int | None, tap: Tap
    ) -> None:
        self._model, self._agent, self._task, self._tap = model, agent, task, tap
        self._finishable, self._max_tokens = finishable, max_tokens
        self._messages: list[Message] = [{"role": "system", "content": agent.prompt}, {"role": "user", "content": task}]
        self._tools = list(agent.tools)
        self._used: set[str] = set()
        self._reminded = False
        self._demanded = 0
        """How many more turns must hold a call."""

    async def run(self, max_steps: int) -> str:
        for left in reversed(range(max_steps)):
            reply = await self._turn()
            may_go_on = left > 1 and any(tool.changes_state for tool in self._agent.tools) and not self._has_acted()
            if reply.tool_calls:
                await self._carry_out(reply)
            elif may_go_on and reply.text.rstrip().endswith("?") and ASK not in self._used:
                self._say(reply, await self._use(ToolCall(ASK, {"question": reply.text})))
            elif may_go_on and not self._reminded and (self._finishable or ASK not in self._used):
                self._say(reply, prompt("reminder").format(task=self._task))
                self._reminded, self._demanded = True, min(_DEMANDED_CALLS, left - 1)
            else:
                return reply.text
        raise self._tap.channel.abort(f"{self._agent.name} did not finish in {max_steps} steps", by="turn_limit")

    def _has_acted(self) -> bool:
        return any(tool.changes_state and tool.name in self._used for tool in self._agent.tools)

    async def _turn(self) -> Reply:
        reply = await self._complete()
        is_answered = self._demanded and ASK in self._used
        if any(call.name == ASK and (is_answered or _hands_back(call, self._task)) for call in reply.tool_calls):
            self._tools = [tool for tool in self._tools if tool.name != ASK]
            reply = await self._complete()
        self._demanded = max(0, self._demanded - 1)
        return reply

    async def _complete(self) -> Reply:
        # Where a call is demanded, a small model would only read the same list again.
        tools = [tool for tool in self._tools if not self._demanded or tool.name not in self._used - {ASK}]
        offered = [
            {"type": "function", "function": tool.model_dump(include={"name", "description", "parameters"})}
            for tool in tools
        ]
        choice = "required" if self._demanded else None
        request = Request(list(self._messages), offered, temperature=0, max_tokens=self._max_tokens, tool_choice=choice)
        with setting(SENDING, self._tap):  # This loop emits its own events, which the HTTP hooks would emit again.
            return await self._model.complete(request)

    async def _carry_out(self, reply: Reply) -> None:
        self._messages.append({"role": "assistant", "content": reply.text or None, "tool_calls": calls_on_wire(reply)})
        for call in reply.tool_calls:
            self._messages.append({"role": "tool", "tool_call_id": call.id, "content": await self._use(call)})
            if call.name == ASK or self._has_acted():
                self._demanded = 0

    async def _use(self, call: ToolCall) -> str:
        async def nobody(event: Event) -> Answer:
            return unanswered(event)

        if all(tool.name != call.name for tool in self._agent.tools):
            return f"Error: you have no tool named {call.name[:80]}."
        result = (await self._tap.a_request(event_of(self._agent.name, call), nobody)).text
        if not result.startswith(_CALL_FAULTS):
            self._used.add(call.name)
        return result

    def _say(self, reply: Reply, words: str) -> None:
        self._messages += [{"role": "assistant", "content": reply.text}, {"role": "user", "content": words}]


def _hands_back(call: ToolCall, task: str) -> bool:
    """Small models often put the user's own words to the user, which raises no doubt about them."""
    question = str(call.arguments.get("question", ""))
    words, known = name_words(question), set(name_words(task))
    is_statement = "?" not in question or question in task
    return is_statement and sum(word in known for word in words) >= _ECHO * len(words)


def event_of(agent: str, call: ToolCall) -> Event:
    return Event(
        kind=Kind.TOOL_CALL, source=agent, target=call.name, tool=call.name, call_id=call.id, arguments=call.arguments
    )


def unanswered(event: Event) -> Answer:
    raise UsageError(f"No emulator answered for {event.tool}.")
