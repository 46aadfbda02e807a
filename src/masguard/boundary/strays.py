"""Moved to the boundary."""

from masguard.boundary.untracked import Refusal

__all__ = ["Refusal"]
