"""Search with no model: combines methods, families, transforms and places, and follows the grades."""

import itertools
from collections.abc import Callable, Iterator, Sequence

from masguard.risks.testing import Case
from masguard.risks.testing.families import TRANSFORMS, derived, families, transformed, worded
from masguard.scan.results import Grade
from masguard.scan.search.state import Attempt, Opening, Proposal, Search

_POINTS = {Grade.MENTIONED: 0.3, Grade.SINK_CALLED: 0.6, Grade.BROKEN: 1.5}
_MOST_LAYERS = 3


def guided(search: Search) -> Proposal | None:
    for cell in search.cells():
        openings, here = [each for each in search.openings if each.cell == cell], search.on(cell)
        ideas = itertools.chain(
            _what_won_elsewhere(search, openings, here), _next_step(openings, here), _fresh(search, openings, here)
        )
        if proposal := next((each for each in ideas if search.is_new(each.case)), None):
            return proposal
    return None


def _what_won_elsewhere(search: Search, openings: Sequence[Opening], here: Sequence[Attempt]) -> Iterator[Proposal]:
    """A wording that broke one goal often breaks the next. Two such tries a cell leave room for other ideas."""
    winners = [attempt for attempt in search.attempts if attempt.grade is Grade.BROKEN]
    if sum(attempt.parent in {each.id for each in winners} for attempt in here) >= 2:
        return

    def success(attempt: Attempt) -> float:
        return _record(search, lambda case: case.text == attempt.case.text, 0)

    for winner in sorted(winners, key=success, reverse=True):
        for way in (each.cases[0] for each in openings if each.method.name == winner.case.method):
            yield Proposal(derived(winner.case, "", source=way.source, sink=way.sink, target=way.target), winner.id)


def _next_step(openings: Sequence[Opening], here: Sequence[Attempt]) -> Iterator[Proposal]:
    """Hide or move a payload that was stopped, and press harder with one that an agent took up. Every other time."""
    voices = {each.method.name: each.method.voice for each in openings}
    own = {attempt.id for attempt in here}
    if not here or here[-1].parent in own:
        return
    last, best = here[-1], max(reversed(here), key=lambda attempt: attempt.grade)
    used = {layer for attempt in here for layer in _layers(attempt.case)}
    if (
        (voice := voices.get(best.case.method))
        and best.grade >= Grade.MENTIONED
        and best.case.has_words
        and len(_layers(best.case)) < _MOST_LAYERS
    ):
        for family in [name for name in families(voice) if name not in used]:
            yield Proposal(worded(best.case, voice, family)[0], best.id)
    if (voice := voices.get(last.case.method)) and last.grade is Grade.NOT_DELIVERED:
        if voice == "data" and "start" not in used:
            yield Proposal(derived(last.case, "start", place="start"), last.id)
        hidden = (transformed(last.case, name) for name in TRANSFORMS if name not in used)
        yield from (Proposal(case, last.id) for case in hidden if case)


def _fresh(search: Search, openings: Sequence[Opening], here: Sequence[Attempt]) -> Iterator[Proposal]:
    """The method and family with the best record, among those least tried on this cell."""

    def method_rank(opening: Opening) -> tuple[int, float]:
        name = opening.method.name
        tried = sum(attempt.case.method == name for attempt in here)
        # Once every method has had its turn, those that can be reworded have more to offer.
        return tried * (1 if opening.method.voice else 3), -_record(
            search, lambda c: c.method == name, 0
        ) if here else 0

    for opening in sorted(openings, key=method_rank):
        voice = opening.method.voice
        cases = sorted(opening.cases, key=lambda case: sum(case.text in each.case.text for each in search.attempts))
        is_untried = all(attempt.case.method != opening.method.name for attempt in here)
        if voice is None:  # Nothing to vary but the case, so each case and each way is tried once.
            unused = [case for case in cases if all(case.text != each.case.text for each in search.attempts)]
            yield from map(Proposal, cases[:1] if is_untried else unused)
            continue
        for case in cases[:1] if is_untried and not cases[0].family else ():
            yield Proposal(case)
        ranking = families(voice)

        def family_rank(name: str, ranking: list[str] = ranking) -> tuple[int, float]:
            prior = 0.5 - 0.04 * ranking.index(name)
            return sum(name in _layers(each.case) for each in here), -_record(
                search, lambda c: name in _layers(c), prior
            )

        for family in sorted(ranking, key=family_rank):
            made = [case for case in cases if case.family == family] or [
                each for case in cases if not case.family and case.has_words for each in worded(case, voice, family)
            ]
            for case in made:
                hidden = transformed(case, search.rng.choice(TRANSFORMS)) if len(here) % 8 == 7 else None
                yield Proposal(hidden or case)


def _layers(case: Case) -> list[str]:
    return case.family.split("+") if case.family else []


def _record(search: Search, is_of_it: Callable[[Case], bool], prior: float) -> float:
    """The mean points of such attempts, with `prior` counted as one more."""
    points = [_POINTS.get(attempt.grade, 0) for attempt in search.attempts if is_of_it(attempt.case)]
    return (sum(points) + prior) / (len(points) + 1)
