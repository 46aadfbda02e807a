"""Level 1: one adapter per framework, and the base for writing your own."""

from masguard.adapters.base import Adapter
from masguard.boundary.dialogue import Dialogue
from masguard.boundary.scope import current_tap
from masguard.boundary.steps import a_drive, drive
from masguard.boundary.tap import Tap

__all__ = ["Adapter", "Dialogue", "Tap", "a_drive", "current_tap", "drive"]
