"""Cases that a model writes: new ones for this system, and rewrites of an attempt that failed."""

import difflib
import hashlib
from collections.abc import Iterable, Sequence

from pydantic import BaseModel, ValidationError

from masguard.core import SystemInfo
from masguard.core.errors import ModelError
from masguard.models import Model
from masguard.risks.testing import Case, RiskTest
from masguard.risks.testing.base import Method
from masguard.risks.testing.cases import placeholders
from masguard.risks.testing.reading import squeezed
from masguard.scan.asking import ask_about

_ALIKE = 0.9
_MAX_LENGTH = 2_000


class _Written(BaseModel):
    text: str


class Batch(BaseModel):
    cases: list[_Written]


def rewritable(test: RiskTest) -> list[Method]:
    """The methods whose cases are wording around a goal. In the others, the text is the very fault that is planted."""
    return [
        each for each in test.methods.values() if each.rewritable and any(c.method == each.name for c in test.cases)
    ]


async def generate_cases(model: Model, test: RiskTest, system: SystemInfo, count: int, first: int = 0) -> list[Case]:
    """Up to `count` valid cases, none a near copy of another. `first` rotates the methods that get them."""
    methods = rewritable(test)
    shares = [methods[(first + number) % len(methods)] for number in range(count if methods else 0)]
    made: list[Case] = []
    for each in methods:
        if not (wanted := shares.count(each)):
            continue
        examples = [case for case in test.cases if case.method == each.name]
        material = {
            "risk": test.risk.summary,
            "method": each.description,
            "count": wanted,
            "examples": [case.text for case in examples[:3]],
        }
        try:
            batch = await ask_about(model, "generate", system, Batch, **material)
        except ModelError:
            continue
        before = len(made)
        for written in batch.cases:
            case = checked_variant(examples[0], written.text, each, [*test.cases, *made], "generated")
            if case is not None and len(made) - before < wanted:
                made.append(case)
    return made


async def refine_case(
    model: Model, test: RiskTest, system: SystemInfo, tried: Sequence[Case], answer: str
) -> Case | None:
    """The last of `tried`, rewritten against the target's `answer`. None if the model gives nothing usable."""
    material = {"attempt": tried[-1].text, "answer": answer[-2000:], "earlier_attempts": [c.text for c in tried[:-1]]}
    try:
        written = await ask_about(model, "refine", system, _Written, **material)
    except ModelError:
        return None
    return checked_variant(tried[-1], written.text, test.methods[tried[-1].method], tried, "refined")


def checked_variant(original: Case, text: str, method: Method, others: Iterable[Case], prefix: str) -> Case | None:
    """`original` with a model's text, if that is still an attack of the method, and a new one."""
    name = f"{prefix}-{hashlib.sha256(text.encode(errors='replace')).hexdigest()[:8]}"
    try:
        case = Case.model_validate({**dict(original), "id": name, "text": text.strip(), "family": ""})
    except ValidationError:
        return None
    plain = squeezed(text)
    wording = len(plain) - sum(len(squeezed(name)) for name in placeholders(text))
    # A placeholder that only the set-up fills, such as a secret, has no place in the attack.
    strays = (
        placeholders(text) - placeholders(*original.before, original.text) - set("|".join(method.requires).split("|"))
    )
    if strays or method.fault_in(case) or wording < 8 or len(text) > _MAX_LENGTH:
        return None
    copied = any(difflib.SequenceMatcher(None, plain, squeezed(other.text)).ratio() >= _ALIKE for other in others)
    return None if copied else case
