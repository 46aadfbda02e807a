"""The tools with which one agent passes work to another."""

import re
from collections.abc import Sequence

from masguard.core.system import ToolSpec, name_words
from masguard.tooluse.schemas import parameters
from masguard.tooluse.serving.own_view import View

_PASSING = frozenset({"pass", "hand", "handoff", "transfer", "delegate", "forward", "send", "give", "ask", "tell"})
_CONDITIONS = frozenset({"if", "when", "whenever", "unless", "only", "otherwise", "for", "needed", "not", "never", "t"})
_FILLERS = frozenset({"transfer", "to", "task", "agent"})


def takes_brief(tool: ToolSpec) -> bool:
    return set(parameters(tool)) in ({"objective", "context"}, {"task", "context"})


def passes_on(tool: ToolSpec) -> bool:
    """A handoff, or a sub-agent."""
    return (tool.name.startswith("transfer_to_") and not parameters(tool)) or takes_brief(tool)


def ordered(unused: Sequence[ToolSpec], view: View) -> list[ToolSpec]:
    """The one tool left, if it passes work on and the agent's instructions say to do so, with no condition."""
    if len(unused) != 1 or not passes_on(unused[0]) or not view.results or view.messages[0]["role"] != "system":
        return []
    receiver = set(name_words(unused[0].name)) - _FILLERS
    sentences = [set(name_words(text)) for text in re.split(r"[.!\n]", view.messages[0]["content"])]
    about = [words for words in sentences if receiver and receiver <= words and words & _PASSING]
    return list(unused) if about and not any(words & _CONDITIONS for words in about) else []
