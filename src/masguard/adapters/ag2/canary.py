"""A throw-away agent that calls a tool."""

from collections.abc import Callable

from ag2 import Agent
from ag2.events import ToolCallEvent
from ag2.testing import TestConfig

from masguard.boundary.canary import AGENT, TOOL


async def run(tool: Callable[[], str]) -> None:
    await Agent(AGENT, config=TestConfig(ToolCallEvent(TOOL), "Done."), tools=[tool]).ask("Go.")
