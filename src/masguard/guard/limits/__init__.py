"""Holds a call's arguments to the policy's limits, however their values are spelt or nested."""

from masguard.guard.limits.arguments import breaches, limits_on, name_parts

__all__ = ["breaches", "limits_on", "name_parts"]
