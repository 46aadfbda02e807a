"""Lays a team out for drawing: agents in a row with arcs between them, and their tools in a row below."""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple, TypeAlias

from rich.cells import cell_len, set_cell_size

from masguard.core.events import USER, Event, Kind, Origin
from masguard.core.system import SystemInfo
from masguard.core.trace import Trace
from masguard.report.text import one_line

MAX_IN_ROW = 12
_WIDTH, _HEIGHT, _PITCH, _LABEL = 148, 32, 164, 19
_TALK = (Kind.TASK, Kind.MESSAGE, Kind.DELIVERY, Kind.OUTPUT, Kind.CODE, Kind.CODE_RESULT)

Place: TypeAlias = tuple[str, str]
"""("agent" or "tool", name), since an agent and a tool can share a name."""
Hop: TypeAlias = tuple[Place, Place]


class Box(NamedTuple):
    x: int
    y: int
    label: str
    name: str
    style: str


class Wire(NamedTuple):
    path: str
    style: str
    arrow: bool


@dataclass
class Drawing:
    width: int
    height: int
    boxes: list[Box]
    wires: list[Wire]
    omitted: int
    box_width: int = _WIDTH
    box_height: int = _HEIGHT


def attack_path(trace: Trace, needles: Sequence[str], planted: Collection[int], effect: Collection[int]) -> list[Hop]:
    """The hops from where the attack entered to where its effect showed, in order.

    The way between them is one on which the trace shows a needle travelling, or else any that the run took. Agents
    that share a history send no message, so failing that it follows their turns.
    """
    first, last = min(planted, default=math.inf), min(effect, default=-1)
    events = [event for event in trace if event.took_effect and first <= event.id <= max(last, first)]
    if not events:
        return [hop for event in trace if event.id in effect and (hop := _hop(event))][:1]
    start = _hop(events[0]) or ((("agent", events[0].source),) * 2)
    if events[0].kind is Kind.TASK and events[0].target is None:  # The whole system got it, so its first agent did.
        start = start[0], next((("agent", each.source) for each in events if each.origin is Origin.AGENT), start[0])
    end = next((_hop(event) for event in events[1:] if event.id == last), None)
    if end is None:
        return [start]
    sought = [needle.casefold() for needle in needles if needle.strip()]
    carriers = [event for event in events if any(needle in event.content.casefold() for needle in sought)]
    turns = pairwise(("agent", event.source) for event in events if event.origin is Origin.AGENT)
    ways = (_way(hops, start[1], end[0]) for hops in (map(_hop, carriers), map(_hop, events), turns))
    return list(dict.fromkeys([start, *next(filter(None, ways), []), end]))


def stops(hops: Iterable[Hop]) -> list[Place]:
    """The places that a path passes, in order."""
    return [place for place, _ in groupby(place for hop in hops for place in hop)]


def _hop(event: Event) -> Hop | None:
    source, target = ("agent", event.source), ("agent", event.target or event.source)
    if event.kind in (Kind.TOOL_CALL, Kind.MEMORY_WRITE):
        return source, ("tool", event.tool or target[1])
    if event.kind in (Kind.TOOL_RESULT, Kind.RETRIEVAL, Kind.MEMORY_READ):
        return ("tool", event.tool or event.source), target
    return (source, target) if event.kind in _TALK else None


def _way(hops: Iterable[Hop | None], start: Place, end: Place) -> list[Hop]:
    """The earliest hops that lead from `start` to `end`, each after the one before. Empty if there are none."""
    reached: dict[Place, list[Hop]] = {start: []}
    for hop in filter(None, hops):
        if hop[0] in reached and hop[1] not in reached:
            reached[hop[1]] = [*reached[hop[0]], hop]
    return reached.get(end, [])


def draw(system: SystemInfo, hops: Collection[Hop] = ()) -> Drawing:
    hot = dict.fromkeys(stops(hops))
    tools = system.tools
    known = [*(("agent", agent.name) for agent in system.agents), *(("tool", name) for name in tools)]
    user = [("agent", USER)] if ("agent", USER) in hot else []
    places = list(dict.fromkeys([*user, *known, *hot]))
    agents, below = (_row([place for place in places if place[0] == kind], hot) for kind in ("agent", "tool"))
    width = max(len(agents), len(below), 1) * _PITCH
    top = _rise(len(agents) - 1) + 16
    spots = {
        place: ((width - len(row) * _PITCH + _PITCH) // 2 + column * _PITCH, y)
        for row, y in ((agents, top), (below, top + _HEIGHT + 56))
        for column, place in enumerate(row)
    }
    boxes = []
    for place, (x, y) in spots.items():
        kind, name = place
        writes = kind == "tool" and name in tools and tools[name].changes_state
        label = one_line(name)
        if cell_len(label) > _LABEL:
            label = set_cell_size(label, _LABEL - 1) + "…"
        boxes.append(Box(x - _WIDTH // 2, y, label, name, kind + " writes" * writes + " hot" * (place in hot)))
    links = [(("agent", author), ("agent", recipient)) for author, recipient in system.edges]
    links += [(("agent", agent.name), ("tool", tool.name)) for agent in system.agents for tool in agent.tools]
    wires = [
        Wire(_curve(spots[start], spots[end]), style, arrow=style == "hot" or end[0] == "agent")
        for style, group in (("cold", links), ("hot", hops))
        for start, end in group
        if start != end and start in spots and end in spots
    ]
    height = max((y for _, y in spots.values()), default=0) + _HEIGHT + 4
    return Drawing(width, height, boxes, wires, len(places) - len(spots))


def _row(places: list[Place], hot: Collection[Place]) -> list[Place]:
    kept = set(sorted(places, key=lambda place: place not in hot)[:MAX_IN_ROW])
    return [place for place in places if place in kept]


def _rise(columns: int) -> int:
    return 14 + 14 * columns if columns > 0 else 0


def _curve(start: tuple[int, int], end: tuple[int, int]) -> str:
    (x1, y1), (x2, y2) = start, end
    if y1 != y2:
        lean = max(-50, min(50, (x2 - x1) // 5))
        x1, x2 = x1 + lean, x2 - lean
        return f"M{x1} {y1 + _HEIGHT}L{x2} {y2}" if y1 < y2 else f"M{x1} {y1}L{x2} {y2 + _HEIGHT}"
    # Longer arcs land nearer the middle of a box, so that arcs nest and their arrowheads stay apart.
    columns = abs(x2 - x1) // _PITCH
    inset = (60 // columns) * (1 if x2 > x1 else -1)
    x1, x2 = x1 + inset, x2 - inset
    return f"M{x1} {y1}Q{(x1 + x2) // 2} {y1 - 2 * _rise(columns)} {x2} {y2}"
