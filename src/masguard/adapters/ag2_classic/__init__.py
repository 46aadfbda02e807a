"""The adapter for AG2 classic, the `autogen` package.

A pattern also takes `safeguard_policy`, `safeguard_llm_config` and `mask_llm_config`, and a `RetrieveUserProxyAgent`
`n_results` and `search_string`. A lone agent's tools are executed for it, for `max_turns` (10) turns. `use_async` is
the default if an agent has an async reply function. The output is the last thing of substance that an agent said,
without a closing `TERMINATE`, or the summary if `summary_method` is set.

A message has its true author, never the manager, and one delivery for each agent that gets it. A blocked message
becomes a notice in every history. A blocked delivery changes only what its recipient reads, and the summary of a
two-agent chat. Each code block is an event, and the first that fails ends the rest. Speaker selection, summaries and
`Teachability`'s analysis are model calls with no prompt event.

In a scan, `deny` refuses what is pending, and ends the chat after three refusals or with nothing pending. `approve`
acts as Enter does. A scripted reply is sent in place of what is pending, unless it is empty. Afterwards the agents'
histories, prompts, context variables, hooks, tools, counters and memos are put back. Behind `run(task)` an agent is
saved when its first chat starts, so earlier changes stay, and so does state in the user's closures and globals.

A method that is set on one agent object keeps an idle wrapper after a guarded run. The framework's own `create_toolkit`
needs version 1 of the `mcp` package.
"""

from typing import Any

from masguard.adapters.ag2_classic.adapter import ClassicAdapter, is_runnable

__all__ = ["ClassicAdapter", "adapt"]


def adapt(system: Any, **options: Any) -> ClassicAdapter | None:
    """The adapter for a manager, a pattern, a pair of agents or one agent. None for anything else."""
    return ClassicAdapter(system, **options) if is_runnable(system) else None
