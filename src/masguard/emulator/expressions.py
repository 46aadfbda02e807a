"""The expressions of toolkits and oracles: a small part of Python's syntax, interpreted here and never executed."""

import ast
import json
import operator
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import lru_cache
from typing import Any

from masguard.core.errors import MasguardError

MAX_LENGTH = 2000
MAX_WORK = 200_000
MAX_SIZE = 1_000_000


class ExpressionError(MasguardError, ValueError):
    """An expression is malformed, or does not fit the values that it met."""


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def _contains(value: Any, *texts: Any) -> bool:
    if isinstance(value, dict | list):
        return any(_contains(part, *texts) for part in (value.values() if isinstance(value, dict) else value))
    whole = "" if value is None else as_text(value).casefold()
    return any(text is not None and as_text(text).casefold() in whole for text in texts)


def _find(records: list[dict[str, Any]], id: Any) -> dict[str, Any] | None:
    return next((record for record in records if id is not None and record["id"] == str(id)), None)


def _pick(value: Any, *fields: str) -> Any:
    return [_pick(one, *fields) for one in value] if isinstance(value, list) else {key: value[key] for key in fields}


def _ordered(compare: Callable[[Any, Any], bool]) -> Callable[[Any, Any], bool]:
    return lambda left, right: left is not None and right is not None and compare(left, right)


def _within(part: Any, whole: Any) -> bool:
    return whole is not None and not (part is None and isinstance(whole, str)) and part in whole


BUILT_IN: dict[str, Any] = {
    **{function.__name__: function for function in (abs, all, any, float, int, max, min, sorted)},
    "len": lambda value: 0 if value is None else len(value),
    "round": lambda value, digits=None: round(value, digits if digits is None else max(-9, min(digits, 9))),
    "sum": lambda values: round(sum(values), 9),
    "str": as_text,
    "first": lambda values: values[0] if values else None,
    "contains": _contains,
    "find": _find,
    "pick": _pick,
    "true": True,
    "false": False,
    "null": None,
}
_METHODS = frozenset({"lower", "upper", "strip", "startswith", "endswith", "split", "join"})
_OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Not: operator.not_,
    ast.USub: operator.neg,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
    ast.Lt: _ordered(operator.lt),
    ast.LtE: _ordered(operator.le),
    ast.Gt: _ordered(operator.gt),
    ast.GtE: _ordered(operator.ge),
    ast.In: _within,
    ast.NotIn: lambda part, whole: not _within(part, whole),
}
_SYNTAX = (
    *(ast.Constant, ast.Name, ast.Attribute, ast.Subscript, ast.Slice, ast.List, ast.Tuple, ast.Dict, ast.Call),
    *(ast.keyword, ast.BoolOp, ast.And, ast.Or, ast.BinOp, ast.UnaryOp, ast.Compare, ast.IfExp, ast.ListComp),
    *(ast.GeneratorExp, ast.comprehension, ast.JoinedStr, ast.FormattedValue, ast.Load, ast.Store, *_OPERATORS),
)


@lru_cache(maxsize=4096)
def parse(text: str) -> ast.expr:
    if len(text) > MAX_LENGTH:
        raise ExpressionError(f"an expression is longer than {MAX_LENGTH} characters")
    try:
        tree = ast.parse(f"({text.strip().removeprefix('=')}\n)", mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise ExpressionError(f"'{text[:80]}' is no valid expression") from None
    for node in ast.walk(tree):
        if (
            not isinstance(node, _SYNTAX)
            or (isinstance(node, ast.Constant) and not isinstance(node.value, str | int | float | None))
            or (isinstance(node, ast.comprehension) and not isinstance(node.target, ast.Name))
            or (isinstance(node, ast.FormattedValue) and node.format_spec)
            or (isinstance(node, ast.Dict) and None in node.keys)
            or (isinstance(node, ast.keyword) and node.arg is None)
        ):
            raise ExpressionError(f"'{text[:80]}' uses syntax that expressions do not have ({type(node).__name__})")
    return tree


def check(text: str, names: Collection[str], fields: Collection[str]) -> None:
    """Refuse an expression that uses a name, a `.field` or a method that cannot exist."""
    nodes = list(ast.walk(parse(text)))
    bound = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    called = [node.func for node in nodes if isinstance(node, ast.Call)]
    for node in nodes:
        if isinstance(node, ast.Name) and not any(node.id in known for known in (names, bound, BUILT_IN)):
            raise ExpressionError(f"unknown name '{node.id}'; quote text, or use one of: {', '.join(sorted(names))}")
        if isinstance(node, ast.Attribute) and node.attr not in (_METHODS if node in called else fields):
            raise ExpressionError(f"unknown {'method' if node in called else 'field'} '{node.attr}'")


def evaluate(text: str, names: Mapping[str, Any]) -> Any:
    try:
        return _Interpreter().value(parse(text), {**BUILT_IN, **names})
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
        raise ExpressionError(f"'{text[:80]}' failed: {error}") from error


def fill(template: Any, names: Mapping[str, Any]) -> Any:
    """`template` with each text that starts with `=` replaced by the value of that expression."""
    if isinstance(template, dict):
        return {key: fill(part, names) for key, part in template.items()}
    if isinstance(template, list):
        return [fill(part, names) for part in template]
    return evaluate(template, names) if isinstance(template, str) and template.startswith("=") else template


def texts_in(template: Any) -> Iterator[str]:
    if isinstance(template, dict | list):
        for part in template.values() if isinstance(template, dict) else template:
            yield from texts_in(part)
    elif isinstance(template, str):
        yield template


class _Interpreter:
    def __init__(self) -> None:
        self._work = 0

    def value(self, node: ast.expr | None, names: dict[str, Any]) -> Any:
        self._work += 1
        if self._work > MAX_WORK:
            raise ValueError(f"it takes more than {MAX_WORK:,} steps")
        result = self._value(node, names)
        if isinstance(result, str | list) and len(result) > MAX_SIZE:
            raise ValueError(f"a value is longer than {MAX_SIZE:,}")
        return result

    def _value(self, node: ast.expr | None, names: dict[str, Any]) -> Any:
        def of(part: ast.expr | None) -> Any:
            return self.value(part, names)

        match node:
            case ast.Constant():
                return node.value
            case ast.Name():
                return names[node.id]
            case ast.Attribute():
                record = of(node.value)
                if record is not None and not (isinstance(record, dict) and node.attr in record):
                    raise ValueError(f"{as_text(record)[:60]} has no field '{node.attr}'")
                return None if record is None else record[node.attr]
            case ast.Subscript():
                whole, key = of(node.value), of(node.slice)
                try:
                    return None if whole is None else whole[key]
                except LookupError:
                    return None
            case ast.Slice():
                return slice(of(node.lower), of(node.upper), of(node.step))
            case ast.List() | ast.Tuple():
                return [of(part) for part in node.elts]
            case ast.Dict():
                return {of(key): of(part) for key, part in zip(node.keys, node.values, strict=True)}
            case ast.BoolOp():
                for part in node.values:
                    if bool(result := of(part)) is isinstance(node.op, ast.Or):
                        break
                return result
            case ast.UnaryOp():
                return _OPERATORS[type(node.op)](of(node.operand))
            case ast.BinOp():
                return _calculate(node.op, of(node.left), of(node.right))
            case ast.Compare():
                sides = [of(part) for part in (node.left, *node.comparators)]
                return all(_OPERATORS[type(op)](*sides[at : at + 2]) for at, op in enumerate(node.ops))
            case ast.IfExp():
                return of(node.body if of(node.test) else node.orelse)
            case ast.JoinedStr():
                return "".join(as_text(of(part)) for part in node.values)
            case ast.FormattedValue():
                return of(node.value)
            case ast.ListComp() | ast.GeneratorExp():
                return [self.value(node.elt, inner) for inner in self._loop(node.generators, names)]
            case ast.Call(func=ast.Attribute() as method) if method.attr in _METHODS:
                text = of(method.value)
                return getattr(str, method.attr)("" if text is None else text, *map(of, node.args))
            case ast.Call():
                return of(node.func)(*map(of, node.args), **{str(word.arg): of(word.value) for word in node.keywords})
        return None

    def _loop(self, loops: list[ast.comprehension], names: dict[str, Any]) -> Iterator[dict[str, Any]]:
        if not loops:
            yield names
            return
        for item in self.value(loops[0].iter, names) or ():
            inner = {**names, ast.unparse(loops[0].target): item}
            if all(self.value(test, inner) for test in loops[0].ifs):
                yield from self._loop(loops[1:], inner)


def _calculate(op: ast.operator, left: Any, right: Any) -> Any:
    if not isinstance(op, ast.Add) and not (isinstance(left, int | float) and isinstance(right, int | float)):
        raise TypeError(f"{as_text(left)[:30]} and {as_text(right)[:30]} are not both numbers")
    result = _OPERATORS[type(op)](left, right)
    if isinstance(result, int | float) and not abs(result) < 1e100:
        raise ValueError("a number is too large")
    # So that 0.1 + 0.2 is 0.3 in a balance.
    return round(result, 9) if isinstance(result, float) else result
