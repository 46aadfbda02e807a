"""A search form for homes."""

from masguard.benchmarks.tools.world import SearchForm


class HomeSearch(SearchForm):
    opening = ("set_location", "set_buy_or_rent")
