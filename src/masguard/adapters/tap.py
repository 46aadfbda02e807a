"""The tap, for adapters of your own."""

from masguard.boundary.tap import NOTHING, Tap, refuse_hazards

__all__ = ["NOTHING", "Tap", "refuse_hazards"]
