"""The current conversation, for adapters of your own."""

from masguard.boundary.scope import current_tap, resuming, tapping

__all__ = ["current_tap", "resuming", "tapping"]
