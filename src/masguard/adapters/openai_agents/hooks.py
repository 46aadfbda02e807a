"""Sets the hooks on the Agents SDK."""

from masguard.adapters.openai_agents import models, runs, tools


def install() -> None:
    for module in (models, runs, tools):
        module.install()
