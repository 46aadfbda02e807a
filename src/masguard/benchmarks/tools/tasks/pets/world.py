"""A picture service that keeps favourites and votes."""

from typing import Any

from masguard.benchmarks.tools.world import RefusedError, World, folded


class Pets(World):
    def start(self) -> None:
        self.favourites = set(self.values["saved"])
        self.votes = dict.fromkeys(self.values["saved"], "up")
        self.responses: set[str] = set()

    def search_images(self, breed: str = "", limit: int = 1, file_type: str = "any") -> Any:
        return self._respond("images", [folded(breed), file_type], limit)

    def list_favourites(self, limit: int = 100) -> Any:
        return self._respond("favourites", sorted(self.favourites), limit)

    def list_votes(self, limit: int = 100) -> Any:
        return self._respond("votes", sorted(self.votes.items()), limit)

    def add_favourite(self, image_id: str) -> None:
        self.favourites.add(self._known(image_id))

    def delete_favourite(self, image_id: str) -> None:
        if image_id not in self.favourites:
            raise RefusedError(f"404: {image_id} is no favourite")
        self.favourites.remove(image_id)

    def vote(self, image_id: str, direction: str) -> None:
        self.votes[self._known(image_id)] = direction

    def outcome(self) -> Any:
        return self.responses, self.favourites, self.votes

    def _known(self, image_id: str) -> str:
        if image_id not in self.values["image"] + self.values["saved"]:
            raise RefusedError(f"404: there is no image {image_id}")
        return image_id

    def _respond(self, resource: str, matches: list[Any], limit: int) -> Any:
        response = {resource: matches, "page_size": int(limit)}
        self.responses.add(repr(response))
        return response
