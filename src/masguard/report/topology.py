"""Lays a team out for drawing: agents in a row with arcs between them, and their tools in a row below."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from rich.cells import cell_len, set_cell_size

from masguard.core.events import USER, Event, Kind
from masguard.core.system import SystemInfo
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


def attack_path(carriers: Iterable[Event]) -> list[Hop]:
    """The hops that carried the planted text or showed the effect, in order."""
    hops = []
    for event in (event for event in carriers if event.took_effect):
        source, target = ("agent", event.source), ("agent", event.target or event.source)
        if event.kind is Kind.TOOL_CALL:
            hops.append((source, ("tool", event.tool or target[1])))
        elif event.kind is Kind.TOOL_RESULT:
            hops.append((("tool", event.tool or event.source), target))
        elif event.kind in _TALK:
            hops.append((source, target))
    return list(dict.fromkeys(hops))


def draw(system: SystemInfo, hops: Collection[Hop] = ()) -> Drawing:
    hot = dict.fromkeys(place for hop in hops for place in hop)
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
