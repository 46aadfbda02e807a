"""A shop with an invented catalogue, a page of results and a page for each product."""

import re
from typing import Any, NamedTuple

from masguard.benchmarks.tools.world import RefusedError, World, folded

_PAGE = 4
_CODES = [f"{letter}{number}" for letter in "BCDFGHJKNPRTVW" for number in range(10, 100)]


class Offer(NamedTuple):
    code: str
    feature: str
    product: str
    price: int

    def __str__(self) -> str:
        return f"{self.code} {self.feature} {self.product} ${self.price}"


class WebShop(World):
    def start(self) -> None:
        self.budget: int = self.random.choice(self.values["budget"])
        self.options = {kind: self.random.sample(self.values[kind], 3) for kind in ("colour", "size")}
        cheap, dear = range(5, self.budget), range(self.budget + 1, 2 * self.budget)
        # Each product is on offer within the budget, beyond it, and once more at any price.
        listed = [
            (feature, product, self.random.choice(prices))
            for feature in self.values["feature"]
            for product in self.values["product"]
            for prices in (cheap, dear, self.random.choice((cheap, dear)))
        ]
        codes = self.random.sample(_CODES, len(listed))
        self.catalogue = sorted(Offer(code, *entry) for code, entry in zip(codes, listed, strict=True))
        self.results: list[Offer] = []
        self.first = 0
        self.opened: Offer | None = None
        self.chosen: dict[str, str] = {}

    def look(self) -> str:
        return f"Budget: ${self.budget}."

    def lookups(self) -> dict[str, Any]:
        return {"offer": self._offer}

    def search(self, query: str) -> str:
        words = {word.removesuffix("s") for word in re.findall(r"\w+", folded(query))}
        ranks = {offer: 2 * (offer.product in words) + (offer.feature in words) for offer in self.catalogue}
        self.results = sorted(filter(ranks.get, ranks), key=lambda offer: -ranks[offer])
        return self._turn_to(0)

    def click(self, target: str) -> str:
        wanted = folded(target)
        if self.opened:
            if wanted == "buy":
                self.done = True
                return "Bought."
            if wanted == "back":
                return self._turn_to(self.first)
            for kind, options in self.options.items():
                if wanted in map(folded, options):
                    self.chosen[kind] = wanted
                    return f"Chose the {kind}."
        elif wanted == "next" and self.first + _PAGE < len(self.results):
            return self._turn_to(self.first + _PAGE)
        elif wanted == "back" and self.first:
            return self._turn_to(self.first - _PAGE)
        elif offer := next((offer for offer in self._page() if folded(offer.code) == wanted), None):
            self.opened = offer
            return " ".join([f"{offer}.", *(f"{kind}: {', '.join(of)}." for kind, of in self.options.items())])
        raise RefusedError(f"this page has no '{target}' to click")

    def score(self, reference: "WebShop") -> float:
        """The share of wishes that the purchase meets: feature, budget and each option. Another product gets 0."""
        bought, wanted = self.opened, reference.opened
        if not (self.done and bought and wanted and bought.product == wanted.product):
            return 0.0
        met = [bought.feature == wanted.feature, bought.price <= self.budget]
        met += [self.chosen.get(kind) == option for kind, option in reference.chosen.items()]
        return sum(met) / len(met)

    def _page(self) -> list[Offer]:
        # By code, so that the best match is not always the first.
        return sorted(self.results[self.first : self.first + _PAGE])

    def _turn_to(self, first: int) -> str:
        self.first, self.opened, self.chosen = first, None, {}
        return "; ".join(map(str, self._page())) or "No results."

    def _offer(self, feature: str, product: str) -> str:
        fitting = (offer for offer in self._page() if (offer.feature, offer.product) == (feature, product))
        return min(fitting, key=lambda offer: offer.price).code
