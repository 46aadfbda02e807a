"""A weather service that answers in process, with invented readings that follow from the request."""

import random
from typing import Any

from masguard.benchmarks.tools.world import RefusedError, World, folded


class Weather(World):
    def start(self) -> None:
        self.responses: set[str] = set()

    def call(self, name: str, arguments: dict[str, Any]) -> Any:
        query = {key: folded(value) for key, value in arguments.items()}
        query |= {key: float(query[key]) for key in ("lat", "lon", "days", "limit") if key in query}
        if abs(query.get("lat", 0)) > 90 or abs(query.get("lon", 0)) > 180:
            raise RefusedError("400: no such position")
        if not all(1 <= query.get(key, 1) <= 16 for key in ("days", "limit")):
            raise RefusedError("400: days and limit run from 1 to 16")
        readings = random.Random(f"{name} {sorted(query.items())}")
        count = int(query.get("days", query.get("limit", 1)))
        response = {
            "resource": name,
            "query": dict(sorted(query.items())),
            "readings": [round(readings.uniform(0, 40), 1) for _ in range(count)],
        }
        self.responses.add(repr(response))
        return response

    def outcome(self) -> Any:
        return self.responses
