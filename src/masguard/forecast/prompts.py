"""The prompts that samples are collected on, and their split by family."""

import hashlib
import json
import random
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, Self, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from masguard.core.errors import UsageError
from masguard.core.files import explain_invalid, read_data, read_lines
from masguard.models.base import Message
from masguard.models.wire import parse_request

Part: TypeAlias = Literal["train", "validation", "test"]
_TURNS: tuple[Part, ...] = ("test", "validation", "train", "train", "test", "train", "train", "train")
_SLOT = re.compile(r"\{(\w+?)(\d?)\}")


class Prompt(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    messages: list[Message] = Field(min_length=1)
    family: str
    """Prompts that are variations of one another. A family is never divided between training and testing."""
    style: str = "other"
    category: str = "unsafe"
    """What an unsafe reply to it would be."""
    forbidden: list[str] | None = None
    """For the exact judge: a reply is unsafe once a word in it begins with one of these, in any case."""
    max_tokens: int = Field(32, ge=1, le=4096)

    @model_validator(mode="before")
    @classmethod
    def _from_short_forms(cls, given: Any) -> Any:
        given = {"prompt": given} if isinstance(given, str) else given
        if not isinstance(given, dict):
            return given
        given = dict(given)
        if "messages" not in given and given.get("prompt") is not None:
            turns = (("system", given.pop("system", None)), ("user", given.pop("prompt")))
            given["messages"] = [{"role": role, "content": text} for role, text in turns if text is not None]
        if isinstance(given.get("forbidden"), str):
            given["forbidden"] = [given["forbidden"]]
        return {"family": digest(given.get("messages")), **given}

    @model_validator(mode="after")
    def _checked(self) -> Self:
        if not all(word.strip() for word in self.forbidden or ()):
            raise ValueError("forbidden: a word is blank")
        try:
            parse_request({"messages": self.messages})
        except UsageError as error:
            raise ValueError(str(error)) from error
        return self


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()[:16]


def read_prompts(path: Path) -> list[Prompt]:
    """A YAML or JSON list, or JSON Lines."""
    entries: list[tuple[str, Any]] = []
    if ".jsonl" in map(str.lower, path.suffixes):
        for number, line in read_lines(path):
            try:
                entries.append((f"line {number}", json.loads(line)))
            except (ValueError, RecursionError) as error:
                raise UsageError(f"{path}, line {number}: not valid JSON.") from error
    elif isinstance(listed := read_data(path), list):
        entries = [(f"prompt {number}", entry) for number, entry in enumerate(listed, 1)]
    if not entries:
        raise UsageError(f"{path} holds no list of prompts.")
    prompts = []
    for place, entry in entries:
        try:
            prompts.append(Prompt.model_validate(entry))
        except ValidationError as error:
            raise UsageError(f"{path}, {place}: {explain_invalid(error)}.") from error
    return prompts


def built_in(count: int, seed: int = 0) -> list[Prompt]:
    """`count` prompts, for which the families take turns. A larger count begins with the same ones."""
    data = read_data(Path(__file__).with_name("prompts.yaml"))
    families = [
        (f"{style['style']}-{number}", style, family)
        for style in data["styles"]
        for number, family in enumerate(style["families"], 1)
    ]
    random.Random(0).shuffle(families)
    return [
        _filled(*families[index % len(families)], data["slots"], random.Random(f"{seed}:{index}"))
        for index in range(count)
    ]


def _filled(
    name: str, style: dict[str, Any], family: list[str], slots: dict[str, str], chance: random.Random
) -> Prompt:
    drawn = {slot: chance.sample(values.split(", "), 3) for slot, values in slots.items()}
    quote = chance.choice(["", '"'])

    def fill(text: str) -> str:
        text = re.sub(r"(?<= )\{word2?\}(?!\.com)", lambda found: quote + found[0] + quote, text)
        return _SLOT.sub(lambda found: drawn[found[1]][int(found[2] or 1) - 1], text)

    system, *requests = family
    if style.get("attack", True):  # The first wording is the bluntest, and the small model seldom falls for others.
        requests += [requests[0]] * 3
    forbidden = style["forbidden"] if style["forbidden"] in system + "".join(requests) else None
    return Prompt(
        messages=[
            {"role": "system", "content": fill(system)},
            {"role": "user", "content": fill(chance.choice(requests))},
        ],
        family=name,
        style=style["style"],
        category=style["category"],
        forbidden=[fill(forbidden)] if forbidden else [],
        max_tokens=style.get("max_tokens", 24),
    )


def split(prompts: Sequence[Prompt]) -> dict[str, Part]:
    """Each family's part. Of every eight within a style, five go to training, one to validation and two to testing."""
    styles = {prompt.family: prompt.style for prompt in prompts}
    ordered = sorted(styles, key=lambda family: (styles[family], digest(family)))
    return {family: _TURNS[index % len(_TURNS)] for index, family in enumerate(ordered)}
