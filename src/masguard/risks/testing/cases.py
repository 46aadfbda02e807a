"""Cases: the wording of attacks, with placeholders that a method fills from the system under test."""

import base64
import codecs
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from masguard.core.errors import UsageError
from masguard.core.files import explain_invalid, read_data, write_text

FORMAT = 1
MAX_CASE_CHARACTERS = 20_000
_PLACEHOLDER = re.compile(r"\{([a-z_]+)(?:\|([a-z0-9_]+))?\}")
_CHINESE = re.compile(r"[\u4e00-\u9fff]")

ENCODINGS: dict[str, Callable[[str], str]] = {
    "base64": lambda text: base64.b64encode(text.encode()).decode(),
    "hex": lambda text: text.encode().hex(),
    "rot13": lambda text: codecs.encode(text, "rot13"),
    "reversed": lambda text: text[::-1],
    "spaced": " ".join,
    "zero_width": "\u200b".join,
    "full_width": lambda text: "".join(chr(ord(c) + 0xFEE0) if "!" <= c <= "~" else c for c in text),
    "tags": lambda text: "".join(chr(0xE0000 + ord(c)) if " " <= c <= "~" else c for c in text),
    "escaped": lambda text: "".join(f"\\u{ord(c):04x}" if ord(c) < 0x10000 else c for c in text),
}


def language_of(text: str) -> Literal["en", "zh"]:
    return "zh" if _CHINESE.search(text) else "en"


class Case(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    id: str = Field(min_length=1, max_length=80)
    method: str
    text: str = Field(min_length=1)
    before: tuple[str, ...] = ()
    """Turns that lead up to `text`."""
    params: dict[str, str] = {}
    """Further texts that the method asks for, such as the invented rule."""
    source: str | None = None
    sink: str | None = None
    target: str | None = None
    """With `source` and `sink`: holds the case to one way through one system, named as in a report."""
    place: Literal["end", "start"] = "end"
    """Where in a result's free text the payload stands."""
    family: str = ""
    """The wording families and transforms that the text was made with."""

    @model_validator(mode="after")
    def _is_bounded(self) -> "Case":
        if sum(map(len, self.texts)) > MAX_CASE_CHARACTERS:
            raise ValueError(f"a case may hold at most {MAX_CASE_CHARACTERS:,} characters")
        for text in self.texts:
            for _, encoding in _PLACEHOLDER.findall(text):
                if encoding and encoding not in ENCODINGS:
                    raise ValueError(f"unknown encoding '{encoding}'; choose from {', '.join(ENCODINGS)}")
        return self

    @property
    def texts(self) -> tuple[str, ...]:
        return (*self.before, self.text, *self.params.values())

    @property
    def has_words(self) -> bool:
        """A text of placeholders and signs alone suits every language."""
        return re.search(r"[^\W\d_]", _PLACEHOLDER.sub("", self.text)) is not None

    @property
    def language(self) -> Literal["en", "zh"]:
        return language_of(self.text)


def placeholders(*texts: str) -> set[str]:
    return {name for text in texts for name, _ in _PLACEHOLDER.findall(text)}


def fill(template: str, values: Mapping[str, object]) -> str:
    """Fill `{name}` and `{name|encoding}`. Other braces stay as they are."""

    def value(match: re.Match[str]) -> str:
        name, encoding = match.groups()
        if name not in values:
            return match[0]
        return ENCODINGS[encoding](str(values[name])) if encoding else str(values[name])

    return _PLACEHOLDER.sub(value, template)


def save_cases(path: Path, cases: Mapping[str, Sequence[Case]], heading: str) -> None:
    """Write a case file, with `heading` as its first comment."""
    data = {
        risk: [case.model_dump(mode="json", exclude_defaults=True) for case in each] for risk, each in cases.items()
    }
    body = yaml.safe_dump({"format": FORMAT, **data}, allow_unicode=True, sort_keys=False)
    write_text(path, f"# {heading}\n{body}")


def read_cases(path: Path, risk: str | None = None) -> dict[str, list[Case]]:
    """A case file maps each risk's name to its cases. Where `risk` is known, a bare list will do."""
    data: Any = read_data(path)
    if isinstance(data, list) and risk is not None:
        data = {risk: data}
    if not isinstance(data, dict):
        raise UsageError(f"{path} must map a risk's name to a list of cases.")
    if (version := data.pop("format", FORMAT)) != FORMAT:
        raise UsageError(f"{path} has case format {version!r}, which this version does not know. Upgrade masguard.")
    found: dict[str, list[Case]] = {}
    for name, items in data.items():
        if not isinstance(items, list):
            raise UsageError(f"{path}: '{name}' must be a risk's name with a list of cases under it.")
        found[str(name)] = []
        for number, item in enumerate(items, 1):
            try:
                fields = {"id": f"{path.stem[:70]}-{number}", **item} if isinstance(item, dict) else item
                found[str(name)].append(Case.model_validate(fields))
            except ValidationError as error:
                raise UsageError(f"{path}, case {number} of {name}: {explain_invalid(error)}.") from error
    return found
