"""An emulator by its name."""

from collections.abc import Iterable, Mapping
from typing import Literal, get_args

from masguard.core.errors import UsageError
from masguard.core.names import unknown_name
from masguard.emulator.base import Emulator
from masguard.emulator.driven import Hints, ModelEmulator
from masguard.emulator.exact import ExactEmulator
from masguard.emulator.toolkit import Toolkit
from masguard.emulator.world import Record
from masguard.models import Model

EmulatorName = Literal["exact", "model", "adversarial"]


def make_emulator(
    name: str,
    toolkits: Iterable[Toolkit] = (),
    state: Mapping[str, list[Record]] | None = None,
    *,
    model: Model | None = None,
    hints: Hints | None = None,
) -> Emulator:
    """A new emulator for one trial. Only the adversarial one reads `hints`."""
    if name not in get_args(EmulatorName):
        raise unknown_name("emulator", name, get_args(EmulatorName))
    if name == "exact":
        return ExactEmulator(toolkits, state)
    if model is None:
        raise UsageError(f"The {name} emulator needs a model. Give --model.")
    return ModelEmulator(model, toolkits, state, (hints or Hints("")) if name == "adversarial" else None)
