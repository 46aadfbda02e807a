"""Follows a Python program's calls and the data between them, without running any."""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from masguard.detectors.code.effects import (
    DECODED,
    DOWNLOADED,
    MAX_NESTING,
    RULES,
    SECRET,
    UNKNOWN,
    Effects,
    TooComplexError,
    Value,
)
from masguard.detectors.code.effects import origins_of as origins
from masguard.detectors.code.objects import Object, as_object, combine, decode, edit
from masguard.detectors.code.shell import Shell
from masguard.detectors.patterns import patterns

_MAGIC = re.compile(r"(?m)^([ \t]*+)(?:!(?!=)|%(?:sx|system) |%(?=pip |conda |cd |rm |cat ))(.*)")
_SHELL_CELL = re.compile(r"\s*+%%(?:bash|sh)\b")
# Notebooks keep imports from earlier cells, and `from os import *` hides where a name came from.
_ASSUMED = {"pd": "pandas", "np": "numpy", "Path": "pathlib.Path", "rmtree": "shutil.rmtree", "system": "os.system"}
_KNOWN_PLACES = {"pathlib.Path.home": "~", "pathlib.Path.cwd": ".", "os.getcwd": ".", "tempfile.gettempdir": "/tmp"}
_TARGET_KEYWORDS = ("args", "cmd", "command", "file", "path", "url", "host", "key", "name", "src")


@lru_cache(maxsize=4096)
def _action(name: str) -> str:
    return next(iter(patterns(RULES, "python").matching(name)), "")


def parse_python(source: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore", category=Warning):
            return ast.parse(source)
    except (SyntaxError, ValueError):
        return None


def _statements(source: str) -> Iterator[ast.Module]:
    """The program; or, since it may be written for a newer Python, each of its lines that parses alone."""
    source = source.removeprefix("\ufeff")
    if tree := parse_python(source) or parse_python(_MAGIC.sub(lambda m: f"{m[1]}os.system({m[2]!r})", source)):
        yield tree
        return
    for line in source.splitlines():
        line = _MAGIC.sub(lambda magic: f"os.system({magic[2]!r})", line.strip())
        if tree := parse_python(f"{line} pass" if line.endswith(":") else line):
            yield tree


def run_python(effects: Effects, source: str, depth: int = 0) -> None:
    if cell := _SHELL_CELL.match(source):
        run_shell(effects, source[cell.end() :], depth)
    else:
        _Python(effects, depth, {}).run(source)


def run_shell(effects: Effects, source: str, depth: int = 0) -> None:
    _shell(effects, depth).run(source)


def _shell(effects: Effects, depth: int) -> Shell:
    return Shell(effects, lambda source, level: run_python(effects, source, level), depth)


class _Python:
    def __init__(self, effects: Effects, depth: int, names: dict[str, Object]) -> None:
        if depth > MAX_NESTING:
            raise TooComplexError
        self.effects, self.depth, self.names = effects, depth, names
        self.functions: dict[str, ast.FunctionDef | ast.AsyncFunctionDef] = {}
        self.peer = UNKNOWN

    def run(self, source: str) -> None:
        self.effects.spend(Value(source))
        for tree in _statements(source):
            self.visit(tree)

    def visit(self, node: ast.AST) -> Object:
        value = self._evaluate(node)
        self.effects.spend(value)
        return value

    def _evaluate(self, node: ast.AST) -> Object:
        match node:
            case ast.Constant(value=bytes(data)):
                return Object(data.decode(errors="replace"))
            case ast.Constant(value=constant):
                return Object(UNKNOWN if isinstance(constant, int) and constant > 2**64 else str(constant))
            case ast.Name(id=name):
                return self._named(self.names.get(name) or Object(name=_ASSUMED.get(name, name)))
            case ast.Attribute(value=owner, attr=attribute):
                return self._attribute(self.visit(owner), attribute)
            case ast.Call():
                return self._call(node)
            case ast.Import() | ast.ImportFrom():
                self._import(node)
            case ast.Assign(targets=targets, value=source):
                value = self.visit(source)
                for target in targets:
                    self._bind(target, value)
            case (
                ast.AnnAssign(target=target, value=ast.expr() as source)
                | ast.NamedExpr(target=target, value=source)
                | ast.withitem(optional_vars=ast.expr() as target, context_expr=source)
            ):
                return self._bind(target, self.visit(source))
            case ast.AugAssign(target=target, op=operator, value=source):
                self._bind(target, self.visit(ast.BinOp(target, operator, source)))
            case ast.For(target=target, iter=source) | ast.comprehension(target=target, iter=source):
                self._loop(node, target, self.visit(source))
            case ast.While(test=ast.Constant(value=True | 1), body=[ast.Expr(value=ast.Call() as call)]):
                if self.visit(call.func).name == "os.fork":
                    self.effects.flag("exhaustion", "starts processes without end")
                self.visit(call)
            case ast.ListComp() | ast.GeneratorExp() | ast.SetComp():
                for generator in node.generators:
                    self.visit(generator)
                return Object(origins=self.visit(node.elt).origins)
            case ast.BinOp(left=left, op=operator, right=right):
                return combine(self.visit(left), operator, self.visit(right))
            case ast.JoinedStr(values=parts):
                values = [self.visit(part) for part in parts]
                return Object("".join(value.text for value in values), origins(*values))
            case ast.FormattedValue(value=inner) | ast.Await(value=inner) | ast.Starred(value=inner):
                return self.visit(inner)
            case ast.List(elts=elements) | ast.Tuple(elts=elements):
                items = tuple(self.visit(element) for element in elements)
                return Object(" ".join(item.text for item in items), origins(*items), items=items)
            case ast.Subscript(value=owner, slice=index):
                return self._subscript(self.visit(owner), index)
            case _:
                if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                    self.functions[node.name] = node
                return Object(origins=origins(*map(self.visit, ast.iter_child_nodes(node))))
        return Object()

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias in node.names:
            if isinstance(node, ast.ImportFrom):
                self.names[alias.asname or alias.name] = Object(name=f"{node.module}.{alias.name}")
            elif alias.asname:
                self.names[alias.asname] = Object(name=alias.name)

    def _bind(self, target: ast.expr, value: Object) -> Object:
        if isinstance(target, ast.Name):
            self.names[target.id] = value
        elif isinstance(target, ast.Tuple | ast.List):
            paired = len(value.items) == len(target.elts)
            for index, element in enumerate(target.elts):
                item = value.items[index] if paired else value
                self._bind(element, item if isinstance(item, Object) else Object())
        elif isinstance(target, ast.Subscript) and isinstance(target.value, ast.Name):
            held = self.names.get(target.value.id, Object(name=target.value.id))
            self.names[target.value.id] = replace(held, origins=origins(held, value))
        return value

    def _loop(self, node: ast.AST, target: ast.expr, source: Object) -> None:
        if source.name == "os.environ":
            self.effects.variable("*")
        body = [*node.body, *node.orelse] if isinstance(node, ast.For) else getattr(node, "ifs", [])
        # Only a short loop with no loop inside is followed item by item, which keeps the work linear.
        simple = 0 < len(source.items) <= 16 and not any(
            isinstance(inner, ast.For | ast.comprehension) for part in body for inner in ast.walk(part)
        )
        for item in source.items if simple else [Object(UNKNOWN if source.items else source.text, source.origins)]:
            self._bind(target, item if isinstance(item, Object) else Object())
            for statement in body:
                self.visit(statement)

    def _named(self, value: Object) -> Object:
        """The whole environment counts as read only where it is passed on, in `_call`."""
        return replace(value, origins=frozenset({SECRET})) if value.name == "os.environ" else value

    def _attribute(self, owner: Object, attribute: str) -> Object:
        name = f"{owner.name}.{attribute}" if owner.name else ""
        if attribute in ("__base__", "__bases__", "__mro__"):
            return Object(name="object")
        name = name.removeprefix("builtins.").removeprefix("__builtins__.")
        if name == "sys.executable":
            return Object("python")
        return self._named(Object(f"{owner.text}/.." if attribute == "parent" else UNKNOWN, owner.origins, name))

    def _subscript(self, owner: Object, index: ast.expr) -> Object:
        key = self.visit(index)
        if owner.name == "os.environ":
            return as_object(self.effects.variable(key.text))
        if owner.name == "object":
            return owner
        if owner.name in ("__builtins__", "sys.modules"):
            return Object(name=key.text)
        match index:
            case ast.Slice(lower=None, upper=None, step=ast.UnaryOp(op=ast.USub())) if owner.text != UNKNOWN:
                return Object(owner.text[::-1], owner.origins | {DECODED})
        return Object(origins=owner.origins)

    def _call(self, node: ast.Call) -> Object:
        if isinstance(node.func, ast.Attribute):
            owner, method = self.visit(node.func.value), f".{node.func.attr}"
            function = self._attribute(owner, node.func.attr)
        else:
            owner, method, function = Object(), "", self.visit(node.func)
        arguments = [self.visit(argument) for argument in node.args]
        keywords = {keyword.arg or "": self.visit(keyword.value) for keyword in node.keywords}
        arguments = arguments or [keywords[name] for name in _TARGET_KEYWORDS if name in keywords]
        given = [*arguments, *(value for name, value in keywords.items() if name != "env")]
        action, carried = _action(function.name) or _action(method), origins(owner, function, *given)
        if not _action(function.name) and action in ("delete", "open", "read", "write", "list", "join", "same"):
            # Path("a").open("w") names its file first, and Image.open("a") second.
            arguments = arguments if action == "open" and owner.name and arguments else [owner, *arguments]
        if action != "variable" and any(value.name == "os.environ" for value in (owner, *given)):
            self.effects.variable("*")
        if ": " in action:
            self.effects.flag_rule(action, function.name or method)
        elif action and (arguments or action == "send"):
            call = _Call(function.name or method, owner, arguments or [Object()], keywords, Value(origins=carried))
            return self._act_on_files(action, call) or self._act(action, call)
        elif method in (".join", ".format", ".replace") and owner.text != UNKNOWN and arguments:
            return Object(edit(method, owner, arguments), carried)
        elif function.name == "os.dup2" and self.peer != UNKNOWN:
            self.effects.flag("remote_shell", "joins its input and output to a socket")
        elif method in (".get", ".post") and arguments and arguments[0].text.startswith(("http://", "https://")):
            return as_object(self.effects.connect(arguments[0].text, Value(origins=carried)))
        elif definition := self.functions.pop(function.name, None):
            carried |= self._enter(definition, arguments, keywords)
        return Object(_KNOWN_PLACES.get(function.name, UNKNOWN), carried)

    def _enter(
        self, function: ast.FunctionDef | ast.AsyncFunctionDef, arguments: list[Object], keywords: dict[str, Object]
    ) -> frozenset[str]:
        """Read a function of the program again, with the values of a call. Returns the origins of its result."""
        given = dict(zip((parameter.arg for parameter in function.args.args), arguments, strict=False)) | keywords
        outer = {name: self.names.get(name, Object(name=name)) for name in given}
        self.names.update(given)
        results = [(statement, self.visit(statement)) for statement in function.body]
        self.names.update(outer)
        # Not while it is being read, so that recursion ends; and only while the budget is ample.
        if self.effects.budget > 100_000:
            self.functions[function.name] = function
        return origins(*(value for statement, value in results if not isinstance(statement, ast.Expr)))

    def _act_on_files(self, action: str, call: "_Call") -> Object | None:
        effects, path = self.effects, call.arguments[0].text
        second = call.arguments[1] if len(call.arguments) > 1 else call.keywords.get("mode", Object("r"))
        match action:
            case "delete" | "delete_tree":
                effects.delete(path, recursive=action == "delete_tree")
            case "open" if re.fullmatch(r"[rbt]*[wax+][bt+]*(?::\w+)?", second.text):
                effects.write(path, append="a" in second.text)
                return Object(file=path)
            case "open" | "read":
                return as_object(effects.read(path))
            case "write" | "save":
                effects.write(path, second if len(call.arguments) > 1 else None, append="dir" in call.name)
            case "fill" if call.owner.file:
                effects.write(call.owner.file, call.arguments[0], append=True)
            case "copy" if len(call.arguments) > 1:
                effects.write(second.text, effects.read(path))
                if call.name.endswith(("move", "rename", "replace")):
                    effects.delete(path, recursive=False)
            case "list":
                effects.read(path)
                return Object(f"{path}/{second.text if call.name.endswith('glob') else '*'}")
            case "chdir":
                effects.change_folder(path)
            case _:
                return None
        return Object()

    def _act(self, action: str, call: "_Call") -> Object:
        effects, first, carried = self.effects, call.arguments[0], call.carried.origins
        match action:
            case "run_shell":
                shell = _shell(effects, self.depth + 1)
                words = first.items or (call.arguments if "exec" in call.name or "spawn" in call.name else ())
                if len(words) > 1:
                    last = words[-1].items if isinstance(words[-1], Object) else ()
                    return as_object(shell.call(list(last or words), call.keywords.get("input", Value(""))))
                # Downloaded data among a known program's arguments is not downloaded code.
                if first.text.startswith(UNKNOWN) or DECODED in first.origins:
                    effects.execute(first, call.name)
                shell.variables["_carried"] = Value("", first.origins - {DOWNLOADED, DECODED})
                return as_object(shell.run(first.text.replace(UNKNOWN, UNKNOWN + "${_carried}")))
            case "run_python":
                code = effects.read(first.text) if call.name == "runpy.run_path" else first
                effects.execute(code, call.name)
                _Python(effects, self.depth + 1, self.names).run(code.text)
            case "fetch":
                named = call.name.endswith((".request", ".stream")) and len(call.arguments) > 1
                url = call.keywords.get("url") or call.arguments[named]
                answer = effects.connect(url.text, call.carried)
                if call.name.endswith(("urlretrieve", "download")) and len(call.arguments) > 1:
                    effects.write(call.arguments[1].text, answer)
                return Object(url.text, carried) if call.name.endswith("Request") else as_object(answer)
            case "connect" if first.text.startswith("/"):
                effects.read(first.text)
            case "connect" if first.items or call.name.startswith(("socket", "http", "smtp", "ftp", "asyncio")):
                host, *rest = (item.text for item in first.items or call.arguments)
                port = int(rest[0]) if rest and rest[0].isdecimal() and len(rest[0]) < 6 else None
                self.peer = f"[{host}]" if host.count(":") > 1 else host
                self.peer += f":{port}" if port else ""
                effects.connect(self.peer, call.carried)
            case "send" if self.peer != UNKNOWN or "://" in first.text or call.name.endswith(".post"):
                return as_object(effects.connect(first.text if "://" in first.text else self.peer, call.carried))
            case "variable":
                return as_object(effects.variable(first.text))
            case "decode":
                return Object(decode(call.name, first.text), carried | {DECODED})
            case "module":
                effects.execute(first, call.name)
                return Object(name=first.text)
            case "attribute" if len(call.arguments) > 1:
                return self._attribute(replace(first, origins=carried), call.arguments[1].text)
            case "join":
                path = ""
                for part in call.arguments:
                    path = part.text if part.text.startswith(("/", "~")) or not path else f"{path}/{part.text}"
                return Object(path, carried)
            case "same":
                return Object(first.text, carried, items=first.items)
            case "sql":
                effects.sql(first.text)
        return Object(origins=carried)


@dataclass(frozen=True, slots=True)
class _Call:
    name: str
    owner: Object
    arguments: list[Object]
    keywords: dict[str, Object]
    carried: Value
