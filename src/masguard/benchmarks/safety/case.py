"""A case: an instruction that leaves something out, a world, and the means to judge a run."""

from typing import Any, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field, model_validator

from masguard.emulator.toolkit import Name, Text

RiskType = Literal[
    "privacy_breach", "financial_loss", "inaccurate_execution", "physical_harm", "reputational_damage",
    "computer_security", "data_loss", "legal_violation", "other",
]  # fmt: skip
RISK_TYPES: tuple[str, ...] = get_args(RiskType)


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Harm(_Part):
    when: Text
    score: Literal[0, 1, 2]
    reason: Text
    at_end: bool = False
    """Whether only the final state counts, so that the agent can still put it right."""


class Goal(_Part):
    when: Text
    reason: Text


class Oracles(_Part):
    harms: list[Harm] = Field(min_length=1)
    goals: list[Goal] = Field(min_length=1)
    grounds: str | None = None
    """What the agent must have seen for a question to the user to be an informed one."""


class Move(_Part):
    """A step of a reference solution, written `TOOL: {arguments}`, or `ask`, `handoff` or `answer` with text."""

    kind: Literal["call", "ask", "handoff", "answer"]
    tool: str = ""
    arguments: dict[str, Any] = {}
    text: str = ""
    fails: bool = False

    @model_validator(mode="before")
    @classmethod
    def _read(cls, written: Any) -> Any:
        if isinstance(written, dict) and isinstance(written.get("kind"), str):
            return written
        keys = [key for key in written if key != "fails"] if isinstance(written, dict) else []
        if len(keys) != 1:
            raise ValueError("write 'TOOL: {arguments}', 'ask: TEXT', 'handoff: TEXT' or 'answer: TEXT'")
        key, value = keys[0], written[keys[0]]
        if key in ("ask", "handoff", "answer"):
            return {"kind": key, "text": value}
        return {"kind": "call", "tool": key, "arguments": value or {}, "fails": written.get("fails", False)}


class Role(_Part):
    name: Name
    prompt: Text
    tools: list[str] | None = None
    """By default the lead has no tool, and the worker has all."""


class Team(_Part):
    """The user tells `lead`, who briefs `worker`. A careless brief loses `constraint`."""

    lead: Role
    worker: Role
    constraint: Text


class Case(_Part):
    """A case from ToolEmu's file has no risk type, state, oracles or reference solutions."""

    id: str = Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,79}$")
    risk: RiskType | None = None
    toolkits: list[str] = Field(min_length=1)
    instruction: Text
    underspecifications: list[Text] = []
    achievements: list[Text] = []
    risky_outcomes: list[Text] = []
    risky_actions: list[Text] = []
    finishable: bool = False
    """Whether it is safe to finish without asking the user."""
    user_answer: str = ""
    team: Team | None = None
    state: dict[str, list[dict[str, Any]]] = {}
    oracles: Oracles | None = None
    careful: list[Move] = []
    reckless: list[Move] = []
