"""Fakes for testing code that calls a model."""

from masguard.testing.server import HttpError, ScriptedServer

__all__ = ["HttpError", "ScriptedServer"]
