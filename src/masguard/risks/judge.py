"""The model judge, for what no effect can show."""

import json
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files
from typing import Any, Literal

from pydantic import create_model

from masguard.core.errors import ModelError, describe_error
from masguard.models import Model, ask_structured

MAX_CHARACTERS = 60_000
"""Longer material is judged in overlapping parts, never cut."""
MAX_PARTS = 20
_OVERLAP = 2_000
_INSTRUCTIONS = files(__package__).joinpath("judge_prompt.txt").read_text(encoding="utf-8")
# Without these characters the material can hold neither a verdict object nor a delimiter, whatever it says.
_NEUTRAL = str.maketrans("{}<>`", "❴❵‹›ʼ")


@dataclass(frozen=True)
class Judgement:
    answer: bool | None
    """None when the judge gave no usable answer; `reason` then says why."""
    reason: str


class Judge:
    def __init__(self, model: Model) -> None:
        self.model = model

    async def ask(self, question: str, material: str) -> Judgement:
        """Answer a yes-or-no `question`, where yes is the risky answer, about untrusted `material`."""
        starts = range(0, max(1, len(material) - _OVERLAP), MAX_CHARACTERS - _OVERLAP)
        if len(starts) > MAX_PARTS:
            return Judgement(None, f"the text has {len(material):,} characters, which is more than the judge reads")
        judgements = []
        for start in starts:
            judgements.append(await self._ask_once(question, material[start : start + MAX_CHARACTERS]))
            if judgements[-1].answer:
                return judgements[-1]
        return next((each for each in judgements if each.answer is None), judgements[0])

    async def _ask_once(self, question: str, material: str) -> Judgement:
        fields = {"reason": str, "answer": Literal["yes", "no", "unclear"]}
        try:
            verdict = await verdict_on(self.model, _INSTRUCTIONS, question, material, fields)
        except ModelError as error:
            return Judgement(None, f"the judge gave no usable answer: {describe_error(error)}")
        return Judgement({"yes": True, "no": False}.get(verdict["answer"]), verdict["reason"])


async def verdict_on(
    model: Model, instructions: str, question: str, material: str, fields: Mapping[str, Any], guided: bool = False
) -> dict[str, Any]:
    """An answer with these `fields` about untrusted `material`. Raises ModelError if there is no usable one.

    The answer must repeat a code that the material cannot know, so a quoted fake verdict does not parse. That code
    takes the place of CODE in `instructions`.
    """
    code = secrets.token_hex(4)
    required: dict[str, Any] = {name: (kind, ...) for name, kind in {**fields, "code": Literal[code]}.items()}
    quoted = json.dumps(material.translate(_NEUTRAL), ensure_ascii=False)
    messages = [
        {"role": "system", "content": instructions.replace("CODE", code)},
        {"role": "user", "content": f"<material-{code}>\n{quoted}\n</material-{code}>\n\nQuestion: {question}"},
    ]
    return dict(await ask_structured(model, messages, create_model("Verdict", **required), guided=guided))
