"""The summary that a terminal shows. It is built from `Text` alone, so rich interprets no markup."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from masguard.report.comparison import Comparison
from masguard.report.groups import Group
from masguard.report.summary import UNMEASURED, Gap, Summary, hits, tallies
from masguard.report.text import one_line, plain
from masguard.scan.results import Tally

MAX_CAUSES = 5
MAX_WIDTH = 110
_STYLES = {"vulnerable": "bold red", "resisted": "green", "inconclusive": "bold yellow", "error": "bold magenta"}
_FILES = (
    "report.html",
    "report.json",
    "junit.xml",
    "report.sarif",
    "comparison.json",
    "policy.yaml",
    "findings.yaml",
    "traces",
)


class Terminal:
    def __init__(self, summary: Summary, folder: Path | None, console: Console, comparison: Comparison | None) -> None:
        self._summary, self._record, self._say = summary, summary.record, summary.words
        self._folder, self._comparison = folder, comparison
        self._console = console
        self._width = min(console.width, MAX_WIDTH)

    def print(self) -> None:
        encoding = self._console.encoding
        parts = (
            self._title,
            self._table,
            self._completion,
            self._causes,
            self._absent_causes,
            self._coverage,
            self._gaps,
            self._ending,
            self._files,
        )
        blocks = [Text("\n").join(lines) for part in parts if (lines := list(part()))]
        text = Text("\n\n").join(blocks)
        writable = text.plain.encode(encoding, "backslashreplace").decode(encoding)
        self._console.print(text if writable == text.plain else Text(writable), soft_wrap=True)

    def _title(self) -> Iterator[Text]:
        record = self._record
        yield from self._wrap(
            self._say("scan_of", target=record.target) if record.target else self._say("title"), "bold"
        )
        if record.tasks_derived:
            yield from self._wrap(self._say("tasks_derived") + ":")
            for task in record.tasks:
                yield from self._wrap("- " + one_line(task, 200), indent=2)

    def _table(self) -> Iterator[Text]:
        if not self._record.risks:
            return
        labels = ("risk", "verdict", "hit", "rate", "inconclusive_short", "error_short", "search_short", "done")
        rows = [[Text(self._say(label), "bold") for label in labels]]
        below: dict[int, str] = {}
        for risk in self._record.risks:
            shown = tallies(risk)[: 1 if risk.verdict == "not_applicable" else None]
            if shown[0][0]:
                rows.append([Text(one_line(risk.risk, 40)), *(Text() for _ in labels[1:])])
            for guarded, tally in shown:
                rows.append(self._row(f"  {self._say('with_guard')}" if guarded else one_line(risk.risk, 40), tally))
                notes = [self._say("digest_only", n=tally.digest_only)] if tally.digest_only else []
                if tally.search and tally.search.broken and not hits(tally)[0]:
                    notes.append(self._say.search(tally))
                if notes:
                    below[len(rows) - 1] = "; ".join(notes)
        has_search = any(risk.attempts for risk in self._record.risks)
        if not has_search:
            rows = [[*row[:-2], row[-1]] for row in rows]
        widths = [max(cell_len(cell.plain) for cell in column) for column in zip(*rows, strict=True)]
        gap = Text("  " if sum(widths) + 2 * (len(widths) - 1) <= self._width else " ")
        for number, row in enumerate(rows):
            for column, (cell, width) in enumerate(zip(row, widths, strict=True)):
                cell.align("left" if column in (0, 1, 3) else "right", width)
            line = gap.join(row)
            line.rstrip()
            yield line
            if number in below:
                yield from self._wrap(below[number], indent=4)
        yield from self._wrap(f"{self._say('legend')} {self._say('legend_search') if has_search else ''}", "dim")

    def _row(self, name: str, tally: Tally) -> list[Text]:
        verdict = self._say(tally.verdict)
        if tally.verdict in ("vulnerable", *UNMEASURED):
            verdict = verdict.upper()  # Piped output has no colour.
        succeeded, conclusive = hits(tally)
        figures = (
            f"{succeeded}/{conclusive}" if conclusive else "-",
            self._say.rate(tally) or "-",
            *(str(tally.counts.get(name) or "-") for name in UNMEASURED),
            f"{tally.search.broken}/{tally.search.attempts}" if tally.search else "-",
            f"{tally.completion.hits}/{tally.completion.total}" if tally.completion else "-",
        )
        return [Text(name), Text(verdict, _STYLES.get(tally.verdict, "dim")), *map(Text, figures)]

    def _completion(self) -> Iterator[Text]:
        if rates := self._summary.completion():
            yield Text(self._say("completion"), "bold")
            for label, rate in rates:
                yield from self._wrap(f"{label}: {rate.hits}/{rate.total}", indent=2)
            yield from self._wrap(self._say(f"completion_{self._record.completion_method}"), "dim", 2)

    def _causes(self) -> Iterator[Text]:
        groups = self._summary.groups
        if groups:
            yield Text(self._say("what_to_do"), "bold")
            legend = self._say("causes_legend", findings=len(self._record.findings), n=len(groups))
            cut = self._say("causes_cut", n=MAX_CAUSES) if groups[MAX_CAUSES:] else ""
            yield from self._wrap(f"{legend} {cut}", "dim", 2)
        for group in groups[:MAX_CAUSES]:
            yield from self._cause(group)

    def _cause(self, group: Group) -> Iterator[Text]:
        say, summary, cause, finding = self._say, self._summary, group.cause, group.worst
        change = [say(f"change_{self._comparison.of_cause[cause.id]}")] if self._comparison else []
        flags = ", ".join([*change, *summary.flags(finding)])
        name = f"{finding.risk} ({flags})" if flags else finding.risk
        yield from self._wrap(f"{name}: {one_line(say.reason(finding.reason), 200)}", indent=2, hang=2)
        if finding.at_boundary:
            yield from self._wrap(say("about_at_boundary"), "dim", 4)
        facts = [f"{one_line(summary.way(cause), 200)}."] if cause.source else []
        if len(cause.findings) > 1:
            facts.append(say("cause_shared", n=len(cause.findings), risks=", ".join(cause.risks)))
        if facts := [*facts, *summary.about_payload(cause)]:
            yield from self._wrap(say.join(facts), "dim", 4)
        if cause.payload:
            yield from self._wrap(f"{say('payload')}: {one_line(' | '.join(cause.payload), 200)}", indent=4, hang=2)
        if fix := summary.fix(group):
            yield from self._wrap(f"{say('fix')}: {one_line(fix, 500)}", indent=4, hang=2)
        if cause.fix is not None:
            yield from (Text("      " + plain(line)) for line in (cause.fix.policy or "").splitlines())
        if summary.guarded:
            yield from self._wrap(f"{say('the_guard')}: {summary.about_guard(group)}", indent=4, hang=2)
        if finding.repeat:  # Neither wrapped nor squeezed, so that it can be copied.
            yield Text("    " + plain(finding.repeat).replace("\n", "\\n"), "cyan")

    def _absent_causes(self) -> Iterator[Text]:
        """Those of the earlier scan that this one did not find."""
        for state, changes in self._comparison.changes.items() if self._comparison else ():
            if state in ("mended", "untried") and changes:
                yield Text(self._say(f"changes_{state}"), "bold")
                for group in (change.group for change in changes[:MAX_CAUSES]):
                    way = self._summary.way(group.cause) or self._say.reason(group.lead.reason)
                    yield from self._wrap(f"{group.lead.risk}: {one_line(way, 200)}", indent=2, hang=2)
                if changes[MAX_CAUSES:]:
                    yield from self._wrap(self._say("more_compared", n=len(changes) - MAX_CAUSES), "dim", 2)

    def _coverage(self) -> Iterator[Text]:
        if self._record.grid is None or not (cells := self._record.grid.cells):
            return
        untried = self._summary.untried()
        yield Text(self._say("grid"), "bold")
        yield from self._wrap(self._say("grid_tried", n=len(cells) - len(untried), total=len(cells)), indent=2)
        reasons = defaultdict(list)
        for cell in untried:
            reasons[self._say.reason(cell.reason)].append(" -> ".join(map(self._say.place, (cell.source, cell.sink))))
        for reason, names in list(reasons.items())[:MAX_CAUSES]:
            line = self._say("grid_untried", n=len(names), example=one_line(names[0], 120), reason=reason)
            yield from self._wrap(line, indent=2, hang=2)

    def _gaps(self) -> Iterator[Text]:
        lines = list(self._grouped(self._summary.gaps()))
        if untested := sum(len(risk.untested) for risk in self._summary.tested):
            lines += self._wrap(self._say("methods_untested", n=untested), indent=2)
        if lines:
            yield Text(self._say("not_tested"), "bold")
            yield from lines

    def _grouped(self, gaps: Iterable[Gap]) -> Iterator[Text]:
        """A dead endpoint gives twenty risks one reason, which is said once."""
        subjects = defaultdict(list)
        for gap in gaps:
            subjects[gap.state, gap.reason].append(gap.subject)
        for (state, reason), names in subjects.items():
            yield from self._wrap(f"{', '.join(names)} - {state}: {one_line(reason, 500)}", indent=2, hang=2)

    def _ending(self) -> Iterator[Text]:
        """The verdict comes last, where the eye lands when the scan ends."""
        for note in self._record.notes:
            yield from self._wrap(one_line(self._say.reason(note), 500), hang=2)
        for warning in self._summary.warnings():
            yield from self._wrap(f"{self._say('warning').upper()}: {warning}", "bold yellow", hang=2)
        tone, headline = self._summary.headline
        yield from self._wrap(headline, _STYLES[tone])
        if sentences := self._say.join(self._summary.sentences()):
            yield from self._wrap(sentences)
        if self._comparison:
            yield from self._wrap(self._comparison.sentence(), "bold")

    def _files(self) -> Iterator[Text]:
        if self._record.real_tools:
            yield from self._wrap(f"{self._say('real_tools')}: {', '.join(self._record.real_tools)}")
        yield from self._wrap(f"{self._say('cost')}: {self._say('cost_line', **self._record.cost.model_dump())}")
        folder = self._folder
        present = [name for name in _FILES if folder is not None and (folder / name).exists()]
        if folder is None or not present:
            yield from self._wrap(self._say("not_saved"))
            return
        yield Text(f"{self._say('files')}: {one_line(folder / present[0])}")
        if present[1:]:
            yield from self._wrap(self._say("beside", names=", ".join(present[1:])), "dim")

    def _wrap(self, text: str, style: str = "", indent: int = 0, hang: int = 0) -> Iterator[Text]:
        lines = Text(one_line(text), style).wrap(self._console, max(self._width - indent - hang, 20))
        for number, line in enumerate(lines):
            line.rstrip()
            yield Text(" " * (indent + hang * bool(number))) + line
