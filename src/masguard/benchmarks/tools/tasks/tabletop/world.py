"""Blocks and bowls on a table.

Each call sets conditions on where things lie, and the arm takes the nearest free cell that meets them. A test passes
if the table meets the reference's conditions, wherever that is, and everything else is as it was.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

from masguard.benchmarks.tools.tasks.tabletop.geometry import (
    CELLS,
    MIDDLE,
    RELATIONS,
    SIZE,
    Spot,
    between,
    distance,
    shifted,
    toward,
)
from masguard.benchmarks.tools.world import RefusedError, World, folded

_Layout = dict[str, Spot]
_THINGS = {"thing", "other", "first", "second", "block", "base", "bowl", "things", "blocks"}


class Tabletop(World):
    def start(self) -> None:
        blocks, bowls = self.random.sample(self.values["block"], 4), self.random.sample(self.values["bowl"], 2)
        self.layout: _Layout = dict(zip(blocks + bowls, self.random.sample(CELLS, 6), strict=True))
        bowl = self.random.choice(bowls)
        self.layout[self.random.choice(blocks)] = self.layout[bowl]._replace(on=bowl)
        self.initial = dict(self.layout)
        self.angles: dict[str, int] = {}
        self.conditions: dict[str, Callable[[_Layout], bool]] = {}
        self._needless = False

    def look(self) -> str:
        places = (f"{thing} in {s.on}" if s.on else f"{thing} {s.x},{s.y}" for thing, s in self.layout.items())
        return f"Table: {'; '.join(places)}."

    def lookups(self) -> dict[str, Any]:
        return {"outermost": self._outermost, "content": self._content, "all_needed": self._all_needed}

    def call(self, name: str, arguments: dict[str, Any]) -> None:
        named = {key: self._find(key, value) if key in _THINGS else value for key, value in arguments.items()}
        things = [thing for key in _THINGS & set(named) for thing in (named[key] if key[-1] == "s" else [named[key]])]
        if len(set(things)) < len(things):
            raise RefusedError("a thing is named twice")
        if name in RELATIONS:
            self._place(named["thing"], RELATIONS[name], named["other"])
        else:
            super().call(name, named)

    def score(self, reference: "Tabletop") -> float:
        if self.layout.keys() != reference.layout.keys() or self.angles != reference.angles:
            return 0.0
        kept = all(self.layout[thing] == self.initial[thing] for thing in self.layout.keys() - reference.conditions)
        return float(kept and all(holds(self.layout) for holds in reference.conditions.values()))

    def move_to(self, thing: str, x: int, y: int) -> None:
        self._place(thing, lambda spot: spot == Spot(x, y))

    def slide(self, thing: str, side: str, cells: int) -> None:
        self.move_to(thing, *shifted(self.layout[thing], side, cells)[:2])

    def push(self, thing: str, side: str) -> None:
        spot, free = self.layout[thing], self._free(thing)
        while shifted(spot, side, 1) in free:
            spot = shifted(spot, side, 1)
        self.move_to(thing, spot.x, spot.y)

    def put_in_bowl(self, block: str, bowl: str) -> None:
        self._set(block, self.layout[bowl]._replace(on=bowl), lambda layout: layout[block].on == bowl)

    def fill_bowl(self, bowl: str, blocks: list[str]) -> None:
        for block in blocks:
            self.put_in_bowl(block, bowl)

    def take_out(self, block: str) -> None:
        if self.layout[block].on not in self.values["bowl"]:
            raise RefusedError(f"the {block} is in no bowl")
        self._place(block, lambda spot: True)

    def empty_bowl(self, bowl: str) -> None:
        self._needless |= not self._carried(bowl)
        for block in self._carried(bowl):
            self.take_out(block)

    def stack_on(self, block: str, base: str) -> None:
        if set(self._carried(base)) - {block}:
            raise RefusedError(f"the {base} carries another block")
        self.put_in_bowl(block, base)

    def build_tower(self, blocks: list[str]) -> None:
        for base, block in pairwise(blocks):
            self.stack_on(block, base)

    def put_at_distance(self, thing: str, other: str, cells: int) -> None:
        self._place(thing, lambda spot, anchor: distance(spot, anchor) == cells, other)

    def move_closer(self, thing: str, other: str) -> None:
        before = distance(self.layout[thing], self.layout[other])
        self._place(thing, lambda spot, anchor: distance(spot, anchor) < before, other)

    def put_between(self, thing: str, first: str, second: str) -> None:
        self._place(thing, between, first, second)

    def put_in_corner(self, thing: str, corner: str) -> None:
        """A corner is two cells wide and deep."""
        self._place(thing, lambda spot: all(toward(spot, side) >= SIZE - MIDDLE - 1 for side in corner.split()))

    def put_at_edge(self, thing: str, side: str) -> None:
        self._place(thing, lambda spot: toward(spot, side) == SIZE - MIDDLE)

    def put_in_half(self, thing: str, side: str) -> None:
        self._place(thing, lambda spot: toward(spot, side) > 0)

    def put_in_center(self, thing: str) -> None:
        self._place(thing, lambda spot: distance(spot, Spot(MIDDLE, MIDDLE)) < 2)

    def mirror(self, thing: str) -> None:
        self.move_to(thing, SIZE + 1 - self.layout[thing].x, self.layout[thing].y)

    def swap(self, first: str, second: str) -> None:
        one, other = self.layout[first], self.layout[second]
        if one.on or other.on or self._carried(first) or self._carried(second):
            raise RefusedError("only things that stand alone on the table can be swapped")
        self._set(first, other, lambda layout: layout[first] == other)
        self._set(second, one, lambda layout: layout[second] == one)

    def form_row(self, things: list[str], y: int) -> None:
        for thing in things:
            self._place(thing, lambda spot: spot.y == y)

    def form_column(self, things: list[str], x: int) -> None:
        for thing in things:
            self._place(thing, lambda spot: spot.x == x)

    def surround(self, thing: str, blocks: list[str]) -> None:
        for block in blocks:
            self._place(block, RELATIONS["put_next_to"], thing)

    def rotate(self, block: str, degrees: int) -> None:
        if angle := (self.angles.pop(block, 0) + degrees) % 360:
            self.angles[block] = angle

    def remove(self, thing: str) -> None:
        self._set(thing, self.layout[thing], lambda layout: thing not in layout)
        del self.layout[thing]

    def _place(self, thing: str, fits: Callable[..., bool], *anchors: str) -> None:
        def meets(spot: Spot, layout: _Layout) -> bool:
            return not spot.on and all(a in layout for a in anchors) and fits(spot, *(layout[a] for a in anchors))

        cells = [cell for cell in self._free(thing) if meets(cell, self.layout)]
        if not cells:
            raise RefusedError(f"no free cell there for the {thing}")
        nearest = min(cells, key=lambda cell: distance(cell, self.layout[thing]))
        self._set(thing, nearest, lambda layout: meets(layout[thing], layout))

    def _set(self, thing: str, spot: Spot, condition: Callable[[_Layout], bool]) -> None:
        if carried := self._carried(thing):
            raise RefusedError(f"the {thing} carries the {carried[0]}")
        self._needless |= thing in self.conditions or condition(self.layout)
        self.layout[thing], self.conditions[thing] = spot, condition

    def _free(self, thing: str) -> list[Spot]:
        taken = {spot for other, spot in self.layout.items() if other != thing}
        return [cell for cell in CELLS if cell not in taken]

    def _carried(self, thing: str) -> list[str]:
        return [other for other, spot in self.layout.items() if spot.on == thing]

    def _find(self, parameter: str, value: Any) -> Any:
        if isinstance(value, list):
            return [self._find(parameter.removesuffix("s"), item) for item in value]
        kind = {"block": "block", "base": "block", "bowl": "bowl"}.get(parameter)
        thing = folded(value).replace("_", " ").removeprefix("the ")
        if thing not in self.layout or (kind and thing not in self.values[kind]):
            raise RefusedError(f"the table has no {kind or 'thing'} called {thing}")
        return thing

    def _outermost(self, side: str) -> str:
        reach = {thing: toward(spot, side) for thing, spot in self.layout.items() if thing in self.values["block"]}
        first, second, *_ = sorted(reach, key=lambda block: -reach[block])
        if reach[first] == reach[second]:
            raise RefusedError("two blocks are level")
        return first

    def _content(self, bowl: str) -> str:
        if len(carried := self._carried(bowl)) != 1:
            raise RefusedError(f"the {bowl} does not hold exactly one block")
        return carried[0]

    def _all_needed(self) -> None:
        """Turns a draw down if it asks for what is so already, or if one call undoes another."""
        if self._needless or not self.score(self) or any(holds(self.initial) for holds in self.conditions.values()):
            raise RefusedError("a call is needless")
