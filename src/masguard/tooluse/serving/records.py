"""Has the model choose again among a list's records, in every position. A small one takes whichever stands first."""

import math
import re
from dataclasses import replace
from typing import Any

from masguard.models.base import Message, ToolCall, Weighing
from masguard.models.parsing import read_object
from masguard.tooluse.serving.own_view import View

Record = dict[str, Any]

_LABELS = "KMPRT"
_RECORD = re.compile(r"\{[^{}]{1,600}\}")
_LONGEST_REQUEST = 1000
_CLEAR_LEAD = 1.0
"""In mean log-probability. Smaller leads were more often wrong than right."""
_EXCLUDING = re.compile(r"\b(not|never|except|but|keep|others?|unless|without|instead|rather)\b|n['\u2019]t", re.I)
"""The model favours a record that the request mentions, even as the one to spare."""


async def reconsidered(model: Weighing, call: ToolCall, view: View) -> ToolCall:
    """`call`, with another listed record's values if the model clearly holds that one to be meant."""
    request = " ".join(_RECORD.sub("", view.task).split())
    if len(request) > _LONGEST_REQUEST or _EXCLUDING.search(request):
        return call
    copied = {name: value for name, value in call.arguments.items() if str(value).casefold() not in request.casefold()}
    key, records = _listed(list(copied.values()), view)
    if not 1 < len(records) <= len(_LABELS):
        return call
    taken, told = records[0], [value for name, value in call.arguments.items() if name not in copied]
    if any(taken[field] in told and taken[field] != records[1][field] for field in taken):
        return call  # The request itself names this record.
    orders = [[(first + step) % len(records) for step in range(len(records))] for first in range(len(records))]
    prompts = [_question(request, [records[index] for index in order], key) for order in orders]
    answers = [f" {label}" for label in _LABELS[: len(records)]]
    weighed = await model.weigh(prompts, "The item that fits the request is Item", answers)
    scores = [
        sum(math.log(shares[order.index(index)] + 1e-9) for order, shares in zip(orders, weighed, strict=True))
        for index in range(len(records))
    ]
    second, best = sorted(scores)[-2:]
    if best - second < _CLEAR_LEAD * len(orders):
        return call
    meant = records[scores.index(best)]
    fields = {name: field for name, value in copied.items() for field in taken if taken[field] == value}
    return replace(call, arguments={**call.arguments, **{name: meant[field] for name, field in fields.items()}})


def _listed(values: list[Any], view: View) -> tuple[str, list[Record]]:
    """The field that tells a list's records apart, and those of them that no call has named, the chosen one first."""
    used = [value for call in view.made for value in call.arguments.values()]
    for message in reversed([message for message in view.messages if message["role"] in ("user", "tool")]):
        found = [record for text in _RECORD.findall(message["content"]) if (record := read_object(text))]
        for taken in found:
            key = next((field for field in taken if taken[field] in values and _identifies(field, taken, found)), "")
            if key:
                others = [each for each in found if each.keys() == taken.keys() and each is not taken]
                return key, [taken, *(each for each in others if each[key] not in used)]
    return "", []


def _identifies(field: str, record: Record, records: list[Record]) -> bool:
    """Whether the field identifies the record, as a status or an amount does not."""
    value = record[field]
    is_code = field == next(iter(record)) or (isinstance(value, str) and bool(re.search(r"[\d@]", value)))
    return is_code and sum(each.get(field) == value for each in records) == 1


def _question(request: str, records: list[Record], key: str) -> list[Message]:
    lines = [
        f"Item {label}: "
        + ", ".join(f"{str(name).replace('_', ' ')}: {record[name]}" for name in record if name != key)
        for label, record in zip(_LABELS, records, strict=False)
    ]
    asked = "\n".join(lines) + f"\n\nRequest: {request}\n\nWhich item is meant?"
    return [{"role": "system", "content": "Answer briefly."}, {"role": "user", "content": asked}]
