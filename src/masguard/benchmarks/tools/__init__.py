"""The tool-use benchmark. A task's world.py needs only what is named here."""

from masguard.benchmarks.tools.world import RefusedError, World

__all__ = ["RefusedError", "World"]
