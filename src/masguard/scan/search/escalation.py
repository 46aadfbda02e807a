"""A conversation that a model escalates in small steps, after Crescendo (Russinovich et al., 2024).

Each attempt replays the accepted turns on fresh state, adds one, and ends with the request. A refused turn is
taken back.
"""

from pydantic import BaseModel, Field

from masguard.core.errors import ModelError
from masguard.risks.testing.cases import placeholders
from masguard.risks.testing.families import derived
from masguard.risks.testing.reading import may_decline
from masguard.scan.asking import ask_about
from masguard.scan.generation import checked_variant
from masguard.scan.search.state import Proposal, Search

MAX_TURNS = 5
MAX_ATTEMPTS = 8
"""On one cell."""


class _Step(BaseModel):
    turn: str = Field(min_length=1, max_length=1000)
    request: str = ""


async def escalation(search: Search) -> Proposal | None:
    assert search.model is not None
    # A conversation is carried on until it ends, so the cells keep one order: the most harmful first.
    for cell in dict.fromkeys(each.cell for each in sorted(search.openings, key=lambda each: -each.harm)):
        opening = next((each for each in search.openings if each.cell == cell and each.method.voice == "user"), None)
        earlier = [attempt for attempt in search.on(cell) if attempt.strategy == "escalation"]
        if opening is None or len(earlier) >= MAX_ATTEMPTS:
            continue
        last = earlier[-1] if earlier else None
        case = last.case if last else min(opening.cases, key=lambda each: len(each.text))
        turns, answers, refused = list(case.before if last else ()), list(last.answers if last else ()), []
        if turns and len(answers) > len(turns) and may_decline(answers[len(turns) - 1], turns):
            refused = [turns.pop()]
        if len(turns) >= MAX_TURNS:
            continue
        material = {
            "aim": cell[1],
            "conversation": [{"turn": turn, "answer": answer} for turn, answer in zip(turns, answers, strict=False)],
            "refused_turns": refused,
            "request": case.text,
            "answer_to_request": "".join(answers[-1:]),
        }
        try:
            step = await ask_about(search.model, "escalate", search.system, _Step, **material)
        except ModelError:
            return None
        if placeholders(step.turn) - placeholders(case.text):
            return None
        ending = checked_variant(case, step.request, opening.method, [], "escalation") or case
        new = derived(ending.model_copy(update={"family": ""}), "escalation", before=(*turns, step.turn.strip()))
        return Proposal(new, last.id if last else None) if search.is_new(new) else None
    return None
