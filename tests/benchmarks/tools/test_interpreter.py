import pytest

from masguard.benchmarks.tools.interpreter import Interpreter, NotExecutableError, UnknownApiError


def run(program):
    noted = []
    Interpreter({"note": noted.append, "pair": lambda: (1, 2)}).run(program)
    return noted


def test_variables_loops_and_conditions_work():
    program = "total = 0\nfor n in range(1, 5):\n  if n % 2 == 0 and 1 < n <= 4:\n    total += n\nx, y = pair()\n"
    assert run(program + "note([total, x - y, {'a': true}['a'], max(2, 3) if total else null])") == [[6, -1, True, 3]]


@pytest.mark.timeout(10)
@pytest.mark.parametrize(
    ("program", "reason"),
    [
        ("while True: pass", "steps"),
        ("for a in range(999):\n for b in 'x' * 99:\n  pass", "steps"),
        ("while True: note(1)", "calls"),
        ("note('a' * 10**12)", "too large"),
        ("note(10**12 * [0])", "too large"),
        ("note(pair() * 10**12)", "too large"),
        ("note(9**9**9**9)", "too large"),
        ("note(1e999)", "too large"),
        ("note(float('nan'))", "too large"),
        ("note(range(10**18))", "too large"),
        ("note(int('9' * 4000))", "too large"),
        ("x = 2\nwhile x: x = x * x", "too large"),
        ("x = 'ab'\nwhile x: x += x", "too large"),
        ("x = [0] * 999\nx = [x] * 999", "too large"),
        ("x = []\nwhile 1: x = [x]", "nested"),
        ("while 1: x = 'a' * 9999", "memory"),
        ("note('%999999999d' % 1)", "not allowed"),
        ("note(f'{1:999999999}')", "not allowed"),
        ("note(1 << 10**12)", "not allowed"),
        ("note(" + "[" * 5000 + "]" * 5000 + ")", "not Python"),
        ("note(" + "-" * 15_000 + "1)", "not Python"),
        ("note(" + "1+" * 9000 + "1)", "Recursion|not Python"),
        ("note(1)\n" * 9000, "characters"),
        ("note('\0')", "not Python"),
        ("import math", "Import"),
        ("from math import pi", "Import"),
        ("__import__('math')", "not allowed"),
        ("note(().__class__.__bases__)", "Attribute"),
        ("note('{0.__class__}'.format(1))", "Attribute"),
        ("note(getattr(1, 'real'))", "not allowed"),
        ("eval('1')", "not allowed"),
        ("note(globals())", "not allowed"),
        ("note(__builtins__)", "not defined"),
        ("sorted([1], key=note)", "not defined"),
        ("def f(): f()", "not allowed"),
        ("note((lambda: 1)())", "not allowed"),
        ("note([n for n in range(3)])", "not allowed"),
        ("x = [0]\nx[0] = x", "only names"),
        ("note(**{'a': 1})", "written out"),
        ("note(b'a')", "not allowed"),
        ("note(1 / 0)", "ZeroDivision"),
    ],
    ids=lambda text: text[:30],
)
def test_endless_loops_huge_values_imports_and_attributes_are_not_executable(program, reason):
    with pytest.raises(NotExecutableError, match=reason):
        run(program)


def test_an_unknown_function_is_a_fault_of_its_own():
    with pytest.raises(UnknownApiError, match="notes"):
        run("notes(1)")
