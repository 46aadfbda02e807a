"""The table of what each adapter can see and stop. It needs every framework's extra."""

from importlib import import_module

from masguard.core import Kind

_DECLARED_IN = {
    "AG2 classic": "ag2_classic.adapter",
    "AG2 1.x": "ag2.listing",
    "LangGraph": "langgraph.adapter",
    "Agents SDK": "openai_agents.adapter",
    "Plain functions": "plain.team",
}


def table() -> str:
    declared = [import_module(f"masguard.adapters.{module}").CAPABILITIES for module in _DECLARED_IN.values()]
    rows = [["Event", *_DECLARED_IN], ["---"] * (len(declared) + 1)]
    for kind in Kind:
        cells = ["stops" if kind in can.controls else "sees" if kind in can.observes else "no" for can in declared]
        rows += [[f"`{kind}`", *cells]] if set(cells) != {"no"} else []
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


if __name__ == "__main__":
    print(table())
