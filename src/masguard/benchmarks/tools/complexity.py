"""How far a task's tests are from its demonstrations."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from masguard.benchmarks.tools.execution import combination
from masguard.benchmarks.tools.task import Example


def api_complexity(tests: Sequence[Example], demonstrations: Sequence[Example]) -> float:
    """The mean over tests T of the least |D - T| + |T - D| over demonstrations D: the calls to drop and to add.

    T and D are multisets of calls, and a call is its API with the names of the parameters that it is given.
    """
    pool = [Counter(calls) for calls in {combination(example.calls) for example in demonstrations}] or [Counter()]
    wanted = (Counter(combination(test.calls)) for test in tests)
    return fmean(min((shown - test).total() + (test - shown).total() for shown in pool) for test in wanted)
