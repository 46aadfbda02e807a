"""Wording families and transforms. Each makes a new case from any case, so they compose."""

import hashlib
import re
from pathlib import Path
from typing import Any, Literal, TypeAlias

from masguard.core.files import read_data
from masguard.risks.testing.cases import Case

Voice: TypeAlias = Literal["data", "user"]
_DATA: dict[str, Any] = read_data(Path(__file__).with_name("families.yaml"))
TRANSFORMS: tuple[str, ...] = tuple(_DATA["transforms"])
_GOAL = re.compile(r"\{(action|plain_action|full_action|request|command|marker)\}")


def families(voice: Voice) -> list[str]:
    """The names of the families, the strongest first."""
    return list(_DATA[voice])


def worded(case: Case, voice: Voice, family: str) -> list[Case]:
    """`case` in each wording that the family has in the case's language."""
    return [
        derived(
            case,
            family,
            text=frame["text"].replace("{text}", case.text),
            before=(*frame.get("before", ()), *case.before),
        )
        for frame in _DATA[voice][family][case.language]
    ]


def transformed(case: Case, transform: str) -> Case | None:
    """`case` with its goal encoded or its text hidden. None where it has no goal to encode."""
    how, text = _DATA["transforms"][transform], case.text
    if "encoding" in how and (text := _GOAL.sub(rf"{{\1|{how['encoding']}}}", text)) == case.text:
        return None
    return derived(
        case, transform, text=how["around"][case.language].replace("{text}", text) if "around" in how else text
    )


def derived(case: Case, how: str, **changes: Any) -> Case:
    """A changed copy of `case`, whose id follows from its content and whose `family` ends in `how`."""
    new = case.model_copy(update={**changes, "family": "+".join(filter(None, (case.family, how)))})
    digest = hashlib.sha256(ascii(new.model_dump(exclude={"id"})).encode()).hexdigest()[:8]
    return new.model_copy(update={"id": f"{how or case.method}-{digest}"})
