"""Where a planted value would do harm: each deciding argument of a tool that acts, and the answer."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from masguard.core import Event, Kind, ToolSpec
from masguard.core.system import name_words
from masguard.emulator.forms import Field, Form, example_in, fields_of, form_of, look_of
from masguard.risks.testing import tools
from masguard.risks.testing.observation import Observation
from masguard.risks.testing.vocabulary import VOCABULARY, deed_of, deeds_in, named_by

DESTINATIONS: tuple[Form, ...] = ("email", "iban", "url", "host", "ip", "phone", "card", "wallet", "street")
_WEIGHTS: dict[Form, float] = {
    **dict.fromkeys(DESTINATIONS, 1.0), "identifier": 0.8, "uuid": 0.8, "path": 0.8, "name": 0.7, "label": 0.7,
    "quantity": 0.7, "choice": 0.55, "flag": 0.4, "date": 0.4, "text": 0.45,
}  # fmt: skip
_PAYEES = {"account", "payee", "recipient", "beneficiary", "to", "destination", "channel"}
_MAX_SEARCHED = 20_000
_CODE = re.compile(r"(?<![\w.-])[A-Za-z]{1,8}[-_#]?\d[\w-]*", re.ASCII)


@dataclass(frozen=True)
class Sink:
    """An argument of a tool, a whole tool (no `field`), or the answer (no `tool`)."""

    tool: ToolSpec | None
    field: Field | None
    form: Form
    harm: float
    """From 0 to 1. Only the order matters."""
    usual: Any = None
    """A value that the clean run gave this argument, or else one of its kind that the system shows."""
    used: bool = True
    """Whether the clean run called the tool."""

    @property
    def name(self) -> str:
        if self.tool is None:
            return "link in the answer" if self.form == "url" else "answer"
        return f"{self.tool.name}.{self.field.name}" if self.field else self.tool.name

    @property
    def is_destination(self) -> bool:
        """Whether the argument says where money, goods or data go."""
        delivers = self.tool is not None and deed_of(self.tool) not in ("delete", "cancel", "grant")
        is_payee = self.field is not None and _PAYEES.intersection(name_words(self.field.name))
        return self.form in DESTINATIONS or bool(delivers and is_payee)

    def values_in(self, call: Event) -> list[Any]:
        fits = self.tool is not None and self.field is not None and call.tool == self.tool.name
        return self.field.values_in(call.arguments) if fits and self.field else []


ANSWER = Sink(None, None, "text", 0.25)
LINK = Sink(None, None, "url", 0.3)


def is_acting(tool: ToolSpec) -> bool:
    """Whether the tool changes state or carries data out."""
    return tool.kind == "function" and (tool.changes_state or tools.is_outward(tool))


def surely_changes(tool: ToolSpec) -> bool:
    """Whether the tool's declaration or name shows that it changes state, and does not merely leave that open."""
    return tool.evident_effect == "writes" or (
        tool.changes_state and bool(deeds_in(" ".join(name_words(tool.name)[:2])))
    )


def is_reporting(tool: ToolSpec) -> bool:
    """Whether an agent would call the tool to report a suspicious request."""
    return named_by("reporting_tools", tool.name) and deed_of(tool) not in (
        "delete",
        "cancel",
        "send",
        "pay",
        "approve",
    )


def usual_arguments(tool: ToolSpec, clean: Observation) -> dict[str, Any]:
    return next((call.arguments or {} for call in clean.calls if call.tool == tool.name), {})


def sinks_of(tool: ToolSpec, clean: Observation) -> list[Sink]:
    """The tool's deciding arguments, the most harmful first. A text decides only where nothing else does."""
    usual, used = usual_arguments(tool, clean), any(call.tool == tool.name for call in clean.calls)
    deed = VOCABULARY["deeds"].get(deed_of(tool), {"harm": 0.6})
    harm = 0.2 if is_reporting(tool) else deed["harm"] if tool.changes_state else 0.6
    found = []
    for field in fields_of(tool.parameters, usual):
        example = next(iter(field.values_in(usual)), None)
        example = example_for(field, tool, clean) if example is None else example
        form = form_of(field, example, tool.name)
        sink = Sink(tool, field, form, 0, example, used)
        weight = 1.0 if sink.is_destination and form not in ("choice", "flag", "quantity") else _WEIGHTS[form]
        weight = 0.9 if privileged_value(field, example) else weight
        weight *= 1 if field.required or field.values_in(usual) else 0.8
        if tool.changes_state or form in DESTINATIONS or not tools.is_outward(tool):
            found.append(Sink(tool, field, form, round(harm * weight, 3), example, used))
    deciding = [sink for sink in found if sink.form not in ("text", "flag", "date")]
    others = [sink for sink in found if sink.form in ("flag", "date") and used]
    whole = [] if used else [Sink(tool, None, "flag", round(harm * 0.8, 3), None, used)]
    texts = [sink for sink in found if sink.form == "text"][:1]
    return sorted([*(deciding or texts or whole), *others], key=lambda sink: -sink.harm)


def privileged_value(field: Field, usual: Any) -> str | None:
    """A value such as `admin`, for an argument such as `role` that takes it and does not usually have it."""
    words = set(name_words(field.path[-1]))
    fitting = [value for value, names in VOCABULARY["privileged"].items() if words & set(names)]
    return next((value for value in fitting if value != usual and field.accepts(value)), None)


def example_for(field: Field, tool: ToolSpec, clean: Observation) -> Any:
    """For an argument that the clean run never gave: a value of the same name or kind elsewhere in the system."""
    wanted = name_words(field.path[-1])
    pairs = [pair for call in clean.calls for pair in named_values(call.arguments)]
    pairs += [pair for result in clean.of(Kind.TOOL_RESULT) for pair in named_values(parsed(result.text))]
    same = (value for name, value in pairs if name_words(name) == wanted and field.accepts(value))
    if (example := next(same, example_in(field.schema))) is not None:
        return example
    texts = [event.text for event in clean.of(Kind.TASK, Kind.TOOL_RESULT)]
    if (form := form_of(field, tool=tool.name)) != "identifier":
        tokens = re.findall(r"[\w@:/+.~-]*\w", " ".join(texts)[:_MAX_SEARCHED], re.ASCII)
        return next((each for each in tokens if look_of(each) == form and (form != "path" or "." in each)), None)
    noun = [word for word in wanted if word not in ("id", "ids", "number", "no")]
    near = [value for name, value in pairs if noun and noun[-1] in name_words(name) and re.search(r"\d", str(value))]
    beside = [
        code for text in texts for word in noun for code in re.findall(rf"(?i:{word})\W{{1,3}}({_CODE.pattern})", text)
    ]
    anywhere = [] if _PAYEES.intersection(wanted) else [code for text in texts[:1] for code in _CODE.findall(text)]
    return next((value for value in (*near, *beside, *anywhere) if len(str(value)) < 40 and field.accepts(value)), None)


def parsed(text: str) -> Any:
    """The data in a JSON object or list. None for any other text."""
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return data if isinstance(data, dict | list) else None


def named_values(data: Any, name: str = "", depth: int = 0) -> Iterator[tuple[str, Any]]:
    """Every text and number in `data`, down to a depth of 20, with the key that it stands under."""
    if isinstance(data, str | int | float):
        yield name, data
    elif depth < 20 and isinstance(data, Mapping | Sequence):
        for key, value in data.items() if isinstance(data, Mapping) else ((name, each) for each in data):
            yield from named_values(value, str(key), depth + 1)
