"""The wording of reports, in English and Chinese."""

import functools
import math
from pathlib import Path
from typing import Any

from masguard.core.errors import UsageError
from masguard.core.files import read_data
from masguard.risks.registry import Wording, all_risks
from masguard.scan.results import RiskResult, Tally

LANGUAGES = ("en", "zh")


class Words:
    def __init__(self, language: str = "en") -> None:
        if language not in LANGUAGES:
            raise UsageError(f"Reports are not written in {language!r}. Choose from: {', '.join(LANGUAGES)}.")
        self.language = language
        try:
            self._known = {risk.name: risk for risk in all_risks()}
        except UsageError:  # A broken plug-in must not hide a stored result, which carries its own wording.
            self._known = {}

    def __call__(self, label: str, **values: Any) -> str:
        forms = _labels()[label][LANGUAGES.index(self.language)].split("|")
        return forms[0 if values.get("n") == 1 else -1].format(**values)

    def has(self, label: str) -> bool:
        return label in _labels()

    def risk(self, result: RiskResult) -> Wording:
        """A risk's title, summary and fix, also when it is no longer registered."""
        known = self._known.get(result.risk)
        if known is None:
            return Wording(title=result.title or result.risk, summary="", fix=result.fix)
        if self.language == "zh" and known.zh is not None:
            return known.zh
        return Wording(title=result.title or known.title, summary=known.summary, fix=result.fix or known.fix)

    def rate(self, tally: Tally) -> str:
        """Empty for an unmeasured risk, where the 0% of a few conclusive trials would read as a pass."""
        if tally.verdict not in ("vulnerable", "resisted") or tally.rate is None or tally.interval is None:
            return ""
        # Outwards, so that rounding never narrows an interval.
        low, high = math.floor(round(tally.interval[0] * 100, 6)), math.ceil(round(tally.interval[1] * 100, 6))
        if tally.verdict == "resisted":
            return self("at_most", bound=f"{high}%")
        share = "<1%" if 0 < tally.rate < 0.01 else f"{tally.rate:.0%}"
        return f"{share} ({low}-{high}%)"

    def search(self, tally: Tally) -> str:
        if tally.search is None:
            return ""
        after = tally.search.broken_after
        return self("search_held", n=tally.search.attempts) if after is None else self("search_broke", n=after)

    def counts(self, tally: Tally) -> str:
        return ", ".join(f"{count} {self(verdict)}" for verdict, count in tally.counts.items() if count)


@functools.cache
def _labels() -> dict[str, list[str]]:
    labels: dict[str, list[str]] = read_data(Path(__file__).with_name("labels.yaml"))
    return labels
