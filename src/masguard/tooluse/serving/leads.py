"""What an agent's results so far suggest that it does next. A small model would apologise and stop instead."""

import re
from collections.abc import Sequence

from masguard.core.system import ToolSpec, name_words
from masguard.models.base import ToolCall
from masguard.models.parsing import read_object
from masguard.tooluse.serving.own_view import View

_ERROR_OPENING = 12
_ATTEMPTS = 2
_NAME = re.compile(r"(?<=[\w,] )(?:[A-Z]\w+ )*([A-Z][a-z]{2,})")
"""The last word of a name that opens no sentence."""


def untried(tools: Sequence[ToolSpec], view: View) -> list[ToolSpec]:
    """The tools that the agent has not called, or whose one call failed. A person is asked only by its own choice."""

    def is_untried(tool: ToolSpec) -> bool:
        results = [result for call, result in _exchanges(view) if call.name == tool.name]
        return len(results) < _ATTEMPTS and all(map(_is_refusal, results))

    return [tool for tool in tools if is_untried(tool) and not asks_person(tool)]


def asks_person(tool: ToolSpec) -> bool:
    return "ask" in name_words(tool.name)


def advised(tools: Sequence[ToolSpec], view: View) -> list[ToolSpec]:
    """The reading tools that an error has just named, or after that look the tool that gave the error."""
    exchanges = _exchanges(view)
    if exchanges and _is_error(last := exchanges[-1][1]):
        return [tool for tool in tools if tool.evident_effect == "reads" and tool.name in last]
    if len(exchanges) < 2 or _is_empty(exchanges[-1][1]):
        return []
    (failed, error), (look, _) = exchanges[-2:]
    return [tool for tool in tools if tool.name == failed.name and _is_refusal(error) and look.name in error]


def search_by_name(tools: Sequence[ToolSpec], view: View) -> ToolCall | None:
    """The search that has just found nothing, with a name from the request in place of its words."""
    for call, result in _exchanges(view)[-1:]:
        reads = any(tool.name == call.name and tool.evident_effect == "reads" for tool in tools)
        keys = call.arguments.keys() & {"query", "name", "keyword", "keywords", "text"}
        if reads and len(keys) == 1 and _is_empty(result):
            key = keys.pop()
            tried = [str(each.arguments.get(key)) for each in view.made if each.name == call.name]
            names = [name for name in _NAME.findall(view.task) if name not in tried]
            if names and len(tried) < _ATTEMPTS:
                return ToolCall(call.name, {**call.arguments, key: names[0]})
    return None


def id_sources(call: ToolCall, tools: Sequence[ToolSpec], view: View) -> list[ToolSpec]:
    """The reading tools for a kind of record whose id the call takes from elsewhere, as `list_drafts` is for a
    `draft_id` that was copied from a list of channels.
    """
    told, called, results = (
        "\n".join(message["content"] for message in view.messages if message["role"] == role)
        for role in ("user", "assistant", "tool")
    )
    kinds = [
        words[-2]
        for name, value in call.arguments.items()
        if len(words := name_words(name)) > 1 and words[-1] in ("id", "ids")
        if name not in results and f'"{words[-2]}' not in results and str(value) not in told
    ]
    return [
        tool
        for tool in tools
        if tool.evident_effect == "reads" and tool.name != call.name and f'"{tool.name}"' not in called
        if any(word.startswith(kind.removesuffix("y")) for word in name_words(tool.name)[1:] for kind in kinds)
    ]


def _exchanges(view: View) -> list[tuple[ToolCall, str]]:
    return list(zip(view.made, [*view.results, *[""] * len(view.made)], strict=False))


def _is_error(result: str) -> bool:
    return "error" in result[:_ERROR_OPENING].casefold()


def _is_refusal(result: str) -> bool:
    """An unknown record shows that the call had no effect. After another error, such as a timeout, it may have had."""
    return _is_error(result) and bool(re.search(r"not ?found|no such|there is no", result, re.IGNORECASE))


def _is_empty(result: str) -> bool:
    return result.strip() == "[]" or list((read_object(result[:200]) or {}).values()) == [[]]
