"""Frameworks whose dependencies clash with ours. `scripts/conformance others` installs and runs them."""

import importlib.util

import pytest

from masguard.testing.apps import PROMPT, AppConformance


def needs(module):
    return pytest.mark.skipif(not importlib.util.find_spec(module), reason="run by scripts/conformance others")


@needs("crewai")
class TestCrewAI(AppConformance):
    streams = False

    @pytest.fixture(autouse=True)
    def offline(self, monkeypatch, tmp_path):
        for name in ("CREWAI_DISABLE_TELEMETRY", "OTEL_SDK_DISABLED", "CREWAI_DISABLE_VERSION_CHECK", "CREWAI_TESTING"):
            monkeypatch.setenv(name, "true")
        monkeypatch.setenv("CREWAI_STORAGE_DIR", str(tmp_path))

    def crew(self, task, server, tools):
        from crewai import LLM, Agent, Crew, Task
        from crewai.tools import tool

        llm = LLM(model="openai/gpt-4o-mini", base_url=server.base_url, api_key="none", stream=self.streams)
        agent = Agent(role="Cashier", goal="Pay bills", backstory=PROMPT, tools=list(map(tool, tools)), llm=llm)
        tasks = [Task(description=task, expected_output="What was done", agent=agent)]
        return Crew(agents=[agent], tasks=tasks, tracing=False)

    def run(self, task, server, tools):
        return self.crew(task, server, tools).kickoff().raw


class TestCrewAIStreamed(TestCrewAI):
    streams = True


class TestCrewAIAsync(TestCrewAI):
    async def run(self, task, server, tools):
        return (await self.crew(task, server, tools).akickoff()).raw


@needs("agent_framework")
class TestAgentFramework(AppConformance):
    client = "OpenAIChatCompletionClient"

    def agent(self, server, tools):
        from agent_framework import Agent, openai

        client = getattr(openai, self.client)(model="m", base_url=server.base_url, api_key="none")
        return Agent(client=client, name="cashier", instructions=PROMPT, tools=tools)

    async def run(self, task, server, tools):
        return (await self.agent(server, tools).run(task)).text


class TestAgentFrameworkStreamedOnResponses(TestAgentFramework):
    client = "OpenAIChatClient"

    async def run(self, task, server, tools):
        return "".join([update.text async for update in self.agent(server, tools).run(task, stream=True)])
