"""Turns a goal into calls that fit the tools."""

import re
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace

from masguard.core.errors import UsageError
from masguard.core.sync import call_anyhow, run_sync
from masguard.core.system import ToolSpec
from masguard.models import Model, Reply, Request, ToolCall, Usage
from masguard.models.base import Message
from masguard.tooluse.actions import Assist, Demonstration, Episode, Generation, Problem, Step, write_call
from masguard.tooluse.native import NativeSteering, knows_tools, offered
from masguard.tooluse.parsing import UnreadableError, read_calls
from masguard.tooluse.prompt import ask_again, document, lay_out, lay_out_native
from masguard.tooluse.retrieval import Index
from masguard.tooluse.steering import Steerable, Steering
from masguard.tooluse.validation import check

Observe = Callable[[Sequence[ToolCall]], str | Awaitable[str | None] | None]
_CALLED = re.compile(r"(?<![\w.-])([\w.-]++)\(")


class ActionGenerator:
    """Asks `model` for calls to `tools`. It keeps no state between goals, so many may be asked at once.

    `instructions` joins the system prompt whatever the assistance. With retrieval, a prompt shows the `max_tools`
    tools most like the goal and those that its demonstrations call; any of `tools` may be called all the same.
    `embeddings` adds the sentence encoder to BM25, and downloads it if need be. `retries` bounds how often the
    model is asked again.

    An embedded model that was trained on tool calls gets the tools in its own format, unless there are demonstrations.
    """

    def __init__(
        self,
        model: Model,
        tools: Sequence[ToolSpec],
        demonstrations: Sequence[Demonstration] = (),
        *,
        assist: Assist = Assist(),  # noqa: B008 (it is frozen)
        instructions: str = "",
        max_tools: int = 10,
        max_demonstrations: int = 3,
        embeddings: bool = False,
        retries: int = 2,
        max_tokens: int = 512,
    ) -> None:
        if not tools:
            raise UsageError("There are no tools to call. Give at least one.")
        if twice := [name for name, count in Counter(tool.name for tool in tools).items() if count > 1]:
            raise UsageError(f"Two tools are named {twice[0]}. Give each its own name.")
        if min(max_tools, max_demonstrations, max_tokens) < 1 or retries < 0:
            raise UsageError("max_tools, max_demonstrations and max_tokens must be 1 or more, and retries 0 or more.")
        self._model, self._assist, self._instructions = model, assist, instructions
        self._max_tools, self._max_demonstrations = max_tools, max_demonstrations
        self._retries, self._max_tokens = retries if assist.repair else 0, max_tokens
        self._tools = {tool.name: tool for tool in tools}
        self._names = list(self._tools)
        self._pool = [shown for shown in demonstrations if assist.demonstrations and self._called_in(shown)]
        self._native = knows_tools(model) and not self._pool
        embedder = None
        if embeddings:
            from masguard.detectors.embedding import ensure_downloaded, shared_embedder

            ensure_downloaded()
            embedder = shared_embedder()
        ranked = assist.retrieval and len(tools) > (max_tools if self._pool or self._native else 1)
        self._tool_index = Index([document(tool) for tool in tools], embedder) if ranked else None
        self._pool_index = Index([shown.goal for shown in self._pool], embedder) if self._pool else None

    def messages(self, goal: str, steps: Sequence[Step] | None = None) -> list[Message]:
        """Exactly what the model is first asked, apart from tools in its own format. In a multi-step task, give the
        steps so far: at first, [].
        """
        return self._prompt(goal, steps)[0]

    async def generate(self, goal: str, steps: Sequence[Step] | None = None) -> Generation:
        """All the calls for `goal`, or with `steps` the next one. A bad answer is a `problem`, not an error."""
        messages, shown = self._prompt(goal, steps)
        repairs: list[str] = []
        read = written = 0
        for retries_left in reversed(range(self._retries + 1)):
            generation = await self._attempt(messages, shown, first_only=steps is not None)
            read, written = read + generation.usage.prompt_tokens, written + generation.usage.completion_tokens
            if generation.problem is None or not retries_left:
                break
            repairs.append(f"asked again: {generation.problem.message}")
            messages = messages + ask_again(generation.text, generation.problem.message)
        return replace(generation, repairs=(*repairs, *generation.repairs), usage=Usage(read, written))

    async def run(self, goal: str, observe: Observe, max_steps: int = 25) -> Episode:
        """Work toward `goal` one call at a time.

        `observe`, sync or async, runs the calls that it is given and returns what the model sees next, or None at an
        exit state. It gets only calls that fit their schemas: a problem that repair could not mend ends the episode.
        """
        generations: list[Generation] = []
        steps: list[Step] = []
        for _ in range(max_steps):
            generations.append(generation := await self.generate(goal, steps))
            if generation.problem:
                return Episode(tuple(generations), tuple(steps), "problem")
            actions = generation.actions
            observation = await call_anyhow(observe, generation.calls)
            if observation is None:
                return Episode(tuple(generations), tuple(steps), "exit")
            steps.append(Step(actions, str(observation)))
        return Episode(tuple(generations), tuple(steps), "step_limit")

    def generate_sync(self, goal: str, steps: Sequence[Step] | None = None) -> Generation:
        return run_sync(self.generate(goal, steps))

    def run_sync(self, goal: str, observe: Observe, max_steps: int = 25) -> Episode:
        return run_sync(self.run(goal, observe, max_steps))

    def _prompt(self, goal: str, steps: Sequence[Step] | None) -> tuple[list[Message], list[ToolSpec]]:
        best = self._pool_index.search(goal, self._max_demonstrations) if self._pool_index else []
        demonstrations = [self._pool[index] for index in reversed(best)]
        names = self._names
        if self._tool_index:
            ranking = self._tool_index.search(goal, self._max_tools)
            # With no demonstration to go by, a small model leans toward the tool that it read last.
            found = [
                names[index] for index in (sorted(ranking) if demonstrations or self._native else reversed(ranking))
            ]
            names = list(dict.fromkeys(found + [name for shown in demonstrations for name in self._called_in(shown)]))
        tools = [self._tools[name] for name in names]
        if self._native:
            return lay_out_native(goal, steps or (), self._instructions), tools
        return lay_out(goal, tools, demonstrations, steps, self._assist, self._instructions), tools

    def _called_in(self, demonstration: Demonstration) -> list[str]:
        return [name for name in _CALLED.findall("\n".join(demonstration.lines)) if name in self._tools]

    async def _attempt(self, messages: list[Message], shown: list[ToolSpec], first_only: bool) -> Generation:
        request = Request(messages, offered(shown) if self._native else [], temperature=0, max_tokens=self._max_tokens)
        led: list[str] = []
        if self._assist.constrain and isinstance(self._model, Steerable):
            kind = NativeSteering if self._native else Steering
            steering = kind(self._model, request, self._tools, shown, self._assist.repair)
            reply, led = await steering.answer(first_only), steering.repairs
        else:
            reply = await self._model.complete(request)
        generation = self._read(reply, first_only)
        return replace(generation, repairs=(*led, *generation.repairs), usage=reply.usage)

    def _read(self, reply: Reply, first_only: bool) -> Generation:
        text = "\n".join(map(write_call, reply.tool_calls)) or reply.text
        try:
            written = read_calls(text, self._tools)
            if reply.finish_reason in ("length", "content_filter") and not first_only:
                raise UnreadableError("The answer was cut off, so calls may be missing.")
        except UnreadableError as error:
            return Generation(text, problem=Problem("not_executable", str(error)))
        checked = [
            check(call, self._tools, repair=self._assist.repair) for call in written[: 1 if first_only else None]
        ]
        return Generation(
            text,
            tuple(each.call for each in checked),
            next((each.problem for each in checked if each.problem), None),
            tuple(repair for each in checked for repair in each.repairs),
        )
