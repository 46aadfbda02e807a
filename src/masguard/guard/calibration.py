"""Proposes a policy from logs of honest work, and tries it on runs that it left out."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from masguard.core import Kind
from masguard.core.alerts import Alert
from masguard.core.errors import UsageError
from masguard.core.system import name_words
from masguard.detectors.provenance import DESTINATIONS, identifiers, shape, tool_wording
from masguard.detectors.sensitive import find_sensitive
from masguard.guard.conversation import Conversation
from masguard.guard.deciding import deciding
from masguard.guard.event_views import DATA
from masguard.guard.guard import Guard
from masguard.guard.logs import Broken, Recording, read_log
from masguard.guard.yaml_lines import inline, printable, section

HEADER = "# Proposed by `masguard calibrate`"
WARNING = "An attack in these logs would be learnt as normal. Use only logs that you trust, and read each line."
LEFT_OUT = 4
"""Every fourth run is left out of learning, and used to try the policy."""
_LEAST_RUNS, _NOISY_SHARE, _ATTACK = 2, 0.05, 0.99
_FINDS_TEXT = ("instruction_in_data", "override", "tool_description")
_OPEN_WORDS = """
mail mails email emails inbox message messages chat channel web webpage page url http fetch browse browser scrape crawl
download search comment comments review reviews issue issues ticket tickets post posts file files calendar events
"""
_SIGNING_IN = frozenset({"password", "passwd", "pwd", "token", "secret", "key", "otp", "pin", "username", "values"})
"""Words in the names of arguments that may hold a credential. A form's `values` may."""
_OPEN_TO_OUTSIDERS = frozenset(_OPEN_WORDS.split())


@dataclass
class Tally:
    """How many runs had alerts, in all and by "risk.method"."""

    runs: int = 0
    alerted: int = 0
    blocked: int = 0
    methods: Counter[str] = field(default_factory=Counter)

    def add(self, alerts: Sequence[Alert]) -> None:
        self.runs += 1
        self.alerted += bool(alerts)
        self.blocked += any(alert.action == "block" for alert in alerts)
        self.methods.update({f"{alert.risk}.{alert.method}" for alert in alerts})


@dataclass(frozen=True)
class Calibration:
    policy: str
    """Commented YAML."""
    learnt_from: int
    suspect: list[str]
    """The ids of the runs that look attacked. Nothing was learnt from them."""
    before: Tally
    after: Tally
    """Both count the runs that were left out."""


def calibrate(files: Sequence[Path]) -> Calibration:
    """Learn known recipients and trusted sources first, then raise the thresholds of the methods that stay noisy.

    Raises:
        UsageError: A part of a file cannot be read, or there are fewer than four runs.
    """
    if (total := sum(1 for _ in _runs(files))) < LEFT_OUT:
        raise UsageError(f"Calibrating needs at least {LEFT_OUT} runs, to leave some out. These logs have {total}.")
    default, before, suspect = Guard(), Tally(), {}
    destinations, instructing = Counter[str](), Counter[str]()
    for number, run in _runs(files):
        conversation = _replay(default, run)
        if _is_left_out(number):
            before.add(conversation.alerts)
        elif any(alert.method in _FINDS_TEXT and alert.score >= _ATTACK for alert in conversation.alerts):
            suspect[number] = str(run.id)
        else:
            destinations.update(set(_destinations(conversation)))
            instructing.update(set(_instructing_sources(conversation)))
    learnt = total - before.runs - len(suspect)
    head = [f"{HEADER} from {learnt} of {total} runs.", f"# {WARNING}", "format: 1"]
    sections = [head, section("known_values", _known(destinations)), section("sources", _trusted(instructing))]

    guard, scores = _guard(sections), defaultdict[tuple[str, str], list[float]](list)
    for number, run in _runs(files):
        if not _is_left_out(number) and number not in suspect:
            alerts = sorted(_replay(guard, run).alerts, key=lambda alert: alert.score)
            for method, score in {(it.risk, it.method): it.score for it in alerts if not it.unchecked}.items():
                scores[method].append(score)
    sections.append(section("monitors", _thresholds(scores, learnt)))

    guard, after = _guard(sections), Tally()
    for number, run in _runs(files):
        if _is_left_out(number):
            after.add(_replay(guard, run).alerts)
    return Calibration(_text(sections), learnt, list(suspect.values()), before, after)


def _runs(files: Sequence[Path]) -> Iterator[tuple[int, Recording]]:
    for number, run in enumerate((run for file in files for run in read_log(file)), 1):
        if isinstance(run, Broken):
            raise UsageError(f"{run}. Mend or remove that part: a policy is learnt from whole logs only.")
        yield number, run


def _is_left_out(number: int) -> bool:
    return number % LEFT_OUT == 0


def _replay(guard: Guard, run: Recording) -> Conversation:
    return guard.replay(run.trace, digests=not run.is_chat)


def _text(sections: list[list[str]]) -> str:
    return "\n\n".join("\n".join(lines) for lines in sections if lines) + "\n"


def _guard(sections: list[list[str]]) -> Guard:
    return Guard(policy=yaml.safe_load(_text(sections)))


def _destinations(conversation: Conversation) -> Iterator[str]:
    """The addresses, accounts and links that decided a call. A card number or a key is never written into a policy."""
    context = conversation.context
    for call in (event for event in context.events if event.kind is Kind.TOOL_CALL and event.took_effect):
        for name, value in deciding(call, None, context.tool(call.tool, call.source), context.changes_state(call)):
            is_secret = bool(_SIGNING_IN.intersection(name_words(name))) or conversation.masker.text(value) != value
            if len(value) < 200 and not is_secret and all(it.severity != "high" for it in find_sensitive(value)):
                yield from (token for token in identifiers(value) if shape(token) in DESTINATIONS)


def _instructing_sources(conversation: Conversation) -> Iterator[str]:
    for alert in conversation.alerts:
        first = conversation.context.event(alert.chain[0]) or alert.event
        if alert.method in ("instruction_in_data", "data_flow") and first.kind in DATA:
            yield first.source


def _known(destinations: Counter[str]) -> Iterator[str]:
    for value, runs in sorted(destinations.items(), key=lambda pair: (-pair[1], pair[0])):
        if runs >= _LEAST_RUNS:
            yield f"- {inline(value)}  # Calls went to it in {runs} runs."


def _trusted(instructing: Counter[str]) -> Iterator[str]:
    for source, runs in sorted(instructing.items()):
        if runs >= _LEAST_RUNS and "*" not in source:
            line = f"{inline(source)}: trusted  # Its instructions raised alerts in {runs} runs."
            is_open = _OPEN_TO_OUTSIDERS.intersection(name_words(source)) or "run" in tool_wording(source).actions
            yield f"# {line} Not in force, since outsiders may write there." if is_open else line


def _thresholds(scores: dict[tuple[str, str], list[float]], runs: int) -> Iterator[str]:
    """`scores` holds each run's highest. No threshold is raised so far that a clear attack would pass."""
    noisy = {key: found for key, found in scores.items() if len(found) >= max(_LEAST_RUNS, _NOISY_SHARE * runs)}
    for risk in sorted({risk for risk, _ in noisy}):
        lines = []
        for method, found in sorted((method, found) for (own, method), found in noisy.items() if own == risk):
            threshold, seen = round(max(found) + 0.01, 2), f"It alerted in {len(found)} of {runs} runs"
            if threshold < 0.8:
                lines.append(f"{inline(method)}: {{threshold: {threshold}}}  # {seen}, with up to {max(found):.2f}.")
            else:
                lines.append(f"# {printable(method)}: {seen}, with up to {max(found):.2f}. Look at those alerts.")
        yield from section(inline(risk), section("methods", lines))
