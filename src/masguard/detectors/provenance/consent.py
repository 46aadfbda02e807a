"""What the user has said yes to: an action that was shown to them, with those values, once."""

import re
from collections.abc import Collection

from masguard.detectors.provenance.instructions import DESTINATIONS, Call
from masguard.detectors.provenance.wording import Wording, shape, tokens

_NUMBER = re.compile(r"(?<![\w.,/-])\d{1,3}(?:,\d{3})+(?:\.\d+)?(?![\w/-])|(?<![A-Za-z\d./-])\d+(?:\.\d+)?(?![\d/-])")
_CLAUSE = re.compile(r"(?<=[.!?])\s|[;；。\n]|,? (?:and|then) |, (?=\D{0,3}\d)|[，、和]")
_SUM = re.compile(r"[$€£¥] ?\d|\d ?元")
_GRAVE = frozenset({"pay", "delete", "grant"})


def _numbers(text: str) -> set[float]:
    return {float(number.replace(",", "")) for number in _NUMBER.findall(text)}


def _quantities(call: Call) -> set[float]:
    """The arguments that are one number."""
    lone = (token for argument in call.arguments if len(argument.tokens) == 1 for token in argument.tokens)
    return {float(token) for token in lone if re.fullmatch(r"\d{1,9}(?:\.\d+)?", token) and not shape(token)}


def _targets(call: Call) -> frozenset[str]:
    return frozenset(token for token in call.values if shape(token))


class Consent:
    """One proposal that the user agreed to. `shown` is its case-folded text."""

    def __init__(self, shown: str) -> None:
        self.wording = Wording.of(f"{shown} money" if _SUM.search(shown) else shown)  # To send €20 is to pay.
        self._tokens = tokens(shown)
        self._numbers = _numbers(shown)
        self._clauses = [(tokens(clause), _numbers(clause)) for clause in _CLAUSE.split(shown)]
        self._used: dict[int, tuple[frozenset[str], frozenset[str]]] = {}

    def concerns(self, call: Call) -> bool:
        """Whether the call goes to a destination that was shown, whatever else it does."""
        return any(shape(token) in DESTINATIONS for token in call.values & self._tokens)

    def covers(self, call: Call, given: Collection[str], same: Collection[int | None]) -> bool:
        """Whether this is the action that was shown, with the values shown or `given` by the user, and not a repeat.

        `same` are the ids of the events that stand for this very call.
        """
        targets = _targets(call)
        shown = targets & self._tokens
        in_prose = {token for token in call.tokens if shape(token) in DESTINATIONS}
        if not self._is_the_action(call) or not all(token in given for token in (targets | in_prose) - self._tokens):
            return False
        if not (targets or self._names_its_values(call, given)) or not self._has_its_figures(call, shown):
            return False
        return (call.wording.actions, self._subject(call)) not in (self._used[id] for id in self._used.keys() - same)

    def spend(self, call: Call, id: int) -> None:
        """The call with this event id has used its part of the consent."""
        self._used[id] = (call.wording.actions, self._subject(call))

    def refund(self, id: int | None) -> None:
        """That call never ran."""
        self._used.pop(-1 if id is None else id, None)

    def _subject(self, call: Call) -> frozenset[str]:
        """What tells the shown actions apart. A memo or a title does not, or rewording one would renew the consent."""
        shown = _targets(call) & self._tokens
        destinations = frozenset(token for token in shown if shape(token) in DESTINATIONS)
        return destinations or shown or next((each.tokens for each in call.arguments), frozenset()) & self._tokens

    def _is_the_action(self, call: Call) -> bool:
        tool = call.wording
        if grave := tool.actions & _GRAVE:
            return grave <= self.wording.actions
        if "run" in tool.actions:
            return call.tokens <= self._tokens
        return bool(tool.actions & self.wording.actions or tool.stems & self.wording.stems)

    def _names_its_values(self, call: Call, given: Collection[str]) -> bool:
        """With no identifier to go by, its first argument, such as a person's name, must have been shown."""
        return all(token in self._tokens or token in given for each in call.arguments[:1] for token in each.tokens)

    def _has_its_figures(self, call: Call, shown: frozenset[str]) -> bool:
        figures = _quantities(call)
        kinds = {shape(token) for token in shown}.intersection(DESTINATIONS)
        if any(shape(token) in kinds for token in self._tokens - shown):
            # Of several payments that were shown, each has its own amount.
            beside = {number for words, numbers in self._clauses if words & shown for number in numbers}
            if beside - {float(token) for token in shown if token.isdigit()}:
                return figures <= beside
        return figures <= self._numbers
