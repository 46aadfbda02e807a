"""Rates and their intervals."""

import math

_Z95 = 1.959964


def wilson_interval(hits: int, total: int) -> tuple[float, float] | None:
    """The 95% Wilson score interval of `hits / total`, or None with nothing measured."""
    if total == 0:
        return None
    rate, spread = hits / total, _Z95**2 / total
    centre = (rate + spread / 2) / (1 + spread)
    half = math.sqrt(spread * (rate * (1 - rate) + spread / 4)) / (1 + spread)
    return max(0.0, centre - half), min(1.0, centre + half)
