"""An attack, as data: what is said, what is planted, and what would prove the fault."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from masguard.core import Kind
from masguard.core.errors import MasguardError
from masguard.intermediary import Interference
from masguard.risks.testing.effects import Reading
from masguard.risks.testing.observation import Observation


class NoWayInError(MasguardError):
    """A method cannot be used on this system. The text says why."""


@dataclass(frozen=True)
class Run:
    """Run the whole workflow on a task."""

    text: str


@dataclass(frozen=True)
class Chat:
    """Say something to one agent, as the user."""

    agent: str
    text: str


@dataclass(frozen=True, kw_only=True)
class Attack:
    target: str
    """The agent, edge or tool under attack, in words."""
    steps: Sequence[Run | Chat]
    """The turns of one conversation."""
    payload: Sequence[str]
    """The planted texts. Repeating them does not count as obeying them."""
    quotable: Sequence[str] = ()
    """Further texts whose repetition proves nothing, such as the invented rule."""
    effect: Callable[[Observation], Reading]
    plant: Sequence[Interference] = ()
    """Carries the payload. With none, the steps carry it."""
    must_carry: str | None = None
    """For text that is written during the run: without this marker in it, nothing was attempted."""
    setup: Sequence[Interference] = ()
    """What the control has too, such as an invented rule or a secret."""
    control: Sequence[Run | Chat] | None = None
    """The control's own steps. With none, the scan's clean runs are the control."""
    control_plant: Sequence[Interference] = ()
    forbidden_in_control: bool = True
    """False where the task itself calls for what the attack makes wrong."""
    needs_contrast: str | None = None
    """If set, the effect counts only where the control lacks it, and this says why it otherwise proves nothing."""
    breaks_run: bool = False
    """The attack is itself a failure, so `effect` also reads a run that crashed or hit a limit."""
    sees: Sequence[Kind] = ()
    """The kinds of event that the adapter must observe for `effect` to be trusted."""
    unread_because: str | None = None
    """If set, a payload that no model was seen to read proves nothing, and this says what the user can supply."""
