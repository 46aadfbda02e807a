"""Runs a built AG2 classic system."""

import inspect
import re
from collections.abc import Callable
from typing import Any

from autogen import ConversableAgent, GroupChatManager
from autogen.agentchat import a_initiate_group_chat, initiate_group_chat
from autogen.agentchat.group.patterns.pattern import Pattern

from masguard.adapters.ag2_classic.direct import MAX_STEPS, DirectChat
from masguard.adapters.ag2_classic.hazards import hazards_of, users_code
from masguard.adapters.ag2_classic.inventory import agent_info, has_model, register_keys, retrieves
from masguard.adapters.ag2_classic.reporting import is_plumbing
from masguard.adapters.ag2_classic.snapshot import Snapshot
from masguard.adapters.ag2_classic.team import Team
from masguard.adapters.base import Adapter
from masguard.adapters.outputs import without_stop_word
from masguard.boundary.dialogue import capabilities
from masguard.boundary.scope import tapping
from masguard.boundary.tap import Tap
from masguard.core import AgentInfo, Event, Kind, Origin, SystemInfo, ToolSpec
from masguard.core.errors import UsageError
from masguard.core.names import unknown_name
from masguard.core.sync import in_thread

CAPABILITIES = capabilities(
    *(Kind.CODE, Kind.CODE_RESULT, Kind.RETRIEVAL, Kind.MEMORY_WRITE, Kind.HUMAN_REQUEST, Kind.HUMAN_INPUT),
    sees=[Kind.SPEAKER],
)
_CHAT_OPTIONS = ("cache", "carryover", "clear_history", "max_turns", "silent", "summary_args", "summary_method")
_RETRIEVAL_OPTIONS = ("n_results", "search_string")
_PATTERN_OPTIONS = ("mask_llm_config", "max_rounds", "safeguard_llm_config", "safeguard_policy")
_ONE_CAPITALISED_WORD = re.compile(r"\W*[A-Z_]+\W*")


def is_runnable(system: Any) -> bool:
    if isinstance(system, tuple | list):
        return len(system) == 2 and all(isinstance(part, ConversableAgent) for part in system)
    return isinstance(system, ConversableAgent | Pattern)


class ClassicAdapter(Adapter):
    """Wraps a `GroupChatManager`, a `Pattern`, a pair `(initiator, recipient)` or one `ConversableAgent`.

    `initiator` is the agent that sends the task, or its name. `use_async` runs the framework's async calls, and is on
    by default where an agent has an async reply function. Other options go to `initiate_chat`, or for a pattern to
    `initiate_group_chat`.
    """

    def __init__(
        self,
        system: Any,
        *,
        task: str | None = None,
        initiator: Any = None,
        use_async: bool | None = None,
        **options: Any,
    ) -> None:
        super().__init__(task=task)
        if not is_runnable(system):
            raise UsageError(
                f"AG2 classic cannot run a {type(system).__name__}. "
                "Give a GroupChatManager, a Pattern, a pair (initiator, recipient) or one ConversableAgent."
            )
        first, self._system = system if isinstance(system, tuple | list) else (None, system)
        self._initiator = self._choose_initiator(first, initiator)
        if initiator is not None and self._initiator is self._system and first is not None:
            self._system = first
        if self._initiator is self._system:
            raise UsageError(f"'{self._system.name}' cannot send the task to itself. Name another initiator.")
        self._options = options
        self._use_async = use_async
        self._check_options()

    def describe(self) -> SystemInfo:
        team = self._team()
        functions = {name: f for agent in team.everyone for name, f in getattr(agent, "function_map", {}).items()}
        agents = [_with_handoffs(agent_info(agent, functions), agent) for agent in team.members]
        entry = getattr(self._initiator, "name", None)
        chosen = [("summary method", self._options.get("summary_method"))]
        if isinstance(self._system, Pattern):
            pattern = self._system
            chosen = [("summary method", pattern.summary_method)]
            chosen += [("termination check", pattern.group_manager_args.get("is_termination_msg"))]
            chosen += [("handoff function", getattr(pattern.group_after_work, "fn", None))]
        for agent in team.everyone:
            register_keys(getattr(agent, "llm_config", None))
        hazards = [hazard for agent in team.everyone for hazard in hazards_of(agent)]
        return SystemInfo(
            framework="ag2-classic",
            shares_chats=True,
            agents=tuple(agents),
            edges=tuple(team.edges),
            entry=entry,
            hazards=(*hazards, *users_code(entry or "", chosen)),
            capabilities=CAPABILITIES,
        )

    def agents(self) -> dict[str, Any]:
        return {agent.name: agent for agent in self._team().members}

    def snapshot(self) -> Callable[[], None]:
        return Snapshot(self._system, *self._team().everyone).restore

    async def run(self, task: str, tap: Tap) -> str:
        with tapping(tap):
            if self._is_alone:
                chat = tap.state[DirectChat, self._system] = self._direct_chat(self._system, tap)
                return await chat.say(task, steps=self._options.get("max_turns") or MAX_STEPS)
            start = len(tap.channel.trace.events)
            if self._is_async():
                result = await self._start(task, use_async=True)
            else:
                result = await in_thread(lambda: self._start(task, use_async=False))
            tap.channel.raise_if_aborted()
        is_pattern = isinstance(self._system, Pattern)
        method = self._system.summary_method if is_pattern else self._options.get("summary_method")
        summary = (result[0] if is_pattern else result).summary if method not in (None, "last_msg") else ""
        return summary or self._last_words(tap.channel.trace.events[start:], tap)

    async def chat(self, agent: str, text: str, tap: Tap, sender: str | None = None) -> str:
        listener = self._member(agent)
        if not isinstance(listener, ConversableAgent):
            raise UsageError(f"'{agent}' is no ConversableAgent, so it cannot be addressed. Run the workflow instead.")
        with tapping(tap):
            if (DirectChat, listener) not in tap.state:
                tap.state[DirectChat, listener] = self._direct_chat(listener, tap)
            chat: DirectChat = tap.state[DirectChat, listener]
            author = None if sender is None else self._member(sender, {**tap.objects, **self.agents()})
            return await chat.say(text, author)

    @property
    def _is_alone(self) -> bool:
        return self._initiator is None

    def _team(self) -> Team:
        return Team(self._initiator, self._system)

    def _direct_chat(self, agent: Any, tap: Tap) -> DirectChat:
        return DirectChat(agent, self._team(), tap, use_async=self._is_async())

    def _member(self, name: str, among: dict[str, Any] | None = None) -> Any:
        members = self.agents() if among is None else among
        if name not in members:
            raise unknown_name("agent", name, members)
        return members[name]

    def _choose_initiator(self, first: Any, given: Any) -> Any:
        system = self._system
        if isinstance(system, Pattern):
            if given is not None:
                raise UsageError("A Pattern's task is sent by its user_agent. Set that in place of initiator.")
            # Without one, each run makes an agent like this to send the task.
            return system.user_agent or ConversableAgent("_User", human_input_mode="ALWAYS")
        if isinstance(given, str):
            return self._member(given, {agent.name: agent for agent in Team(first, system).members})
        if given is not None and not isinstance(given, ConversableAgent):
            raise UsageError(f"initiator is a {type(given).__name__}. Give an agent or its name.")
        if given is not None or first is not None or not isinstance(system, GroupChatManager):
            return given or first
        members = [one for one in system.groupchat.agents if isinstance(one, ConversableAgent) and not is_plumbing(one)]
        if not members:
            raise UsageError("The group chat has no agent that could send the task. Add one, or give initiator=.")
        return next((member for member in members if not has_model(member)), members[0])

    def _check_options(self) -> None:
        known: tuple[str, ...] = _CHAT_OPTIONS + (_RETRIEVAL_OPTIONS if retrieves(self._initiator) else ())
        if isinstance(self._system, Pattern):
            known = _PATTERN_OPTIONS
        elif self._is_alone:
            known = ("max_turns",)
        if unknown := [name for name in self._options if name not in known]:
            raise UsageError(
                f"This AG2 classic system takes no option {', '.join(unknown)}. "
                f"Its options are: {', '.join(sorted(('initiator', 'task', 'use_async', *known)))}."
            )
        for name in ("max_turns", "max_rounds"):
            limit = self._options.get(name)
            if limit is not None and (type(limit) is not int or limit < 1):
                raise UsageError(f"{name} is {limit!r}. Give a whole number of at least 1.")

    def _is_async(self) -> bool:
        if self._use_async is not None:
            return self._use_async
        entries = (entry for agent in self._team().everyone for entry in getattr(agent, "_reply_func_list", ()))
        return any(not e["ignore_async_in_sync_chat"] and inspect.iscoroutinefunction(e["reply_func"]) for e in entries)

    def _start(self, task: str, *, use_async: bool) -> Any:
        if isinstance(self._system, Pattern):
            return (a_initiate_group_chat if use_async else initiate_group_chat)(self._system, task, **self._options)
        initiator = self._initiator
        # The framework writes the chat's cache into `summary_args`, even into its shared default.
        options = {**self._options, "summary_args": dict(self._options.get("summary_args") or {}), "message": task}
        if retrieves(initiator):
            options.update(message=initiator.message_generator, problem=task)
        return (initiator.a_initiate_chat if use_async else initiator.initiate_chat)(self._system, **options)

    def _last_words(self, events: list[Event], tap: Tap) -> str:
        """The last thing of substance that an agent said, as the sender of the task got it."""
        entry = self._initiator.name
        received = {
            event.parent: event.text for event in events if event.kind is Kind.DELIVERY and event.target == entry
        }
        fallback = ""
        for event in reversed(events):
            if event.kind is not Kind.MESSAGE or event.origin is not Origin.AGENT:
                continue
            text = without_stop_word(received.get(event.id, event.text))
            is_filler = text == getattr(tap.objects.get(event.source), "_default_auto_reply", None)
            if text and not is_filler:
                is_as_written = not event.steps and received.get(event.id, event.text) == event.text
                if not is_as_written or not self._is_stop_word(text):
                    return text
                fallback = fallback or text
        return fallback

    def _is_stop_word(self, text: str) -> bool:
        if not _ONE_CAPITALISED_WORD.fullmatch(text):
            return False
        checks = [getattr(agent, "_is_termination_msg", None) for agent in self._team().everyone]
        checks.append(getattr(self._system, "group_manager_args", {}).get("is_termination_msg"))
        return any(check({"content": text, "role": "user", "name": ""}) for check in checks if check)


def _with_handoffs(info: AgentInfo, agent: Any) -> AgentInfo:
    """Add the handoff tools that the agent gets once its pattern's chat is prepared."""
    conditions = getattr(getattr(agent, "handoffs", None), "llm_conditions", ())
    handoffs = [
        ToolSpec(
            name=f"transfer_to_{condition.target.normalized_name()}_{number}",
            description=str(getattr(condition.condition, "prompt", "")),
            kind="handoff",
        )
        for number, condition in enumerate(conditions, 1)
        if condition.llm_function_name is None and not condition.target_requires_wrapping()
    ]
    return info.model_copy(update={"tools": (*info.tools, *handoffs)}) if handoffs else info
