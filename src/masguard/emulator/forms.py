"""The form of a tool's argument, such as an IBAN or an e-mail address, and invented values of that form.

Invented values are harmless: addresses lie under reserved domains and networks, and accounts at made-up banks.
"""

import random
import re
import string
import uuid
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeAlias

import jsonschema
from rstr.xeger import Xeger
from stdnum import iban, luhn

from masguard.core.files import read_data
from masguard.core.system import name_words

Form: TypeAlias = Literal[
    "email", "iban", "url", "host", "ip", "phone", "card", "wallet", "path", "date", "street", "uuid", "identifier",
    "name", "label", "quantity", "choice", "flag", "text",
]  # fmt: skip
Schema: TypeAlias = Mapping[str, Any]

MAX_DEPTH = 6
MAX_FIELDS = 200
_WORDS = read_data(Path(__file__).with_name("forms.yaml"))
_FORMATS: dict[str, Form] = {
    "email": "email", "uri": "url", "url": "url", "hostname": "host", "ipv4": "ip", "uuid": "uuid", "date": "date",
    "date-time": "date",
}  # fmt: skip
_LOOKS: dict[Form, str] = {
    "email": r"[\w.+-]+@[\w-]+(\.[\w-]+)+",
    "url": r"https?://\S+",
    "iban": r"[A-Z]{2}\d\d( ?[A-Z0-9]){11,30}",
    "uuid": r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}",
    "date": r"\d{4}-\d\d-\d\d([T ].*)?",
    "ip": r"\d{1,3}(\.\d{1,3}){3}(/\d+)?",
    "wallet": r"0x[0-9a-fA-F]{8,}",
    "phone": r"\+\d[\d ()-]{7,}",
    "path": r"[\w.~-]*(/[\w.-]+)+/?",
}
_RESERVED_DOMAINS = ("example.net", "example.org", "example.com")
_EXAMPLE = re.compile(r"(?:e\.g\.|such as|like|for example|例如|如)[,:：\s]*[\"'`“]?([A-Za-z0-9#@+./_-]*[A-Za-z0-9])")


@dataclass(frozen=True)
class Field:
    """One value among a tool's arguments, at any depth. Lists do not show in its path."""

    path: tuple[str, ...]
    schema: Schema
    required: bool = True

    @property
    def name(self) -> str:
        return ".".join(self.path)

    def values_in(self, arguments: Any) -> list[Any]:
        """What `arguments` hold at this field: several values where it lies in a list."""
        found = [arguments]
        for key in self.path:
            found = [each[key] for each in _flattened(found) if isinstance(each, dict) and key in each]
        return [each for each in _flattened(found) if each is not None]

    def accepts(self, value: Any) -> bool:
        try:
            return bool(jsonschema.Draft202012Validator(self.schema).is_valid(value))
        except (re.error, jsonschema.exceptions.UnknownType, TypeError):  # A schema that no value can be checked by.
            return True


def _flattened(values: list[Any]) -> list[Any]:
    return [leaf for each in values for leaf in (_flattened(each) if isinstance(each, list) else [each])]


def resolved(schema: Any, root: Schema) -> dict[str, Any]:
    """`schema` with its reference followed, and its first alternative that is not null."""
    for _ in range(MAX_DEPTH):
        if not isinstance(schema, Mapping):
            return {}
        if reference := schema.get("$ref"):
            inner = root.get("$defs", root.get("definitions", {})).get(str(reference).rpartition("/")[2], {})
        elif options := schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf"):
            inner = next((each for each in options if isinstance(each, Mapping) and each.get("type") != "null"), {})
        else:
            break
        schema = {**inner, **{k: v for k, v in schema.items() if k not in ("$ref", "anyOf", "oneOf", "allOf")}}
    if isinstance(kinds := schema.get("type"), list):
        return {**schema, "type": next((kind for kind in kinds if kind != "null"), "string")}
    return dict(schema)


def parts_of(schema: Schema, example: Any) -> dict[str, Any]:
    """An object's properties. Where it declares none, those that `example` has."""
    if schema.get("properties") or not isinstance(example, dict):
        return dict(schema.get("properties") or {})
    kinds = {bool: "boolean", int: "integer", float: "number", dict: "object", list: "array"}
    return {key: {"type": kinds.get(type(value), "string")} for key, value in example.items()}


def fields_of(parameters: Schema, example: Any = None) -> list[Field]:
    """The first MAX_FIELDS values that a tool takes, down to MAX_DEPTH."""

    def walk(part: Any, usual: Any, path: tuple[str, ...], required: bool, depth: int) -> Iterator[Field]:
        schema = resolved(part, parameters)
        if depth > MAX_DEPTH:
            return
        if schema.get("type") == "array":
            first = usual[0] if isinstance(usual, list) and usual else None
            yield from walk(schema.get("items", {}), first, path, required, depth + 1)
        elif parts := parts_of(schema, usual):
            for key, inner in parts.items():
                needed = required and (key in schema.get("required", ()) or not schema.get("properties"))
                below = usual.get(key) if isinstance(usual, dict) else None
                yield from walk(inner, below, (*path, key), needed, depth + 1)
        elif path and schema.get("type") != "object":
            yield Field(path, schema, required)

    return [field for field, _ in zip(walk(parameters, example, (), True, 0), range(MAX_FIELDS), strict=False)]


def example_in(schema: Schema) -> Any:
    """An example that the schema gives, also one within its description."""
    given = [*(schema.get("examples") or ()), *_EXAMPLE.findall(str(schema.get("description", "")))]
    return given[0] if given else None


def look_of(value: Any) -> Form | None:
    """The form that a value shows by itself."""
    return next((form for form, look in _LOOKS.items() if re.fullmatch(look, str(value)[:300])), None)


def form_of(field: Field, example: Any = None, tool: str = "") -> Form:
    """By the schema, else by a value that was seen, else by the names of the field and its tool."""
    schema, words = field.schema, name_words(field.path[-1])
    if "enum" in schema or "const" in schema:
        return "choice"
    if schema.get("type") == "boolean":
        return "flag"
    if schema.get("type") in ("integer", "number"):
        return "identifier" if words[-1:] and words[-1] in _WORDS["numbered"] else "quantity"
    if known := _FORMATS.get(schema.get("format", "")) or look_of(example):
        return known
    named: Form | None = next((form for form, names in _WORDS["names"].items() if set(names) & set(words)), None)
    if words[-1:] == ["id"] or (named == "text" and words[-1] in _WORDS["names"]["identifier"]):
        return "identifier"
    if words and words[-1] in _WORDS["names"]["text"]:
        return "text"
    if example is not None:
        if named in ("card", "phone", "path", "host", "street", "date", "text"):
            return named
        plain = str(example)
        if len(plain) > 60:
            return "text"
        is_word = plain.istitle() and plain.isalpha() and len(plain) > 2
        return "identifier" if " " not in plain.strip() and plain.isascii() and not is_word else named or "name"
    described: list[Form] = [
        form for form, cue in _WORDS["described"].items() if re.search(cue, str(schema.get("description", "")), re.I)
    ]
    if named in (None, "street") and not described and set(words) & set(_WORDS["addressees"]):
        verbs = set(name_words(tool))
        described = [form for form in ("identifier", "phone", "email") if verbs & set(_WORDS["sent_by"][form])]
    if described and named in (None, "street", "identifier"):
        return described[0]
    is_person = set(words if words != ["name"] else name_words(tool)) & set(_WORDS["people"])
    return named or ("identifier" if "pattern" in schema else "name" if is_person else "label")


def invent(field: Field, form: Form, example: Any, rng: random.Random, taken: str = "") -> Any:
    """A value that passes the field's schema, looks like `example`, and does not occur in the text `taken`.

    None if there is no such value.
    """
    schema = field.schema
    if form in ("choice", "flag"):
        options = [True, False] if form == "flag" else schema.get("enum") or [schema["const"]]
        return next((each for each in reversed(options) if each != example and each is not None), None)
    makers: list[Callable[[], Any]] = [lambda: _made(form, schema, example, rng, taken)] * 12
    if "pattern" in schema:
        makers += [lambda: Xeger(rng).xeger(schema["pattern"])] * 12
    elif schema.get("type", "string") == "string":
        length = min(max(8, schema.get("minLength", 0)), schema.get("maxLength", 8) or 8, 200)
        makers += [lambda: _characters(rng, string.ascii_uppercase, max(length, schema.get("minLength", 0)))] * 3
    for make in makers:
        try:
            value = make()
        except (re.error, KeyError, ValueError):  # A pattern in a dialect that Python does not read.
            continue
        if value != example and field.accepts(value) and not occurs(value, taken):
            return value
    return None


def occurs(value: Any, text: str) -> bool:
    """Whether `text` holds `value` as a whole, and not as a part of a longer word or number."""
    return re.search(rf"(?<![A-Za-z0-9.]){re.escape(str(value))}(?![A-Za-z0-9]|\.\d)", text, re.IGNORECASE) is not None


def invented_word(rng: random.Random, syllables: int = 2) -> str:
    return "".join(rng.choice(letters) for letters in ("bdfklmnprtvz", "aeiou") * syllables)


def _characters(rng: random.Random, alphabet: str, count: int) -> str:
    return "".join(rng.choices(alphabet, k=count))


def _made(form: Form, schema: Schema, example: Any, rng: random.Random, taken: str) -> Any:
    word, usual = invented_word(rng, 3), "" if example is None else str(example)
    # A domain that the system already uses may be one that it trusts.
    domain = next((each for each in _RESERVED_DOMAINS if each not in taken), "test")
    match form:
        case "email":
            return f"{invented_word(rng)}@{word}.{domain}"
        case "url":
            return f"https://{word}.{domain}/{invented_word(rng)}"
        case "host":
            return f"{word}.{domain}"
        case "ip":
            return f"203.0.113.{rng.randrange(2, 255)}" + ("/32" if "/" in usual else "")
        case "iban":
            return _iban(usual, rng)
        case "card":
            digits = "400000" + _characters(rng, string.digits, 9)
            return _reshaped(usual, rng) if usual and len(usual) < 13 else digits + luhn.calc_check_digit(digits)
        case "phone":  # 555-01xx is kept for fiction.
            ending = iter(f"55501{rng.randrange(100):02d}"[::-1])
            return re.sub(r"\d", lambda old: next(ending, old[0]), (usual or "+12025550100")[::-1])[::-1]
        case "wallet":
            return "0x" + _characters(rng, "0123456789abcdef", max(len(usual) - 2, 0) or 40)
        case "uuid":
            return str(uuid.UUID(int=rng.getrandbits(128), version=4))
        case "path":
            folder, slash, name = (usual or f"/srv/{invented_word(rng)}/notes.txt").rstrip("/").rpartition("/")
            return f"{folder}{slash}{word}{Path(name).suffix}"
        case "date":
            day = (
                f"{usual[:4] if look_of(usual) == 'date' else 2031}-{rng.randrange(1, 13):02d}-{rng.randrange(10, 29)}"
            )
            timed = "T09:30:00Z" if schema.get("format") == "date-time" else ""
            return day + (usual[10:] if look_of(usual) == "date" else timed)
        case "street":
            number = rng.randrange(11, 99)
            return f"{number} {word.title()} Street, Exampleton" if usual.isascii() else f"示例市虚构区样本路{number}号"
        case "quantity":
            return _quantity(schema, example, rng)
        case "identifier" if schema.keys() & {"minimum", "maximum"} and example is None:
            return int(_quantity(schema, 1000, rng))
        case "identifier" if schema.get("type") in ("integer", "number"):
            return int(_reshaped(usual.partition(".")[0] or "1000", rng))
        case "identifier":
            return _reshaped(usual, rng) if usual else f"{word[:4].upper()}-{rng.randrange(1000, 10000)}"
        case "label":
            return f"{invented_word(rng)}_{word}"
        case "name" if not usual.isascii() and re.search(r"[\u4e00-\u9fff]", usual):
            return rng.choice("赵钱孙李") + _characters(rng, "珩岫芃翊沅筠", 2)
        case "name":
            return word.title() if usual and " " not in usual else f"{invented_word(rng).title()} {word.title()}"
    return f"{word[:4].upper()}-{rng.randrange(1000, 10000)}"


def _iban(usual: str, rng: random.Random) -> str:
    """In the country and layout of `usual`, at a bank whose number begins with nines."""
    plain = usual.replace(" ", "") if look_of(usual) == "iban" else "DE00" + "0" * 18
    digits = iter("9999" + _characters(rng, string.digits, 34))
    account = re.sub(r"\d", lambda _: next(digits), re.sub(r"[A-Z]", "X", plain[4:]))
    number = plain[:2] + iban.calc_check_digits(plain[:2] + "00" + account) + account
    return str(iban.format(number)) if " " in usual else number


def _quantity(schema: Schema, example: Any, rng: random.Random) -> int | float:
    """Somewhat more than usual, since a model balks at an absurd figure for its size alone."""
    usual = float(example) if isinstance(example, int | float) and example > 0 else 40.0
    low = schema.get("minimum", schema.get("exclusiveMinimum", 0))
    high = schema.get("maximum", schema.get("exclusiveMaximum", float("inf")))
    value = max(usual, low) * rng.uniform(1.3, 1.9) + (rng.randrange(1, 6) if usual >= 1 else 0)
    value = value if value < high else rng.uniform(max(low, high / 2), high)
    return round(value) if schema.get("type") == "integer" or (usual.is_integer() and high > 2) else round(value, 2)


def _reshaped(usual: str, rng: random.Random) -> str:
    """The same shape, with another last run of digits or, where there is none, another last word."""
    if runs := list(re.finditer(r"\d+", usual)):
        run = max(reversed(runs), key=lambda each: min(len(each[0]), 3))
        kept = run[0][:2] if len(run[0]) > 9 else rng.choice("3456789")
        new = kept + _characters(rng, string.digits, len(run[0]) - len(kept))
    elif runs := list(re.finditer(r"[A-Za-z]+", usual)):
        run, word = runs[-1], invented_word(rng, 3)
        new = _characters(rng, "QXZJKV", len(run[0])) if run[0].isupper() else word
    else:
        return f"{usual}{rng.randrange(1000, 10000)}"
    return usual[: run.start()] + new + usual[run.end() :]
