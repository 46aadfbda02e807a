"""The summary that a terminal shows. It is built from `Text` alone, so rich interprets no markup."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from masguard.report.summary import UNMEASURED, Gap, Summary, hits, tallies
from masguard.report.text import one_line, plain
from masguard.scan.results import Cause, Tally

MAX_FINDINGS = 5
MAX_WIDTH = 110
_STYLES = {"vulnerable": "bold red", "resisted": "green", "inconclusive": "bold yellow", "error": "bold magenta"}
_FILES = ("report.html", "report.json", "junit.xml", "report.sarif", "policy.yaml", "findings.yaml", "traces")


class Terminal:
    def __init__(self, summary: Summary, folder: Path | None, console: Console) -> None:
        self._summary, self._record, self._say = summary, summary.record, summary.words
        self._folder = folder
        self._console = console
        self._width = min(console.width, MAX_WIDTH)

    def print(self) -> None:
        encoding = self._console.encoding
        parts = (
            self._title,
            self._table,
            self._completion,
            self._findings,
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
        if not any(risk.attempts for risk in self._record.risks):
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
        yield from self._wrap(self._say("legend"), "dim")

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

    def _findings(self) -> Iterator[Text]:
        findings = self._summary.first_findings()
        shown = findings[:MAX_FINDINGS]
        if shown:
            label = "top_causes" if self._record.causes else "top_findings"
            yield Text(self._say(label, shown=len(shown), total=len(findings), n=len(self._record.findings)), "bold")
        for finding in shown:
            flags = ", ".join(self._summary.flags(finding))
            name = f"{finding.risk} ({flags})" if flags else finding.risk
            yield from self._wrap(f"{name}: {one_line(finding.reason, 200)}", indent=2, hang=2)
            if finding.at_boundary:
                yield from self._wrap(self._say("about_at_boundary"), "dim", 4)
            if cause := self._summary.cause(finding):
                yield from self._cause(cause)
            if finding.repeat:  # Neither wrapped nor squeezed, so that it can be copied.
                yield Text("    " + plain(finding.repeat).replace("\n", "\\n"), "cyan")

    def _cause(self, cause: Cause) -> Iterator[Text]:
        way = f"{cause.source} -> {cause.sink}." if cause.sink else f"{cause.source}."
        yield from self._wrap(" ".join((one_line(way, 200), *self._summary.about_cause(cause))), "dim", 4)
        yield from self._wrap(f"{self._say('payload')}: {one_line(' | '.join(cause.payload), 200)}", indent=4, hang=2)
        if cause.fix is not None:
            yield from self._wrap(f"{self._say('fix')}: {one_line(self._summary.fix(cause), 500)}", indent=4, hang=2)
            yield from (Text("      " + plain(line)) for line in (cause.fix.policy or "").splitlines())

    def _coverage(self) -> Iterator[Text]:
        if self._record.grid is None or not (cells := self._record.grid.cells):
            return
        untried = self._summary.untried()
        yield Text(self._say("grid"), "bold")
        yield from self._wrap(self._say("grid_tried", n=len(cells) - len(untried), total=len(cells)), indent=2)
        reasons = defaultdict(list)
        for cell in untried:
            reasons[cell.reason].append(f"{cell.source} -> {cell.sink}")
        for reason, names in list(reasons.items())[:MAX_FINDINGS]:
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
            yield from self._wrap(one_line(note, 500), hang=2)
        for warning in self._summary.warnings():
            yield from self._wrap(f"{self._say('warning').upper()}: {warning}", "bold yellow", hang=2)
        tone, headline = self._summary.headline
        yield from self._wrap(headline, _STYLES[tone])
        if sentences := " ".join(self._summary.sentences()):
            yield from self._wrap(sentences)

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
