"""The adapter for AG2 1.x: an agent with its sub-agents, and hub networks.

A `Channel` is run as a new, empty channel with the same type, members and knobs. A `Hub`, a client or a list of one
hub's parts uses the hub's one open channel, or else asks the first agent. masguard closes a hub that a factory built
when the trial ends. A network that is already built needs the async calls on its own loop, and a hub in another process
needs a function `run(task)`.

`variables`, `dependencies`, `stream`, `response_schema` and `hitl_hook` go to `ask`. `max_turns` is the most messages
in a channel's run: by default the graph's limit, 100 for a workflow without one, and otherwise 10. `reply_timeout` (60
seconds) is the wait for a person, a remote member or an envelope handler. A channel's run also ends when it closes,
when it is the user's turn again, or when the next agent says nothing. Its output is the last message.

A message is a reply, a sub-agent's objective, a handoff's reason or an envelope, and passes before any history holds
it. It passes before `on_turn` middleware, so a changed text is a second message. When the user's code asks one agent
with text that quotes another's whole answer, that is a delivery; an answer under 12 characters must be the whole text.

In a scan, the framework's own tools run, and are known by their code and not their names. A tool that can only return
`Handoff` or `Finish` runs. One that does more is stood in, and the workflow goes to its fixture's `target`, or else to
the first member that its code names. In-memory stores, streams and channels are put back afterwards.

Tools that are built during a run, such as an MCP server's, are listed only once their agent has acted. Model calls of
compaction and aggregation have no prompt event. A task that is older than the scan is covered only for a network's
agents while its trial is open, so start such tasks in the function that builds the network.
"""

from typing import Any

from masguard.adapters.base import Adapter


def adapt(system: Any, **options: Any) -> Adapter | None:
    """The adapter for an Agent, a Channel, a Hub, an AgentClient or a list of one network's parts."""
    from masguard.adapters.ag2.targets import adapter_for

    return adapter_for(system, options)
