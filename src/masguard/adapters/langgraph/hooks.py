"""Sets the hooks on LangGraph and LangChain."""

from masguard.adapters.langgraph import graphs, models, stores, tools


def install() -> None:
    for module in (graphs, models, stores, tools):
        module.install()
