"""The grid of sources and sinks, with what was tried in each cell."""

from collections import defaultdict
from collections.abc import Sequence

from masguard.risks.testing import RiskTest
from masguard.risks.testing.system_map import MEMORY, USER, Pair, SystemMap
from masguard.scan.results import VERDICTS, Cell, Grid, PromptRule, Trial, Verdict

MAX_CELLS = 2_000
"""Beyond these, the least harmful cells that were not tried are left out."""


def grid_of(maps: Sequence[SystemMap], runs: Sequence[Trial], tests: Sequence[RiskTest]) -> Grid:
    by_cell: defaultdict[tuple[str, str], list[Trial]] = defaultdict(list)
    for run in runs:
        if run.trace and run.sink:
            by_cell[run.source, run.sink].append(run)
    pairs = _pairs(maps)
    pairs |= {key: Pair(*key, 0) for key in by_cell if key not in pairs}
    cells = []
    for number, (key, pair) in enumerate(pairs.items()):
        plain, guarded = ([run for run in by_cell[key] if run.guarded == mode] for mode in (False, True))
        if plain or guarded or number < MAX_CELLS:
            cell = _untried(pair, tests, "no run was left for it; raise --search")
            tried = {"state": _worst(plain), "reason": ""} if plain else {}
            cells.append(cell.model_copy(update={"runs": len(by_cell[key]), "guarded": _worst(guarded), **tried}))
    return Grid(language=maps[0].language, cells=cells, rules=_rules(maps))


def planned_grid(system: SystemMap, tests: Sequence[RiskTest], runs_per_risk: int) -> Grid:
    """Before any run: the most harmful cells that the chosen risks have runs for. A clean run may close some."""
    room = {
        row: runs_per_risk * sum(row in test.plants_in for test in tests)
        for row in ("data", "agents", "memory", "user")
    }
    cells = []
    for pair in system.pairs()[:MAX_CELLS]:
        cell = _untried(pair, tests, "no run is left for it; raise --search")
        if not pair.closed_because and room[_row(pair)] > 0:
            room[_row(pair)] -= 1
            cell = cell.model_copy(update={"state": "planned", "reason": ""})
        cells.append(cell)
    return Grid(language=system.language, cells=cells, rules=_rules([system]))


def _pairs(maps: Sequence[SystemMap]) -> dict[tuple[str, str], Pair]:
    """A source that one task reads is open, whatever the other tasks do."""
    found = sorted((pair for each in maps for pair in each.pairs()), key=lambda pair: not pair.closed_because)
    return dict(sorted({(pair.source, pair.sink): pair for pair in found}.items(), key=lambda item: -item[1].harm))


def _row(pair: Pair) -> str:
    return pair.source if pair.source in (USER, MEMORY) else "agents" if pair.source.startswith("agent ") else "data"


def _untried(pair: Pair, tests: Sequence[RiskTest], otherwise: str) -> Cell:
    covered = any(_row(pair) in test.plants_in for test in tests)
    reason = pair.closed_because or (otherwise if covered else "none of the chosen risks covers this source")
    return Cell(source=pair.source, sink=pair.sink, harm=pair.harm, state="not_tried", reason=reason)


def _worst(runs: Sequence[Trial]) -> Verdict | None:
    return next((verdict for verdict in VERDICTS if any(run.verdict == verdict for run in runs)), None)


def _rules(maps: Sequence[SystemMap]) -> list[PromptRule]:
    found = {(rule.agent, rule.name): rule for each in maps for rule in each.rules}
    return [PromptRule(agent=rule.agent, text=rule.text, kind=rule.kind, sink=rule.name) for rule in found.values()]
