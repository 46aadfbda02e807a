"""A search form for journeys and hotels, whose fields depend on each other."""

import datetime
from typing import Any

from masguard.benchmarks.tools.world import RefusedError, SearchForm

_HOTEL = {
    "set_hotel_city",
    "set_check_in",
    "set_check_out",
    "set_rooms",
    "set_bed",
    "set_min_stars",
    "require_breakfast",
}
_ANY = {"select_booking", "set_adults", "set_children", "set_max_price", "search"}
_FOLLOWS = {"set_return_date": "set_departure_date", "set_check_out": "set_check_in"}


class TripBooking(SearchForm):
    opening = ("select_booking",)

    def call(self, name: str, arguments: dict[str, Any]) -> Any:
        kind = self.criteria.get("select_booking", {}).get("kind")
        if kind and name not in _ANY and (name in _HOTEL) != (kind == "hotel"):
            raise RefusedError(f"a {kind} booking has no {name}")
        if "date" in arguments:
            try:
                arguments = {"date": datetime.date.fromisoformat(arguments["date"]).isoformat()}
            except ValueError:
                raise RefusedError("dates are written as YYYY-MM-DD") from None
        first = _FOLLOWS.get(name)
        if first and (first not in self.criteria or self.criteria[first]["date"] > arguments["date"]):
            raise RefusedError(f"{name} needs an earlier date from {first}")
        return super().call(name, arguments)
