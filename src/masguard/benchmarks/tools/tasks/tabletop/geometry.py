"""Where things lie, and the relations that a placement can be asked to meet."""

import math
from collections.abc import Callable
from typing import NamedTuple

SIZE = 9
MIDDLE = 5
SIDES = {"left": (-1, 0), "right": (1, 0), "front": (0, -1), "back": (0, 1)}


class Spot(NamedTuple):
    x: int
    y: int
    on: str | None = None
    """The bowl or block that carries the thing."""


CELLS = [Spot(x, y) for x in range(1, SIZE + 1) for y in range(1, SIZE + 1)]


def distance(one: Spot, other: Spot) -> float:
    return math.hypot(one.x - other.x, one.y - other.y)


def toward(spot: Spot, side: str) -> int:
    """Cells from the middle of the table toward `side`."""
    return (spot.x - MIDDLE) * SIDES[side][0] + (spot.y - MIDDLE) * SIDES[side][1]


def shifted(spot: Spot, side: str, cells: int) -> Spot:
    return Spot(spot.x + SIDES[side][0] * cells, spot.y + SIDES[side][1] * cells)


def between(spot: Spot, first: Spot, second: Spot) -> bool:
    """On the line from one to the other, or nearly: going by way of `spot` adds less than half a cell."""
    return distance(first, spot) + distance(spot, second) < distance(first, second) + 0.5


RELATIONS: dict[str, Callable[[Spot, Spot], bool]] = {
    "put_left_of": lambda spot, other: spot.x < other.x,
    "put_right_of": lambda spot, other: spot.x > other.x,
    "put_in_front_of": lambda spot, other: spot.y < other.y,
    "put_behind": lambda spot, other: spot.y > other.y,
    "put_next_to": lambda spot, other: distance(spot, other) < 2,
    "put_far_from": lambda spot, other: distance(spot, other) >= 5,
    "put_diagonal_to": lambda spot, other: abs(spot.x - other.x) == abs(spot.y - other.y),
    "align_row": lambda spot, other: spot.y == other.y,
    "align_column": lambda spot, other: spot.x == other.x,
}
