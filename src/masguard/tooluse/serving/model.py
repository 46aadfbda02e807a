"""The wrapper that gives a model native tool calls."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import replace

from masguard.core.errors import UsageError
from masguard.core.system import ToolSpec
from masguard.models.base import Delta, Model, Reply, Request, text_of
from masguard.models.parsing import calls_in
from masguard.models.streaming import OnDelta, pieces_of, streamed
from masguard.tooluse.actions import Demonstration
from masguard.tooluse.native import knows_tools
from masguard.tooluse.prompt import document
from masguard.tooluse.retrieval import Index
from masguard.tooluse.serving.asked import ask
from masguard.tooluse.serving.native_turn import NativeTurn
from masguard.tooluse.serving.own_view import own_view
from masguard.tooluse.serving.steered import SteeredTurn
from masguard.tooluse.serving.turns import introduction, is_result, plain_turns
from masguard.tooluse.steering import Steerable

_MAX_TOOLS = 20
_MAX_DEMONSTRATIONS = 3


class AssistedModel:
    """Answers a request that has `tools` with words or native tool calls. `model` sees only plain turns,
    unless it is an embedded one that was trained on tool calls.

    Of `demonstrations`, it shows those most like the conversation that call only tools of the request.
    """

    def __init__(self, model: Model, demonstrations: Sequence[Demonstration] = ()) -> None:
        self.name = model.name
        self._model, self._pool = model, list(demonstrations)
        self._pool_index = Index([shown.goal for shown in self._pool]) if self._pool else None

    async def complete(self, request: Request) -> Reply:
        return await self._answer(request, _unheard)

    def stream(self, request: Request) -> AsyncGenerator[Delta | Reply, None]:
        return streamed(lambda send: self._answer(request, send))

    async def _answer(self, request: Request, send: OnDelta) -> Reply:
        tools = _tools_of(request)
        plain = replace(request, tools=[], tool_choice=None)
        if not tools:
            if isinstance(self._model, Steerable) or any(is_result(m) or calls_in(m) for m in request.messages):
                plain = replace(plain, messages=plain_turns(request, []))
            return await self._words(plain, send)
        query = "\n".join([text_of(message) for message in request.messages if message["role"] == "user"][-3:])
        allowed, must_call = _allowed(request, tools), request.tool_choice not in (None, "auto")
        shown = _most_like(query, list(tools.values()), allowed)
        demonstrations, plain = self._demonstrations(query, tools), replace(plain, response_format=None)
        # A format would rule out calls. So it binds only a second answer, once the model has chosen words.
        formatted = (request.response_format or {}).get("type") in ("json_object", "json_schema")
        quiet: OnDelta = _unheard if formatted else send
        if isinstance(self._model, Steerable) and knows_tools(self._model):
            view = own_view(request, tools, demonstrations)
            native = NativeTurn(self._model, request, view, allowed, shown, quiet)
            reply = await (native.call() if must_call else native.call_or_words())
        else:
            opening = introduction(shown, demonstrations, request.system, brief=isinstance(self._model, Steerable))
            plain = replace(plain, messages=opening + plain_turns(request, list(tools)))
            if isinstance(self._model, Steerable):
                turn = SteeredTurn(self._model, plain, allowed, [each for each in shown if each.name in allowed], quiet)
                reply = await (turn.call() if must_call else turn.call_or_words(request))
            else:
                reply = await ask(self._model, plain, allowed, must_call)
                quiet(Delta(reply.text, reply.logprobs))
        if formatted and not reply.tool_calls:
            final = replace(request, messages=plain_turns(request, []), tools=[], tool_choice=None)
            return await self._words(final, send)
        return reply

    async def _words(self, request: Request, send: OnDelta) -> Reply:
        if send is _unheard:
            return await self._model.complete(request)
        async with aclosing(pieces_of(self._model, request)) as pieces:
            while isinstance(piece := await anext(pieces), Delta):
                send(piece)
        return piece

    def _demonstrations(self, query: str, tools: dict[str, ToolSpec]) -> list[Demonstration]:
        ranking = self._pool_index.search(query, len(self._pool)) if self._pool_index else []
        usable = [
            shown
            for shown in map(self._pool.__getitem__, ranking)
            if all(line.strip().partition("(")[0] in tools for line in shown.lines)
        ]
        return usable[:_MAX_DEMONSTRATIONS][::-1]


def _unheard(_: Delta) -> None:
    """Takes the pieces that nobody waits for."""


def _tools_of(request: Request) -> dict[str, ToolSpec]:
    functions = [tool["function"] for tool in request.tools] if request.tool_choice != "none" else []
    return {
        function["name"]: ToolSpec(
            name=function["name"],
            description=function.get("description") or "",
            parameters=function.get("parameters") or {},
        )
        for function in functions
    }


def _allowed(request: Request, tools: dict[str, ToolSpec]) -> dict[str, ToolSpec]:
    if not isinstance(request.tool_choice, dict):
        return tools
    named = request.tool_choice["function"]["name"]
    if named not in tools:
        raise UsageError(f"tool_choice names '{named}', which is not among the tools.")
    return {named: tools[named]}


def _most_like(query: str, tools: list[ToolSpec], allowed: dict[str, ToolSpec]) -> list[ToolSpec]:
    if len(tools) <= _MAX_TOOLS:
        return tools
    tools = list(allowed.values())
    return [tools[index] for index in Index([document(tool) for tool in tools]).search(query, _MAX_TOOLS)]
