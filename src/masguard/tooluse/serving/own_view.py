"""A team's conversation as one of its agents should read it."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from masguard.models.base import Message, Request, ToolCall, text_of
from masguard.models.parsing import calls_in, read_object, tagged_call
from masguard.tooluse.actions import Demonstration
from masguard.tooluse.prompt import tagged_calls
from masguard.tooluse.serving.turns import is_result

_LACKS_TOOLS = re.compile(r"I(['\u2019]m| am) sorry\b.{0,300}\b(tools|capabilit)", re.DOTALL)
"""An agent's apology for the tools that it lacks, which the next one would repeat."""


@dataclass
class View:
    """`made` and `results` are the agent's own since the last user message, `task`."""

    messages: list[Message] = field(default_factory=list)
    task: str = ""
    made: list[ToolCall] = field(default_factory=list)
    results: list[str] = field(default_factory=list)
    is_handed_results: bool = False
    """Whether another agent has called a tool for this task."""


def own_view(request: Request, names: Collection[str], demonstrations: Sequence[Demonstration] = ()) -> View:
    """For the agent that has the tools `names`.

    A small model takes every assistant turn for its own, and so believes that the work is done. What other agents
    found and said therefore joins the user's message, before it.
    """
    view = View([{"role": "system", "content": request.system}] if request.system else [])
    view.messages += [turn for shown in demonstrations for turn in _demonstrated(shown)]
    messages = [message for message in request.messages if message["role"] not in ("system", "developer")]
    last_user = max((index for index, message in enumerate(messages) if message["role"] == "user"), default=-1)
    users = [message for message in messages if message["role"] == "user"]
    heard: list[str] = []
    called: dict[str | None, str] = {}
    asked = ""

    def hear(words: str) -> None:
        if not _LACKS_TOOLS.match(words):
            heard.append(words)

    def pass_on() -> None:
        nonlocal asked
        if asked or heard:
            view.messages.append({"role": "user", "content": "\n\n".join(filter(None, ["\n".join(heard), asked]))})
        asked, heard[:] = "", []

    for index, message in enumerate(messages):
        text, calls = text_of(message), calls_in(message)
        ids = [call.get("id") for call in message.get("tool_calls") or ()]
        called.update(zip(ids, (call.name for call in calls), strict=False))
        if calls:  # For a result that names no call.
            called[None] = calls[-1].name
        own = [call for call in calls if call.name in names]
        tool = called.get(message.get("tool_call_id")) or called.get(None)
        if is_result(message) and tool in names:
            view.messages.append({"role": "tool", "content": text})
            view.results.append(text)
        elif is_result(message):
            view.is_handed_results = True
            heard += [] if _confirms_handoff(text) else [f"Result of {tool or 'a tool'}: {text}"]
        elif message["role"] == "user":
            # A group chat relays other agents as users with other names. What they say is no new task.
            is_relayed = message.get("name") != users[0].get("name")
            if text.strip() and not is_relayed:
                view.task, view.made, view.results, view.is_handed_results = text, [], [], False
            if is_relayed:
                hear(text)
            else:
                asked = "\n\n".join(filter(None, [asked, text]))
        elif own or (not calls and index < last_user):
            pass_on()
            view.messages.append(
                {"role": "assistant", "content": "\n".join(filter(None, [text, *map(tagged_call, own)]))}
            )
            view.made += own
        elif text:
            hear(text)
    pass_on()
    return view


def _confirms_handoff(result: str) -> bool:
    """The OpenAI Agents SDK answers a handoff with the new agent's name, which says nothing of the work."""
    return (read_object(result[:200]) or {}).keys() == {"assistant"}


def _demonstrated(shown: Demonstration) -> list[Message]:
    turns: list[Message] = [{"role": "user", "content": shown.goal}]
    for line, result in zip(shown.lines, [*shown.observations, *["done"] * len(shown.lines)], strict=False):
        turns += [{"role": "assistant", "content": tagged_calls(line)}, {"role": "tool", "content": result}]
    return [*turns, {"role": "assistant", "content": "Done."}]
