"""Moved to the boundary."""

from masguard.boundary.strays import Refusal

__all__ = ["Refusal"]
