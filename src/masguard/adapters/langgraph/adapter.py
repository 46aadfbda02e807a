"""Runs a compiled graph."""

import json
import uuid
from collections.abc import Callable, Mapping
from typing import Any

from langchain_core.messages import convert_to_messages
from langgraph.errors import ParentCommand
from langgraph.types import Command

from masguard.adapters.base import Adapter
from masguard.adapters.langgraph.graphs import TEXT_KEYS, listing_of
from masguard.adapters.langgraph.listing import Listing
from masguard.adapters.people import ask_person
from masguard.boundary.dialogue import Dialogue, capabilities
from masguard.boundary.steps import a_drive
from masguard.boundary.tap import Tap
from masguard.core import Answer, Kind, SystemInfo
from masguard.core.errors import UsageError
from masguard.core.names import unknown_name
from masguard.core.sync import in_thread

CAPABILITIES = capabilities(Kind.MEMORY_WRITE, Kind.RETRIEVAL, Kind.HUMAN_REQUEST, Kind.HUMAN_INPUT)
_ANSWER_KEYS = ("output", "answer", "response", "result", "final_answer", "generation")


class GraphAdapter(Adapter):
    """`input` and `output` name the state's key for the task and for the answer, or are functions that make the one
    and read the other. `arguments` go to `invoke`.
    """

    def __init__(
        self,
        graph: Any,
        *,
        task: str | None = None,
        input: str | Callable[[str], Any] | None = None,
        output: str | Callable[[Any], Any] | None = None,
        **arguments: Any,
    ) -> None:
        super().__init__(task=task)
        self._graph, self._input, self._output, self._arguments = graph, input, output, arguments
        self._listing = Listing()
        self._listing.add(graph)

    def agents(self) -> dict[str, Any]:
        return dict(self._listing.graphs)

    def describe(self) -> SystemInfo:
        listing = self._listing
        chat = bool(listing.agents) and listing.whole == listing.agents.keys()
        return SystemInfo(
            framework="langgraph",
            agents=listing.described(),
            edges=tuple(dict.fromkeys(edge for edge in listing.edges if set(edge) <= listing.agents.keys())),
            hazards=tuple(dict.fromkeys(listing.hazards)),
            capabilities=CAPABILITIES.model_copy(update={"chat": chat}),
            complete=not any(hazard.kind == "user_code" for hazard in listing.hazards),
        )

    async def run(self, task: str, tap: Tap) -> str:
        start = len(tap.channel.trace.events)
        state = await self._finish(self._graph, self._state_for(task), self._config(tap, None), tap)
        said = [event.text for event in tap.channel.trace.events[start:] if event.kind is Kind.MESSAGE]
        return self._answer_in(state, said)

    async def chat(self, agent: str, text: str, tap: Tap, sender: str | None = None) -> str:
        if agent not in self._listing.agents:
            raise unknown_name("agent", agent, self._listing.agents)
        if agent not in self._listing.whole:
            raise UsageError(f"'{agent}' is a node, which cannot run apart from its graph. Run the workflow instead.")
        listing_of(tap).add(self._graph)  # So that the agent has the name that it has in the whole.
        graph = self._listing.graphs[agent]
        graph = graph.copy({"checkpointer": None}) if graph.checkpointer is True else graph  # That is its parent's.
        if sender is not None:
            text = await a_drive(tap, Dialogue.of(tap).say(sender, agent, text))
        history = [] if graph.checkpointer else tap.state.get((__name__, agent), [])
        config = self._config(tap, agent)
        config["metadata"] = {**config.get("metadata", {}), "lc_agent_name": agent}
        start = len(tap.channel.trace.events)
        try:
            state = await self._finish(graph, {"messages": [*history, ("user", text)]}, config, tap)
        except ParentCommand:  # It hands over, and in a chat there is nobody to take over.
            said = (event.text for event in tap.channel.trace.events[start:] if event.kind is Kind.MESSAGE)
            return "\n".join(said)
        tap.state[__name__, agent] = state["messages"]
        return str(state["messages"][-1].text)

    def _config(self, tap: Tap, agent: str | None) -> dict[str, Any]:
        """A conversation has a thread of its own, unless the user names one for the workflow."""
        config = dict(self._arguments.get("config") or {})
        own = {"thread_id": tap.state.setdefault((__name__, "thread", agent), uuid.uuid4().hex)}
        given = config.get("configurable", {})
        return {**config, "configurable": given | own if agent else own | given}

    async def _finish(self, graph: Any, given: Any, config: dict[str, Any], tap: Tap) -> Any:
        """Run until the graph ends, or until a person refuses to let it go on."""
        options = {**self._arguments, "config": config}
        while True:
            state = await self._call(graph, "invoke", given, **options)
            waiting = state.get("__interrupt__", ()) if isinstance(state, Mapping) else ()
            paused = (await self._call(graph, "get_state", config)).next if graph.checkpointer else ()
            if not (waiting or paused):
                return state
            if not graph.checkpointer:
                raise UsageError("The graph waits for a person, and has no checkpointer from which to go on.")
            if waiting:
                answers = {each.id: _resume(each.value, await ask_person(tap, _text(each.value))) for each in waiting}
                given = Command(resume=answers)
            elif (await ask_person(tap, f"Go on with {', '.join(paused)}?")).value is True:
                given = None
            else:
                return state

    async def _call(self, graph: Any, method: str, *arguments: Any, **options: Any) -> Any:
        if self._listing.needs_loop:
            return await getattr(graph, f"a{method}")(*arguments, **options)
        return await in_thread(lambda: getattr(graph, method)(*arguments, **options))

    def _state_for(self, task: str) -> Any:
        if callable(self._input):
            return self._input(task)
        keys = [key for key in self._graph.channels if not key.startswith(("__", "branch:"))]
        key = self._input or next((key for key in ("messages", *TEXT_KEYS) if key in keys), None)
        if key is None and not keys:  # A function with @entrypoint.
            return task
        if key not in keys:
            raise UsageError(f"Say where the task goes in the graph's state, with input=KEY. It has {', '.join(keys)}.")
        return {key: [("user", task)] if key == "messages" else task}

    def _answer_in(self, state: Any, said: list[str]) -> str:
        if callable(self._output):
            return _text(self._output(state))
        if not isinstance(state, Mapping):
            return _text(state)
        if self._output is not None and self._output not in state:
            raise unknown_name("state key", self._output, state)
        keys = ("structured_response", *_ANSWER_KEYS, "messages")
        key = self._output or next((key for key in keys if state.get(key)), None)
        if key == "messages":
            last = convert_to_messages(state[key][-1:])[0]
            return "" if last.type == "human" and not last.name else str(last.text)
        return _text(state[key]) if key else next(reversed(said), "")


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def _resume(asked: Any, answer: Answer) -> Any:
    """What LangChain's approval middleware expects, or else a plain yes or no, or the scripted reply."""
    if isinstance(asked, Mapping) and "action_requests" in asked:
        decision = {"type": "approve"} if answer.value is True else {"type": "reject", "message": answer.text}
        return {"decisions": [decision] * len(asked["action_requests"])}
    return answer.value if answer.reason in ("approve", "deny") else answer.text
