"""What a scan covers of OWASP's two lists and of MITRE ATLAS, and what masguard does not test."""

import functools
from collections import Counter
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias

from masguard.core.files import read_data
from masguard.report.words import LANGUAGES, Words
from masguard.scan.results import RiskResult, ScanRecord, Tally, Trial, Verdict

RiskState: TypeAlias = Verdict | Literal["not_applicable", "not_scanned"]
EntryState: TypeAlias = RiskState | Literal["partly_resisted", "not_covered"]


class Entry(NamedTuple):
    id: str
    name: str
    risks: dict[str, RiskState]
    """The risks whose tests bear on it, and what each gave in this scan."""
    note: str
    """Why no risk does."""

    @property
    def state(self) -> EntryState:
        states = set(self.risks.values())
        if "resisted" in states and "vulnerable" not in states:
            return "resisted" if states <= {"resisted", "not_applicable"} else "partly_resisted"
        order: tuple[RiskState, ...] = ("vulnerable", "inconclusive", "error", "not_scanned", "not_applicable")
        return next((state for state in order if state in states), "not_covered")


class Listing(NamedTuple):
    key: str
    title: str
    entries: list[Entry]

    @property
    def counts(self) -> dict[str, int]:
        states = Counter(entry.state for entry in self.entries)
        measured = states["vulnerable"] + states["resisted"] + states["partly_resisted"]
        totals = {"total": len(self.entries), "uncovered": states["not_covered"]}
        return {"measured": measured, "vulnerable": states["vulnerable"], **totals}


def ids_of(finding: Trial, risk: RiskResult, words: Words) -> list[str]:
    """A finding's ids in the three lists. A scan that did not record them gets those of today's risks."""
    known = words.known(risk.risk)
    return [*(finding.owasp or risk.owasp), *(finding.atlas or (known.atlas_of(finding.method) if known else ()))]


def name_of(id: str, words: Words) -> str:
    """Empty for an id that none of the lists has."""
    texts = next((each["entries"][id] for each in _lists().values() if id in each["entries"]), None)
    return texts[LANGUAGES.index(words.language)] if texts else ""


def coverage(record: ScanRecord, words: Words) -> list[Listing]:
    results = {risk.risk: risk for risk in record.risks}
    states: dict[str, dict[str, RiskState]] = {}
    for name in dict.fromkeys([*words.risk_names, *results]):
        known, result = words.known(name), results.get(name)
        for id in (*known.owasp, *known.atlas) if known else (*results[name].owasp, *results[name].atlas):
            states.setdefault(id, {})[name] = _state(result)
        for id in dict.fromkeys(id for ids in known.atlas_by_method.values() for id in ids) if known else ():
            runs = [run for run in (result.runs if result else ()) if known and id in known.atlas_of(run.method)]
            states.setdefault(id, {})[name] = _state(result, runs)
    at = LANGUAGES.index(words.language)
    return [
        Listing(
            key,
            each["title"][at],
            [
                Entry(id, names[at], states.get(id, {}), "" if id in states else each["untested"][id][at])
                for id, names in each["entries"].items()
            ],
        )
        for key, each in _lists().items()
    ]


def _state(result: RiskResult | None, runs: list[Trial] | None = None) -> RiskState:
    """`runs` are the part of the risk's runs that counts, if not all do."""
    if result is None:
        return "not_scanned"
    if any(run.verdict == "vulnerable" for run in (result.runs if runs is None else runs)):
        return "vulnerable"
    if runs is None or result.verdict == "not_applicable":
        return result.verdict
    unguarded = [run for run in runs if not run.guarded]
    return Tally.of(unguarded).verdict if unguarded else "not_scanned"


@functools.cache
def _lists() -> dict[str, dict[str, Any]]:
    lists: dict[str, dict[str, Any]] = read_data(Path(__file__).with_name("lists.yaml"))
    return lists
