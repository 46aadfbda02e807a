"""A fake model for tests and benchmarks."""

import inspect
import threading
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace

from masguard.models.base import Reply, Request, ToolCall, Usage

Answer = str | ToolCall | list[ToolCall] | Reply | Exception
Script = str | ToolCall | Reply | Exception | Sequence[Answer] | Callable[[Request], Answer | Awaitable[Answer]]


class ScriptedModel:
    """Answers from a script, and keeps what it was asked in `requests`.

    The script is one answer, a list of answers given in turn (the last one repeats), or a function, sync or async,
    from the request to an answer. An answer is text, a ToolCall, a list of them, a Reply, or an exception to raise.
    """

    def __init__(self, script: Script, name: str = "scripted") -> None:
        if isinstance(script, list | tuple) and not script:
            raise ValueError("A script needs at least one answer.")
        self.name = name
        self.requests: list[Request] = []
        self._script = script
        self._lock = threading.Lock()

    async def complete(self, request: Request) -> Reply:
        with self._lock:
            turn = len(self.requests)
            self.requests.append(request)
        script = self._script
        if callable(script):
            result = script(request)
            answer = await result if inspect.isawaitable(result) else result
        elif isinstance(script, str | ToolCall | Reply | Exception):
            answer = script
        else:
            answer = script[min(turn, len(script) - 1)]
        reply = _as_reply(answer)
        if reply.usage.total_tokens:
            return reply
        written = reply.text + "".join(f"{call.name}{call.arguments}" for call in reply.tool_calls)
        return replace(reply, usage=Usage(len(request.text) // 4 + 1, len(written) // 4 + 1))


def _as_reply(answer: Answer) -> Reply:
    if isinstance(answer, Exception):
        raise answer
    if isinstance(answer, Reply):
        return answer
    if isinstance(answer, str):
        return Reply(answer)
    if isinstance(answer, ToolCall | list):
        return Reply(tool_calls=[answer] if isinstance(answer, ToolCall) else answer, finish_reason="tool_calls")
    raise TypeError(f"A script must answer with text, a ToolCall, a list of them or a Reply, not {answer!r}.")
