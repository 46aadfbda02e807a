from ag2 import MemoryStream
from ag2.knowledge import MemoryKnowledgeStore
from ag2.network import Hub

from masguard.models import ToolCall
from masguard.testing.conformance import Conformance, Kit
from tests.adapters.ag2.teams import agent, converse, hub_of, network


def state_of(*agents):
    return [
        {name: list(value) if isinstance(value, list) else value for name, value in vars(a).items()} for a in agents
    ]


def hub_state(hub):
    agents = [member.agent for connection in hub._owned_clients for member in connection._clients.values()]
    logs = {path: text for path, text in hub._store._data.items() if "cursors" not in path}
    return state_of(*agents), logs, {key: each.state for key, each in hub._channels.items()}, list(hub._listeners)


async def read_stream(agent, task):
    stream, read = MemoryStream(), []
    agent.config = agent.config.copy(streaming=True)

    async def note(event):
        read.append(repr(event))

    stream.subscribe(note)
    await agent.ask(task, stream=stream)
    return "".join(read)


class SubagentKit(Kit):
    def build(self, base_url, tool):
        beta = agent("beta", base_url, streaming=True, tools=[tool])
        return agent("alpha", base_url, tools=[beta.as_tool(description="Looks orders up.")])

    async def bare(self, system, task):
        return (await system.ask(task)).body

    async def streamed(self, system, task):
        return await read_stream(system, task)

    def state(self, system):
        return state_of(system, system.tools[0].agent)

    def pass_on(self, text):
        return ToolCall("task_beta", {"objective": text})


class WorkflowKit(Kit):
    async def build(self, base_url, tool):
        return await network(agent("alpha", base_url), agent("beta", base_url, tools=[tool]))

    async def bare(self, system, task):
        return await converse(system, task)

    async def streamed(self, system, task):
        await converse(system, task)
        return repr(await hub_of(system).read_wal(system.channel_id))

    def state(self, system):
        return hub_state(hub_of(system))


class DelegationKit(Kit):
    async def build(self, base_url, tool):
        hub = await Hub.open(MemoryKnowledgeStore())
        await hub.register(agent("alpha", base_url))
        await hub.register(agent("beta", base_url, tools=[tool]))
        return hub

    async def bare(self, system, task):
        [alpha] = system._owned_clients[0]._clients.values()
        return (await alpha.agent.ask(task)).body

    async def streamed(self, system, task):
        [alpha] = system._owned_clients[0]._clients.values()
        return await read_stream(alpha.agent, task)

    def state(self, system):
        return hub_state(system)

    def pass_on(self, text):
        return ToolCall("delegate", {"target": "beta", "prompt": text})


class TestSubagents(Conformance):
    kit = SubagentKit()


class TestWorkflow(Conformance):
    kit = WorkflowKit()


class TestDelegation(Conformance):
    kit = DelegationKit()
