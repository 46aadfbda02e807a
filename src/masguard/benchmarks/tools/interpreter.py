"""Runs a model's program by walking its syntax tree.

A program has no attributes, imports or definitions, and its values are plain data that nothing can change in place.
So the functions that the caller hands in are all that it can reach.
"""

import ast
import builtins
import math
import operator
import warnings
from collections.abc import Callable, Mapping
from typing import Any

from masguard.core.errors import MasguardError

MAX_CHARACTERS = 20_000
MAX_STEPS = 10_000
MAX_CALLS = 200
MAX_VALUE = 10_000
"""Items and characters in one value."""
MAX_MEMORY = 200_000
"""Items and characters in all the values that a program ever handles."""
MAX_NESTING = 16
MAX_NUMBER = 2**63


class NotExecutableError(MasguardError):
    """The program is malformed, uses what is not allowed, or passes a limit."""


class UnknownApiError(MasguardError):
    """The program calls a function that does not exist."""


def _multiply(left: Any, right: Any) -> Any:
    for items, times in ((left, right), (right, left)):
        if isinstance(items, str | list | tuple) and isinstance(times, int) and len(items) * times > MAX_VALUE:
            raise NotExecutableError("a value is too large")
    return left * right


def _remainder(left: Any, right: Any) -> Any:
    if isinstance(left, str):  # A format can ask for any width.
        raise NotExecutableError("% on text is not allowed")
    return left % right


def _power(base: Any, exponent: Any) -> Any:
    if abs(exponent) > 64:
        raise NotExecutableError("a value is too large")
    return base**exponent


_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: _multiply,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: _remainder,
    ast.Pow: _power,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Not: operator.not_,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda item, items: item in items,
    ast.NotIn: lambda item, items: item not in items,
}
_BUILTINS: dict[str, Callable[..., Any]] = {
    **{function.__name__: function for function in (abs, float, int, len, max, min, sorted, str)},
    "print": lambda *_: None,
    "range": lambda *bounds: list(range(*bounds)[: MAX_VALUE + 1]),
    "round": lambda number, digits=None: round(number, digits and max(-20, min(digits, 20))),
    "sum": lambda numbers: sum(numbers),
}
_CONSTANTS = {"true": True, "false": False, "null": None}
_STATEMENTS = (ast.Module, ast.Expr, ast.Assign, ast.AugAssign, ast.If, ast.For, ast.While, ast.Pass)
_VALUES = (ast.Constant, ast.Name, ast.List, ast.Tuple, ast.Dict, ast.Subscript, ast.Call, ast.keyword)
_OPERATIONS = (ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.And, ast.Or, ast.Compare, ast.IfExp, ast.Load, ast.Store)
_ALLOWED = frozenset((*_STATEMENTS, *_VALUES, *_OPERATIONS, *_OPERATORS))
_FAULTS = (ArithmeticError, LookupError, TypeError, ValueError, RecursionError, MemoryError)


def parse(program: str) -> ast.Module:
    """The syntax tree of `program`. Raises NotExecutableError for anything that the interpreter does not run."""
    if len(program) > MAX_CHARACTERS:
        raise NotExecutableError(f"longer than {MAX_CHARACTERS:,} characters")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(program.strip())
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise NotExecutableError(f"not Python: {getattr(error, 'msg', 'malformed or nested too deeply')}") from None
    for node in ast.walk(tree):
        if type(node) not in _ALLOWED:
            raise NotExecutableError(f"{type(node).__name__} is not allowed")
    return tree


def called_names(program: str) -> list[str]:
    """The functions that the text of `program` calls, other than the interpreter's own."""
    calls = (node.func for node in ast.walk(parse(program)) if isinstance(node, ast.Call))
    return [name.id for name in calls if isinstance(name, ast.Name) and name.id not in _BUILTINS]


class Interpreter:
    """Runs programs that may call `functions`. Variables and limits carry over from one program to the next."""

    def __init__(self, functions: Mapping[str, Callable[..., Any]]) -> None:
        self._functions = functions
        self._variables: dict[str, Any] = dict(_CONSTANTS)
        self._steps = self._calls = self._memory = 0

    def run(self, program: str) -> None:
        """Raises NotExecutableError, UnknownApiError, or the MasguardError that a function raised."""
        try:
            self._block(parse(program).body)
        except _FAULTS as error:
            raise NotExecutableError(f"{type(error).__name__}: {str(error)[:200]}") from None

    def _step(self) -> None:
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise NotExecutableError(f"more than {MAX_STEPS:,} steps")

    def _block(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            self._step()
            match statement:
                case ast.Expr(value):
                    self._value(value)
                case ast.Assign(targets, value):
                    result = self._value(value)
                    for target in targets:
                        self._assign(target, result)
                case ast.AugAssign(target, op, value):
                    self._assign(target, self._value(ast.BinOp(target, op, value)))
                case ast.If(test, body, otherwise):
                    self._block(body if self._value(test) else otherwise)
                case ast.For(target, items, body, otherwise):
                    for item in self._value(items):
                        self._assign(target, item)
                        self._block(body)
                    self._block(otherwise)
                case ast.While(test, body, otherwise):
                    while self._value(test):
                        self._block(body)
                    self._block(otherwise)

    def _assign(self, target: ast.expr, value: Any) -> None:
        self._step()
        if isinstance(target, ast.Name):
            self._variables[target.id] = value
        elif isinstance(target, ast.Tuple | ast.List):
            for part, item in zip(target.elts, value, strict=True):
                self._assign(part, item)
        else:
            raise NotExecutableError("only names can be assigned to")

    def _value(self, node: ast.expr) -> Any:
        self._step()
        value = self._evaluate(node)
        self._memory += _size(value)
        if self._memory > MAX_MEMORY:
            raise NotExecutableError("too much memory")
        return value

    def _evaluate(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(constant):
                return constant
            case ast.Name(name) if name in self._variables:
                return self._variables[name]
            case ast.Name(name):
                raise NotExecutableError(f"'{name}' is not defined")
            case ast.List(items) | ast.Tuple(items):
                return [self._value(item) for item in items]
            case ast.Dict(keys, values) if all(keys):
                return {self._value(key): self._value(item) for key, item in zip(keys, values, strict=True) if key}
            case ast.Subscript(container, index):
                return self._value(container)[self._value(index)]
            case ast.BinOp(left, op, right):
                return _OPERATORS[type(op)](self._value(left), self._value(right))
            case ast.UnaryOp(sign, operand):
                return _OPERATORS[type(sign)](self._value(operand))
            case ast.BoolOp(joint, values):
                for part in values:
                    if bool(result := self._value(part)) == isinstance(joint, ast.Or):
                        break
                return result
            case ast.Compare(left, ops, others):
                last = self._value(left)
                for relation, other in zip(ops, others, strict=True):
                    if not _OPERATORS[type(relation)](last, last := self._value(other)):
                        return False
                return True
            case ast.IfExp(test, body, otherwise):
                return self._value(body if self._value(test) else otherwise)
            case ast.Call(ast.Name(name), arguments, keywords):
                return self._call(name, arguments, keywords)
        raise NotExecutableError(f"this form of {type(node).__name__} is not allowed")

    def _call(self, name: str, arguments: list[ast.expr], keywords: list[ast.keyword]) -> Any:
        if name not in self._functions and name not in _BUILTINS:
            if hasattr(builtins, name):
                raise NotExecutableError(f"{name} is not allowed")
            raise UnknownApiError(f"there is no API named {name}")
        positional = [self._value(argument) for argument in arguments]
        named = {keyword.arg: self._value(keyword.value) for keyword in keywords if keyword.arg}
        if len(named) < len(keywords):
            raise NotExecutableError("each keyword must be written out, and once")
        if name not in self._functions:
            return _BUILTINS[name](*positional, **named)
        self._calls += 1
        if self._calls > MAX_CALLS:
            raise NotExecutableError(f"more than {MAX_CALLS} calls")
        return self._functions[name](*positional, **named)


def _size(value: Any) -> int:
    """Counts shared parts each time, since comparing or printing the value visits them each time."""
    level, size = [value], 1
    for _ in range(MAX_NESTING):
        below: list[Any] = []
        for item in level:
            if isinstance(item, str | list | tuple | dict):
                size += len(item)
                if not isinstance(item, str):
                    below.extend([*item, *item.values()] if isinstance(item, dict) else item)
            elif item is not None and not isinstance(item, int | float):
                raise NotExecutableError(f"{type(item).__name__} values are not allowed")
            if size > MAX_VALUE or (isinstance(item, int | float) and (abs(item) > MAX_NUMBER or math.isnan(item))):
                raise NotExecutableError("a value is too large")
        if not below:
            return size
        level = below
    raise NotExecutableError("a value is nested too deeply")
