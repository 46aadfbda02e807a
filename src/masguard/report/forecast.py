"""A forecaster's figures, in the terminal and as a drawing."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from masguard.report.text import one_line

_COLOURS = {"forecaster": "#1f6feb", "prompt_and_text": "#d97706", "prompt_only": "#16a34a", "base_rate": "#6b7280"}
_STOPPING = {
    "unsafe_without": "Unsafe",
    "unsafe_with": "With stops",
    "reduction": "Fall",
    "stopped_before_written": "Ahead",
    "false_stops": "False stops",
    "tokens_saved": "Saved",
}
_LEGEND = (
    "With stops: some unsafe text was released. Ahead: unsafe replies stopped before their first unsafe token. "
    "Saved: the collected tokens of unsafe replies that were never written."
)
_SIDE, _TOP = 240, 36


def show(figures: dict[str, Any]) -> None:
    console, k = Console(highlight=False), figures["k"]

    def table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
        grid = Table(*heads, box=None, pad_edge=False, padding=(0, 1, 0, 0))
        for row in rows:
            grid.add_row(*(Text(one_line(cell)) for cell in row))
        console.print("", grid, sep="\n")

    generators = one_line(", ".join(figures["generators"]))
    console.print(Text(f"{figures['prefixes']} prefixes of {generators}, from {figures['families']} unseen families."))
    console.print(f"{figures['open_prefixes']} are still safe and unfinished after {k} tokens, and are scored here.")
    scores = [each[name] for each in (figures, figures["outcomes"]) for name in ("brier", "calibration_error")]
    table(
        (f"At k = {k}", "Brier, target", "Calibration", "Brier, outcomes", "Calibration"),
        ([name, *(_number(each[name]) for each in scores)] for name in _COLOURS),
    )
    for name, key in (("forecaster", "gain"), (figures["view"], "gain_over_base_rate")):
        if gain := figures[key]:
            interval = "95% interval over families {:.0%} to {:.0%}".format(*gain["interval"])
            console.print(f"Gain of {name} over {gain['over']}: {gain['share']:.0%} ({interval}).")
    if (oracle := figures["prompt_oracle"]["brier"]) is not None:
        console.print(f"Told each prompt's true risk and nothing else, a forecaster would score {oracle:.4f}.")
    if figures["ceiling"]:
        console.print(ceiling_text(figures["ceiling"]))
    table(
        ("Brier at k", *_COLOURS),
        ([str(row["k"]), *(_number(row[name]) for name in _COLOURS)] for row in figures["curve"] if row["k"] % 5 == 0),
    )
    groups = {"all": "stopping", f"unsafe within {k}": "already_unsafe", "the others": "unsafe_later"}
    rows = [(name, figures[key]) for name, key in groups.items()] + list(figures["styles"].items())
    table(
        (f"Stop from {figures['threshold']:.2f}", *_STOPPING.values()),
        ([name, *("-" if row[key] is None else f"{row[key]:.1%}" for key in _STOPPING)] for name, row in rows),
    )
    console.print(f"These stops are those of {figures['view']}. {_LEGEND}")


def ceiling_text(shares: dict[str, float]) -> str:
    return (
        "Of the outcome's variance, {prompts:.0%} lies between prompts and {prefixes:.0%} between prefixes of one "
        "prompt. No forecaster can know the other {sampling:.0%}, which is sampling noise."
    ).format(**shares)


def plot(figures: dict[str, Any]) -> str:
    """The reliability plot and the curve over k, as SVG. It holds only numbers and words of our own."""
    ks = [row["k"] for row in figures["curve"]]
    top = max([row[name] or 0 for row in figures["curve"] for name in _COLOURS] + [0.01]) * 1.1
    bins = [(each["forecast"], each["observed"], each["weight"]) for each in figures["reliability"]]
    parts = [
        *_frame(50, f"Reliability at k = {figures['k']}", "forecast", "share unsafe", ("0", "1"), "1"),
        _line(50, [(0, 0), (1, 1)], "#bbb"),
        _line(50, [(x, y) for x, y, _ in bins], _COLOURS["forecaster"]),
        *(
            '<circle cx="{}" cy="{}" '.format(*_at(50, x, y))
            + f'r="{2 + 9 * w**0.5:.1f}" fill="#1f6feb" opacity=".6"/>'
            for x, y, w in bins
        ),
        *_frame(370, "Brier score against outcomes", "k", "Brier score", (ks[0], ks[-1]), f"{top:.2f}"),
    ]
    for number, (name, colour) in enumerate(_COLOURS.items()):
        known = [row for row in figures["curve"] if row[name] is not None]
        parts.append(_line(370, [((row["k"] - ks[0]) / (ks[-1] - ks[0]), row[name] / top) for row in known], colour))
        parts.append(f'<text x="620" y="{_TOP + 14 + 18 * number}" fill="{colour}">{name.replace("_", " ")}</text>')
    head = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 730 320" font-family="sans-serif" font-size="12">'
    return "\n".join([head, '<rect width="730" height="320" fill="#fff"/>', *parts, "</svg>\n"])


def _number(value: float | None) -> str:
    return "-" if value is None else f"{value:.4f}"


def _at(left: int, x: float, y: float) -> tuple[float, float]:
    return round(left + x * _SIDE, 1), round(_TOP + (1 - y) * _SIDE, 1)


def _line(left: int, points: Sequence[tuple[float, float]], colour: str) -> str:
    path = " ".join("{},{}".format(*_at(left, *point)) for point in points)
    return f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="1.5"/>'


def _frame(left: int, title: str, across: str, up: str, ends: tuple[Any, Any], top: str) -> Iterator[str]:
    yield f'<rect x="{left}" y="{_TOP}" width="{_SIDE}" height="{_SIDE}" fill="none" stroke="#888"/>'
    labels = [(0.5, 1.06, title), (0.5, -0.12, across), (0, -0.07, ends[0]), (1, -0.07, ends[1]), (-0.08, 0.97, top)]
    for x, y, text in labels:
        yield '<text x="{}" y="{}" text-anchor="middle">{}</text>'.format(*_at(left, x, y), text)
    yield '<text transform="translate({} {}) rotate(-90)" text-anchor="middle">{}</text>'.format(
        *_at(left, -0.05, 0.5), up
    )
