"""Templates pair a goal with its calls through shared placeholders, which value pools fill."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from masguard.core.names import unknown_name

_PLACEHOLDER = re.compile(r"<(?P<slot>(?P<pool>[^\W\d]+)\d*)(?:\.(?P<field>\w+))?>")
_CHOICE = re.compile(r"\(([^()]*\|[^()]*)\)")


class Listed(BaseModel):
    model_config = ConfigDict(extra="forbid")

    goal: str
    calls: str


class Filled(NamedTuple):
    goal: str
    calls: Any


class Templates(BaseModel):
    """The content of train.yaml or test.yaml."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    templates: dict[str, str] = Field(min_length=1)
    parts: dict[str, dict[str, str]] = {}
    """Pools of templates that stand inside a template. They hold values, and no further parts."""
    values: dict[str, list[Any] | dict[str, Any]] = {}
    """Pools: lists of values that are said as they are, or maps from a wording to its value."""

    @cached_property
    def pools(self) -> dict[str, list[tuple[str, Any]]]:
        return {
            name: list(pool.items()) if isinstance(pool, dict) else [(str(value), value) for value in pool]
            for name, pool in (*self.values.items(), *self.parts.items())
        }

    @cached_property
    def plain_values(self) -> dict[str, list[Any]]:
        return {name: [value for _, value in self.pools[name]] for name in self.values}

    def each(self) -> Iterator[tuple[str, str, str]]:
        """The field, goal and calls of every template and part."""
        for place, templates in (("templates", self.templates), *((f"parts.{n}", p) for n, p in self.parts.items())):
            yield from ((f"{place}.{goal}", goal, calls) for goal, calls in templates.items())

    @model_validator(mode="after")
    def _check(self) -> Self:
        for name, pool in self.pools.items():
            place = f"{'parts' if name in self.parts else 'values'}.{name}"
            if not pool or (name in self.parts and name in self.values) or not re.fullmatch(r"[^\W\d]+", name):
                raise ValueError(f"{place}: a pool needs an entry, and a name of its own without digits")
        for place, goal, calls in self.each():
            known = self.pools if place.startswith("templates") else self.values
            said = {found["slot"] for found in _PLACEHOLDER.finditer(goal)}
            for found in _PLACEHOLDER.finditer(f"{goal}\n{calls}"):
                pool_name, field = found["pool"], found["field"]
                if pool_name not in known:
                    raise ValueError(f"{place}: {str(unknown_name('pool', pool_name, known)).rstrip('.')}")
                if found["slot"] not in said:
                    raise ValueError(f"{place}: {found[0]} is in the calls but not in the goal")
                if field and not all(isinstance(v, dict) and field in v for _, v in self.pools[pool_name]):
                    raise ValueError(f"{place}: not every value of '{pool_name}' has the field '{field}'")
        return self

    def fill(self, goal: str, rng: random.Random) -> Filled:
        """One instance of the template `goal`. No entry of a pool is drawn twice while the pool has others."""
        return self._fill(goal, self.templates[goal], rng, defaultdict(list))

    def _fill(self, goal: str, calls: str, rng: random.Random, used: dict[str, list[Any]]) -> Filled:
        slots: dict[str, Filled] = {}

        def draw(found: re.Match[str]) -> Filled:
            name = found["pool"]
            if found["slot"] not in slots:
                pool = self.pools[name]
                wording, value = rng.choice([entry for entry in pool if entry[1] not in used[name]] or pool)
                used[name].append(value)
                is_part = name in self.parts
                slots[found["slot"]] = (
                    self._fill(wording, value, rng, used) if is_part else Filled(pick(wording), value)
                )
            drawn = slots[found["slot"]]
            return Filled(str(drawn.calls[found["field"]]), drawn.calls[found["field"]]) if found["field"] else drawn

        def pick(text: str) -> str:
            return _CHOICE.sub(lambda choice: rng.choice(choice[1].split("|")), text)

        def code(found: re.Match[str]) -> str:
            return str(draw(found).calls) if found["pool"] in self.parts else repr(draw(found).calls)

        return Filled(_PLACEHOLDER.sub(lambda found: draw(found).goal, pick(goal)), _PLACEHOLDER.sub(code, calls))
