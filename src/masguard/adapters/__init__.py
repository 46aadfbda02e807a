"""Level 1: one adapter per framework, and the base for writing your own."""

from masguard.adapters.base import Adapter
from masguard.adapters.tap import Tap

__all__ = ["Adapter", "Tap"]
