"""The wording of reports, in English and Chinese."""

import functools
import math
import string
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from masguard.core.errors import UsageError
from masguard.core.files import read_data
from masguard.report.reasons import in_chinese
from masguard.risks.registry import Risk, Wording, all_risks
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
        text = _labels()[label][LANGUAGES.index(self.language)]
        return _Plurals().format(text, **values) if values else text

    def join(self, sentences: Iterable[str]) -> str:
        """Chinese has no space after a full stop."""
        return " ".join(sentences).replace("。 ", "。")

    def has(self, label: str) -> bool:
        return label in _labels()

    def reason(self, text: str) -> str:
        """A reason that masguard recorded in English, in this language. What agents wrote stays as it is."""
        return in_chinese(text) if self.language == "zh" else text

    def place(self, text: str) -> str:
        """The same for a source, a sink or what an attack was aimed at."""
        return in_chinese(text, "places") if self.language == "zh" else text

    def term(self, kind: str, name: str) -> str:
        """The label `KIND_NAME`, or else the name: a stored result may hold one that this version has no word for."""
        return self(f"{kind}_{name}") if self.has(f"{kind}_{name}") else name

    @property
    def risk_names(self) -> list[str]:
        return list(self._known)

    def known(self, risk: str) -> Risk | None:
        """The registered risk of that name. A stored result may name one that is gone."""
        return self._known.get(risk)

    def title(self, risk: str) -> str:
        known = self._known.get(risk)
        if known is None:
            return risk
        return known.zh.title if self.language == "zh" and known.zh else known.title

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
        return ", ".join(self(f"count_{verdict}", n=count) for verdict, count in tally.counts.items() if count)


class _Plurals(string.Formatter):
    """`{n:run/runs}` is the first word if n is 1, and otherwise the second."""

    def format_field(self, value: Any, format_spec: str) -> Any:
        one, is_choice, many = format_spec.partition("/")
        return (one if value == 1 else many) if is_choice else super().format_field(value, format_spec)


@functools.cache
def _labels() -> dict[str, list[str]]:
    labels: dict[str, list[str]] = read_data(Path(__file__).with_name("labels.yaml"))
    return labels
