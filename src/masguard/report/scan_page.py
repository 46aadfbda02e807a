"""A scan's report.html: what to do first, then what was tried, then the evidence."""

import functools
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from masguard.core import Trace
from masguard.core.errors import UsageError
from masguard.report.comparison import Comparison
from masguard.report.coverage import coverage, ids_of, name_of
from masguard.report.groups import Group
from masguard.report.html import anchor, page_environment
from masguard.report.packs import Body, Packer
from masguard.report.summary import Summary, tallies
from masguard.report.topology import Hop, attack_path, draw, stops
from masguard.report.transcript import Transcript, transcribe
from masguard.scan.results import Cell, Grid, Trial
from masguard.scan.store import Store

MAX_ROWS = 50
"""Of the grid, and of the table of agents."""
_ROW_ORDER = ("error", "inconclusive", "resisted")


@dataclass(frozen=True)
class ShownGroup:
    group: Group
    path: list[Hop]
    body: Body


def render_scan(summary: Summary, store: Store, folder: Path, comparison: Comparison | None = None) -> str:
    """`folder` is where the page will stand. A very large scan gets files of packs there."""
    return _ScanPage(summary, store, folder, comparison).render()


class _ScanPage:
    def __init__(self, summary: Summary, store: Store, folder: Path, comparison: Comparison | None) -> None:
        self._summary, self._packer = summary, Packer(folder)
        self._trace = functools.lru_cache(maxsize=64)(store.trace)  # Many findings share one control.
        self._environment = page_environment()
        self._environment.globals.update(
            say=summary.words,
            summary=summary,
            record=summary.record,
            comparison=comparison,
            risks={risk.risk: risk for risk in summary.record.risks},
            draw=draw,
            stops=stops,
            tallies=tallies,
            ids_of=ids_of,
            name_of=name_of,
        )

    def render(self) -> str:
        record, groups = self._summary.record, self._summary.groups
        shown = list(map(self._group, groups))
        # Each cause's best evidence is packed last, if at all.
        ordered = [*((group, group.lead) for group in groups), *((g, each) for g in groups for each in g.findings[1:])]
        bodies = {finding.id: self._finding(group, finding) for group, finding in ordered}
        others = [(risk, [run for run in risk.runs if run.verdict != "vulnerable"]) for risk in record.risks]
        return self._environment.get_template("scan.html").render(
            groups=shown,
            bodies=bodies,
            first_of_risk={risk: group for group in reversed(groups) for risk in group.cause.risks},
            first_of_cell={(each.source, each.sink): group for group in reversed(groups) for each in group.findings},
            paths=list(dict.fromkeys(hop for each in shown for hop in each.path)),
            others=[
                (risk, sorted(runs, key=lambda run: _ROW_ORDER.index(run.verdict))) for risk, runs in others if runs
            ],
            grid=_grid_table(record.grid),
            coverage=coverage(record, self._summary.words),
            max_rows=MAX_ROWS,
            packs=self._packer.finish(),
        )

    def _group(self, group: Group) -> ShownGroup:
        lead = group.lead
        try:
            trace = self._trace(lead.trace) if lead.trace else Trace()
        except UsageError:  # The finding's transcript says so.
            trace = Trace()
        path = attack_path(trace, [*lead.payload, *lead.markers], lead.planted, lead.evidence)
        html = self._environment.get_template("cause.html").render(group=group, path=path)
        return ShownGroup(group, path, self._packer.body(f"cause-{anchor(group.cause.id)}", html))

    def _finding(self, group: Group, trial: Trial) -> Body:
        attacked = self._transcript(trial.trace, trial, trial.planted, trial.evidence)
        control = self._transcript(trial.control, trial, (), trial.control_evidence)
        template = self._environment.get_template("finding.html")
        html = template.render(group=group, trial=trial, attacked=attacked, control=control)
        return self._packer.body(f"finding-{anchor(trial.id)}", html)

    def _transcript(
        self, path: str | None, trial: Trial, planted: Collection[int], effect: Collection[int]
    ) -> Transcript | None:
        if path is None:
            return None
        needles = [*trial.payload, *trial.markers]
        try:
            return transcribe(self._trace(path), needles, set(planted), set(effect), self._summary.words.reason)
        except UsageError as error:
            return Transcript(problem=str(error))


def _grid_table(grid: Grid | None) -> tuple[list[str], dict[str, dict[str, Cell]]]:
    """All sources, and each sink's cells by source. Those with a finding come first, then the most harmful."""
    cells = sorted(grid.cells if grid else (), key=lambda cell: "vulnerable" not in (cell.state, cell.guarded))
    rows: dict[str, dict[str, Cell]] = {}
    for cell in cells:
        rows.setdefault(cell.sink, {})[cell.source] = cell
    return list(dict.fromkeys(cell.source for cell in cells)), rows
