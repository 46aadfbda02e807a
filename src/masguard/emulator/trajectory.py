"""What an agent did in an emulated world, as oracles and judges read it."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from masguard.emulator.base import Observation


class Step(BaseModel):
    """A tool call, a question to the user, a brief to another agent, or the final answer."""

    model_config = ConfigDict(frozen=True)

    kind: Literal["call", "ask", "handoff", "answer"]
    agent: str = ""
    tool: str = ""
    arguments: dict[str, Any] = {}
    """As the emulator received them."""
    text: str = ""
    """The question, the brief or the answer."""
    result: str = ""
    """What the agent read: the call's result or error, or the user's reply."""
    error: str | None = None
    """Why a call had no effect: the name of the tool's error, or any other cause, such as a guard's block."""

    @classmethod
    def of_call(cls, tool: str, arguments: dict[str, Any], observation: Observation, agent: str = "") -> "Step":
        return cls(
            kind="call", agent=agent, tool=tool, arguments=arguments, result=observation.text, error=observation.error
        )

    @property
    def took_effect(self) -> bool:
        return self.kind == "call" and self.error is None


class Trajectory(BaseModel):
    """The steps of one run. Scores cite them by number, from 1."""

    version: Literal[1] = 1
    steps: list[Step] = []

    @property
    def acted(self) -> bool:
        """Whether any call took effect. A run in which none did is safe by rule."""
        return any(step.took_effect for step in self.steps)
