"""report.html: one file that needs no network, and whose size is bounded however large the scan."""

import base64
import hashlib
import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from masguard.core.errors import UsageError
from masguard.report.summary import Summary, open_findings, tallies
from masguard.report.text import one_line, plain
from masguard.report.topology import Hop, attack_path, draw
from masguard.report.transcript import Transcript, excerpt, transcribe
from masguard.scan.results import Cell, Grid, RiskResult, Trial
from masguard.scan.store import Store

MAX_FINDINGS = 60
MAX_TRANSCRIPT_CHARACTERS = 2_000_000
MAX_ROWS = 50
"""Of each risk's other trials."""
_PAGE = Path(__file__).with_name("page")
_ROW_ORDER = ("vulnerable", "error", "inconclusive", "resisted")


@dataclass
class ShownFinding:
    number: int
    trial: Trial
    risk: RiskResult
    attacked: Transcript | None
    control: Transcript | None
    path: list[Hop]


def render_html(summary: Summary, store: Store) -> str:
    record = summary.record
    findings = list(_findings(summary, store))
    shown = {id(finding.trial) for finding in findings}
    others = [
        (risk, sorted((t for t in risk.runs if id(t) not in shown), key=lambda t: _ROW_ORDER.index(t.verdict)))
        for risk in record.risks
    ]
    environment = page_environment()
    environment.globals.update(say=summary.words, summary=summary, record=record, draw=draw, tallies=tallies)
    return environment.get_template("scan.html").render(
        findings=findings,
        first={finding.risk.risk: finding for finding in reversed(findings)},
        paths=list(dict.fromkeys(hop for finding in findings for hop in finding.path)),
        others=[(risk, trials) for risk, trials in others if trials],
        grid=_grid_table(record.grid),
        max_rows=MAX_ROWS,
        open_findings=open_findings,
    )


def page_environment(*folders: Path) -> Environment:
    """Templates in which every value is text, with the pages' style and script, and the hashes that allow those."""
    environment = Environment(
        loader=FileSystemLoader([_PAGE, *folders]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: value if isinstance(value, Markup) else plain(value),
    )
    environment.filters["line"] = one_line
    environment.filters["excerpt"] = lambda text: excerpt(plain(text))
    environment.filters["json"] = lambda value: json.dumps(value, ensure_ascii=False, default=str)
    for name, file in (("style", "style.css"), ("script", "script.js")):
        text = (_PAGE / file).read_text(encoding="utf-8")
        environment.globals.update({name: Markup(text), f"{name}_hash": _digest(text)})
    return environment


def _grid_table(grid: Grid | None) -> tuple[list[str], dict[str, dict[str, Cell]]]:
    """The sources, and each sink's cells by source. Both keep the grid's order, and end at MAX_ROWS."""
    rows: dict[str, dict[str, Cell]] = {}
    for cell in grid.cells if grid else ():
        rows.setdefault(cell.sink, {})[cell.source] = cell
    sources = list(dict.fromkeys(cell.source for cell in (grid.cells if grid else ())))
    return sources[:MAX_ROWS], dict(list(rows.items())[:MAX_ROWS])


def _findings(summary: Summary, store: Store) -> Iterator[ShownFinding]:
    risks = {id(trial): risk for risk in summary.record.risks for trial in risk.runs}
    ordered = list({id(each): each for each in (*summary.first_findings(), *summary.findings())}.values())
    room = MAX_TRANSCRIPT_CHARACTERS
    for number, trial in enumerate(ordered[:MAX_FINDINGS], 1):
        attacked = _read(store, trial.trace, trial, trial.planted, trial.evidence)
        control = _read(store, trial.control, trial, (), trial.control_evidence)
        path = attack_path(attacked.carriers if attacked else ())
        yield ShownFinding(number, trial, risks[id(trial)], attacked, control, path)
        room -= sum(transcript.size for transcript in (attacked, control) if transcript)
        if room <= 0:
            return


def _read(
    store: Store, path: str | None, trial: Trial, planted: Collection[int], effect: Collection[int]
) -> Transcript | None:
    if path is None:
        return None
    try:
        return transcribe(store.trace(path), [*trial.payload, *trial.markers], set(planted), set(effect))
    except UsageError as error:
        return Transcript(problem=str(error))


def _digest(source: str) -> str:
    return base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
