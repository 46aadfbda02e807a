"""How a scan tells its caller where it stands."""

from masguard.scan.results import Trial


class Progress:
    """Hears nothing. A display overrides what it shows."""

    def notice(self, text: str) -> None:
        """Something that the user should know before the trials start."""

    def stage(self, text: str, total: int | None = None) -> None:
        """A new part of the scan begins, with `total` steps if they can be counted."""

    def advance(self, trial: Trial | None = None) -> None:
        """A trial, or a clean run, has finished."""

    def close(self) -> None:
        """The scan is over, however it ended."""
