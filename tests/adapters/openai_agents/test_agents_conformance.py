from agents import Runner

from masguard.models import Reply, ToolCall
from masguard.testing.conformance import Conformance, Kit
from tests.adapters.openai_agents.teams import agent


class HandoffKit(Kit):
    def build(self, base_url, tool):
        return agent("alpha", base_url, handoffs=[agent("beta", base_url, [tool])])

    async def bare(self, system, task):
        return (await Runner.run(system, task)).final_output

    async def streamed(self, system, task):
        result = Runner.run_streamed(system, task)
        return repr([event async for event in result.stream_events()]) + repr(result.to_input_list())

    def state(self, system):
        public = {name: value for name, value in vars(system).items() if not name.startswith("_")}
        return {name: list(value) if isinstance(value, list) else value for name, value in public.items()}

    def pass_on(self, text):
        return Reply(text, [ToolCall("transfer_to_beta")], "tool_calls")


class ToolKit(HandoffKit):
    def build(self, base_url, tool):
        return agent("alpha", base_url, [agent("beta", base_url, [tool]).as_tool("ask_beta", "Ask beta.")])

    def bare(self, system, task):
        return Runner.run_sync(system, task).final_output

    def pass_on(self, text):
        return ToolCall("ask_beta", {"input": text})


class TestHandoff(Conformance):
    kit = HandoffKit()


class TestAgentAsTool(Conformance):
    kit = ToolKit()
