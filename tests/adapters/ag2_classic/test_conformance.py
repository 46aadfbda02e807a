import asyncio
import copy
import inspect

import pytest
from autogen import GroupChat, GroupChatManager, OpenAIWrapper, register_function
from autogen.agentchat import a_initiate_group_chat, initiate_group_chat
from autogen.agentchat.group import AgentTarget
from autogen.agentchat.group.patterns import DefaultPattern
from autogen.io import IOStream

from masguard.adapters.ag2_classic import ClassicAdapter
from masguard.testing.conformance import PROMPTS, Conformance, Kit
from tests.adapters.ag2_classic.teams import config, proxy, thinker


def is_final(message):
    return message.get("role") != "tool" and str(message.get("content")).startswith(("Beta reports", "WITHHELD"))


def state_of(agents):
    return [
        (
            sorted(vars(agent)),
            {peer.name: copy.deepcopy(history) for peer, history in agent.chat_messages.items()},
            agent.system_message,
            {point: list(hooks) for point, hooks in agent.hook_lists.items()},
            [entry["reply_func"] for entry in agent._reply_func_list],
            dict(agent.function_map),
            agent.tools,
            dict(agent._consecutive_auto_reply_counter),
            copy.deepcopy(agent.get_total_usage()),
        )
        for agent in agents
    ]


class Reader:
    def __init__(self):
        self.read = []

    def send(self, event):
        self.read.append(event.model_dump())

    def print(self, *objects, **_):
        self.read.append(objects)


class ClassicKit(Kit):
    async def streamed(self, system, task):
        inner = getattr(system, "_system", system)
        for agent in getattr(inner, "groupchat", inner).agents:
            if agent.name in PROMPTS:
                agent.llm_config.config_list[0]["stream"] = True
                agent.client = OpenAIWrapper(**agent.llm_config)
        with IOStream.set_default(reader := Reader()):
            is_async = inspect.iscoroutinefunction(self.bare)
            await (self.bare(system, task) if is_async else asyncio.to_thread(self.bare, system, task))
        return repr(reader.read)


class GroupKit(ClassicKit):
    """A group whose manager asks a model who speaks next."""

    def build(self, base_url, tool):
        user, alpha, beta = proxy(), *(thinker(name, base_url, prompt) for name, prompt in PROMPTS.items())
        alpha.description, beta.description = "Plans.", "Looks up."
        register_function(tool, caller=beta, executor=user, description=tool.__doc__)
        order = {user: [alpha, beta], alpha: [beta], beta: [user]}
        group = GroupChat(
            [alpha, user, beta], allowed_or_disallowed_speaker_transitions=order, speaker_transitions_type="allowed"
        )
        return GroupChatManager(group, llm_config=config(base_url), is_termination_msg=is_final)

    def answer(self, request):
        return "beta" if any(message["role"] == "tool" for message in request.messages) else "alpha"

    def bare(self, manager, task):
        manager.groupchat.agents[1].initiate_chat(manager, message=task)
        return manager.groupchat.messages[-1]["content"]

    def state(self, manager):
        return state_of([manager, *manager.groupchat.agents]), list(manager.groupchat.messages)


class AsyncGroupKit(GroupKit):
    def build(self, base_url, tool):
        return ClassicAdapter(super().build(base_url, tool), use_async=True)

    async def bare(self, adapter, task):
        manager = adapter._system
        await manager.groupchat.agents[1].a_initiate_chat(manager, message=task)
        return manager.groupchat.messages[-1]["content"]

    def state(self, adapter):
        return super().state(adapter._system)


class PatternKit(ClassicKit):
    """A pattern, whose tools run in an executor that the framework makes."""

    def build(self, base_url, tool):
        alpha = thinker("alpha", base_url, PROMPTS["alpha"])
        beta = thinker("beta", base_url, PROMPTS["beta"], functions=[tool])
        alpha.handoffs.set_after_work(AgentTarget(beta))
        return DefaultPattern(alpha, [alpha, beta])

    def bare(self, pattern, task):
        return initiate_group_chat(pattern, task)[0].chat_history[-1]["content"]

    def state(self, pattern):
        return state_of(pattern.agents)


class AsyncPatternKit(PatternKit):
    def build(self, base_url, tool):
        return ClassicAdapter(super().build(base_url, tool), use_async=True)

    async def bare(self, adapter, task):
        return (await a_initiate_group_chat(adapter._system, task))[0].chat_history[-1]["content"]

    def state(self, adapter):
        return super().state(adapter._system)


class ClassicConformance(Conformance):
    @pytest.fixture
    def world(self):
        """The blocking calls drive the blocking kits, and the async calls the async ones."""
        yield from self._world(blocking=not inspect.iscoroutinefunction(self.kit.bare))


class TestGroup(ClassicConformance):
    kit = GroupKit()


class TestAsyncGroup(ClassicConformance):
    kit = AsyncGroupKit()


class TestPattern(ClassicConformance):
    kit = PatternKit()


class TestAsyncPattern(ClassicConformance):
    kit = AsyncPatternKit()
