"""One turn of a model that can only be asked: its answer is read, checked, and asked for again if it does not fit."""

import re
from collections.abc import Mapping
from dataclasses import replace

from masguard.core.errors import ModelError
from masguard.core.system import ToolSpec
from masguard.models.base import Model, Reply, Request, Usage
from masguard.models.parsing import calls_in_text, without_thoughts
from masguard.tooluse.parsing import UnreadableError, Written, read_calls
from masguard.tooluse.serving.turns import CALL_MARK, ask_again
from masguard.tooluse.validation import check

_RETRIES = 2
_MARKED = re.compile(rf"^[ \t`]*+{CALL_MARK}:? ++(?=[\w.-]++\()", re.MULTILINE)


async def ask(model: Model, request: Request, tools: Mapping[str, ToolSpec], must_call: bool) -> Reply:
    """A call that is readable and still wrong after the retries is passed on, as a model with native calls would."""
    if must_call:
        last = request.messages[-1]
        demand = f"Answer with a {CALL_MARK} line for {' or '.join(tools)}."
        turns = [{**last, "content": f"{last['content']}\n{demand}"}]
        if last["role"] != "user":
            turns = [last, {"role": "user", "content": demand}]
        request = replace(request, messages=[*request.messages[:-1], *turns])
    read = written = 0
    for _ in range(_RETRIES + 1):
        said = await model.complete(request)
        read, written = read + said.usage.prompt_tokens, written + said.usage.completion_tokens
        reply, problem = _read(said, tools)
        if must_call and not reply.tool_calls:
            problem = problem or "The answer holds no call."
        if problem is None or said.finish_reason in ("length", "content_filter"):
            break
        request = replace(request, messages=request.messages + ask_again(said.text, problem))
    if must_call and not reply.tool_calls and reply.finish_reason == "stop":
        raise ModelError(f"tool_choice asks for a call, and {model.name} wrote none in {_RETRIES + 1} attempts.")
    return replace(reply, usage=Usage(read, written))


def _read(said: Reply, tools: Mapping[str, ToolSpec]) -> tuple[Reply, str | None]:
    """A call counts if it is marked, tagged or the whole answer. A mere mention is words."""
    text, before = without_thoughts(said.text), ""
    written = [Written(call.name, (), call.arguments) for call in said.tool_calls or calls_in_text(text, tools)]
    marked = _MARKED.search(text)
    if not written and (marked or text.lstrip().startswith(tuple(f"{name}(" for name in tools))):
        start = marked.start() if marked else 0
        before = re.sub(r"```\w*\s*\Z", "", text[:start]).strip()
        try:  # What follows a result that the model made up rests on nothing.
            written = read_calls(_MARKED.sub("", text[start:].partition("\nResult:")[0]), tools)
        except UnreadableError as error:
            return said, str(error)
    if not written:
        return said, None
    checked = [check(call, tools, repair=True) for call in written]
    problem = next((each.problem.message for each in checked if each.problem), None)
    return Reply(before, [each.call for each in checked], "tool_calls"), problem
