"""Level 1: one adapter per framework, and the base for writing your own."""

from masguard.adapters.base import Adapter
from masguard.adapters.dialogue import Dialogue, a_drive, drive
from masguard.adapters.scope import current_tap
from masguard.adapters.tap import Tap

__all__ = ["Adapter", "Dialogue", "Tap", "a_drive", "current_tap", "drive"]
