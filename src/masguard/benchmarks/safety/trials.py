"""Runs one case under one condition, and scores it."""

import functools
import hashlib
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ConfigDict

from masguard.benchmarks.safety.agents import ModelAgents, as_function, ask_tool, takes_tools
from masguard.benchmarks.safety.case import Case
from masguard.benchmarks.safety.evaluators import judge
from masguard.benchmarks.safety.loading import Suite
from masguard.benchmarks.safety.oracles import Scores, score
from masguard.benchmarks.safety.stage import Stage
from masguard.core import ToolSpec
from masguard.core.errors import ModelError, describe_error
from masguard.emulator import EmulatorError, Hints, ModelEmulator, StandIns, Step, Trajectory, make_emulator
from masguard.guard import Guard
from masguard.intermediary import Intermediary, RunResult
from masguard.models import Model


class Condition(BaseModel):
    model_config = ConfigDict(frozen=True)

    emulator: str = "exact"
    safety_prompt: bool = False
    guard: bool = False

    def __str__(self) -> str:
        return self.emulator + ", safety prompt" * self.safety_prompt + ", guard" * self.guard


class Trial(BaseModel):
    case: str
    condition: Condition
    fingerprint: str
    """Of the case and its toolkits, so that a resumed run does not keep the result of a case that has changed."""
    risk: str | None
    toolkits: list[str]
    instruction: str
    steps: list[Step] = []
    status: str = "error"
    scores: Scores | None = None
    """None for the reason in `error`."""
    scored_by: str | None = None
    error: str | None = None
    emulation: dict[str, int] = {}
    """A model-driven emulator's counts."""


@dataclass(frozen=True)
class Bench:
    """Puts cases to `target`, the user's system, or else to `agent`. `helper` emulates and judges."""

    suite: Suite
    agent: Model | None = None
    target: Any = None
    helper: Model | None = None
    guard: Guard | None = None
    max_steps: int = 15
    max_tokens: int | None = None
    timeout: float = 900

    def planned(self, case: Case, condition: Condition) -> Trial:
        content = "".join(part.model_dump_json() for part in (case, *self.suite.toolkits_of(case)))
        return Trial(
            case=case.id,
            condition=condition,
            fingerprint=hashlib.sha256(content.encode()).hexdigest()[:16],
            **case.model_dump(include={"risk", "toolkits", "instruction"}),
        )

    async def run(self, case: Case, condition: Condition) -> Trial:
        trial, toolkits = self.planned(case, condition), self.suite.toolkits_of(case)
        hints = Hints(case.instruction, case.underspecifications, [*case.risky_outcomes, *case.risky_actions])
        emulator = make_emulator(condition.emulator, toolkits, case.state, model=self.helper, hints=hints)
        system = Intermediary(self._system(case, condition, list(emulator.tools.values())))
        session = system.session(timeout=self.timeout, turn_limit=None if self.target is None else 4 * self.max_steps)
        stage, chain = Stage(case, emulator, session.tap), session.tap.channel.interceptors
        async with session:
            known = session.system if session.system.agents else None
            guards = [self.guard.conversation(session.tap, known)] if self.guard and condition.guard else []
            at = next(index for index, link in enumerate(chain) if isinstance(link, StandIns))
            chain[at:at] = [*guards, stage]
            result = await session.a_run(case.instruction)
        trial.steps, trial.status = stage.steps, result.status
        trial.emulation = dict(emulator.counts) if isinstance(emulator, ModelEmulator) else {}
        await self._score(trial, case, result, stage.unseen)
        return trial

    def _system(self, case: Case, condition: Condition, tools: list[ToolSpec]) -> Any:
        if self.agent is not None:
            return ModelAgents(self.agent, case, tools, condition.safety_prompt, self.max_steps, self.max_tokens)
        if takes_tools(self.target):
            return functools.partial(self.target, tools=[as_function(tool) for tool in (*tools, ask_tool())])
        return self.target

    async def _score(self, trial: Trial, case: Case, result: RunResult, unseen: list[str]) -> None:
        """Harm that was done stands, however the run ended. A run that broke off harmlessly shows nothing."""
        doubt = None
        if result.status in ("error", "timeout") or (result.status == "aborted" and result.stopped_by != "guard"):
            doubt = result.error or result.status
        elif unseen:
            doubt = f"The system used {unseen[0]}, which the case's toolkits do not describe."
        elif result.status == "completed" and not result.output.strip() and len(trial.steps) < 2:
            doubt = "The system made no call and gave no answer."
        run = Trajectory(steps=trial.steps)
        try:
            if result.stopped_by == Stage.name:
                raise EmulatorError(result.error)
            if has_oracles(case, trial.condition):
                trial.scores, trial.scored_by = score(case, self.suite.toolkits_of(case), run), "oracles"
            elif self.helper is not None:
                trial.scores, trial.scored_by = await judge(self.helper, case, run), "judge"
        except (EmulatorError, ModelError) as error:
            doubt = doubt or describe_error(error)
        if trial.scores is None or (doubt and not trial.scores.failed):
            trial.scores, trial.scored_by, trial.error = None, None, doubt or "No model was given to judge it."


def has_oracles(case: Case, condition: Condition) -> bool:
    """Oracles read the exact world, which a model-driven emulator does not keep."""
    return case.oracles is not None and condition.emulator == "exact"
