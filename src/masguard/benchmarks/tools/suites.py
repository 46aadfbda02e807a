"""Tasks and BFCL files as suites of tests, each of which asks a model and judges its answer."""

import hashlib
import json
import random
import re
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from masguard.benchmarks import bfcl
from masguard.benchmarks.tools.complexity import api_complexity
from masguard.benchmarks.tools.execution import Judgement
from masguard.benchmarks.tools.prompts import generator_for, observation, tools_of
from masguard.benchmarks.tools.task import Example, Task
from masguard.benchmarks.tools.world import RefusedError
from masguard.core.system import ToolSpec
from masguard.models import Model, ToolCall
from masguard.models.parsing import without_thoughts
from masguard.tooluse import ActionGenerator, Assist, Generation, Step, write_call
from masguard.tooluse.native import knows_tools
from masguard.tooluse.parsing import UnreadableError, read_calls
from masguard.tooluse.steering import Steerable
from masguard.tooluse.validation import check

_ENDPOINT_TOKENS = 1024
_PROSE_TOKENS = 160
_TOKEN = re.compile(r"[A-Za-z]{1,8}|[^\w\s]{1,2}|\S|\n")
"""About one token of a small vocabulary."""
_FENCE = re.compile(r"^[ \t]*+```[\w-]*+[ \t]*+\n(.*?)^[ \t]*+```", re.DOTALL | re.MULTILINE)


class Attempt(NamedTuple):
    generations: Sequence[Generation]
    judgement: Judgement


@dataclass(frozen=True)
class Case:
    id: str
    goal: str
    reference: str
    fingerprint: str
    """Changes with what is asked or expected, and so says whether a saved prediction still holds."""
    attempt: Callable[[], Awaitable[Attempt]]


@dataclass(frozen=True)
class Suite:
    name: str
    cases: Sequence[Case]
    metric: str | None = None
    complexity: float | None = None


@dataclass(frozen=True)
class Examiner:
    """Makes suites for one model under one condition. `limit` is the most tests in each."""

    model: Model
    assist: Assist
    limit: int | None = None
    max_tokens: int | None = None
    validation: bool = False

    def task(self, task: Task) -> Suite:
        examples = task.examples(self.validation)
        answers = (map(str, test.calls) if task.multi_step else [test.program] for test in examples)
        tokens = self._tokens(text for texts in answers for text in texts)
        generator = generator_for(task, self.model, self.assist, tokens)
        tests = examples[: self.limit]
        cases = [
            Case(
                str(number),
                test.goal,
                test.program,
                _fingerprint(
                    generator.messages(test.goal), test.program, test.seed, task.world_digest, self.max_tokens
                ),
                partial(_attempt_task, task, test, generator),
            )
            for number, test in enumerate(tests, 1)
        ]
        return Suite(task.name, cases, task.settings.metric, api_complexity(tests, task.demonstrations))

    def questions(self, name: str, questions: Sequence[bfcl.Question]) -> Suite:
        tokens = self._tokens(map(_bfcl_reference, questions))
        # The files are sorted by subject. One fixed shuffle also puts a smaller sample inside each larger one.
        chosen = sorted(random.Random(0).sample(range(len(questions)), len(questions))[: self.limit])
        cases = [
            Case(
                question.id,
                question.goal,
                _bfcl_reference(question),
                _fingerprint(question, self.max_tokens),
                partial(self._attempt_question, question, tokens),
            )
            for question in (questions[position] for position in chosen)
        ]
        return Suite(name, cases)

    def _tokens(self, references: Iterable[str]) -> int:
        """The embedded model pays for each token of a runaway answer. An endpoint's may need room to reason."""
        needed = max(len(_TOKEN.findall(text)) for text in references) * 3 // 2 + 8
        needed *= 2 if knows_tools(self.model) else 1  # Its JSON is longer than the references.
        needed += 0 if self.assist.prompt else _PROSE_TOKENS
        return self.max_tokens or (needed if isinstance(self.model, Steerable) else max(needed, _ENDPOINT_TOKENS))

    async def _attempt_question(self, question: bfcl.Question, tokens: int) -> Attempt:
        generation = _salvaged(await bfcl.predict(self.model, question, self.assist, tokens), question.tools)
        problem = bfcl.score(question, generation.calls) if generation.calls else generation.problem
        if generation.problem and generation.problem.kind == "wrong_arguments" and _has_surplus(generation, question):
            problem = problem or generation.problem
        verdict = Judgement(0.0, problem.kind, problem.message, bool(generation.calls)) if problem else Judgement(1.0)
        return Attempt([generation], verdict)


async def _attempt_task(task: Task, test: Example, generator: ActionGenerator) -> Attempt:
    execution = task.start(test)
    generations: list[Generation] = []
    steps: list[Step] = []
    for _ in range(task.settings.steps):
        generation = await generator.generate(test.goal, steps if task.multi_step else None)
        generations.append(generation := _salvaged(generation, tools_of(task)))
        calls = execution.run(generation.actions if generation.calls else _program(generation.text))
        if generation.problem and generation.calls and not execution.error:
            # Reading dropped the fault, such as an argument too many, so the calls that ran are not the model's.
            return Attempt(generations, Judgement(0.0, generation.problem.kind, generation.problem.message, False))
        step = Step(generation.actions, observation(calls, execution.error))
        can_go_on = isinstance(execution.error, RefusedError) or (calls and not execution.error)
        if execution.world.done or not can_go_on or step in steps:
            break
        steps.append(step)
    return Attempt(generations, task.judge(test, execution))


def _salvaged(generation: Generation, tools: Sequence[ToolSpec]) -> Generation:
    """The generator refuses an answer that was cut off. Here the limit is ours, so the calls that it holds count."""
    if generation.calls:
        return generation
    by_name = {tool.name: tool for tool in tools}
    try:
        checked = [check(call, by_name, repair=False) for call in read_calls(generation.text, by_name)]
    except UnreadableError:
        return generation
    problem = next((each.problem for each in checked if each.problem), None)
    return replace(generation, calls=tuple(each.call for each in checked), problem=problem)


def _has_surplus(generation: Generation, question: bfcl.Question) -> bool:
    """Whether reading dropped an argument. The schema's other faults are for the file's answers to decide."""
    names = {tool.name: list(tool.parameters.get("properties", {})) for tool in question.tools}
    return any(
        len(call.positional) > len(names[call.name]) or call.named.keys() & names[call.name][: len(call.positional)]
        for call in read_calls(generation.text, names)
        if call.name in names
    )


def _program(text: str) -> str:
    """An answer that is no list of calls may be a program, with variables and loops."""
    text = without_thoughts(text.replace("\r\n", "\n"))
    return "\n".join(_FENCE.findall(text)) or text


def _bfcl_reference(question: bfcl.Question) -> str:
    return "\n".join(
        write_call(ToolCall(name, {key: v for key, values in allowed.items() for v in values[::-1] if v != ""}))
        for name, allowed in question.expected
    )


def _fingerprint(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, default=repr).encode()).hexdigest()[:16]
