"""A small language model that runs in this process, on the CPU."""

from masguard.models.embedded.model import EmbeddedModel
from masguard.models.embedded.store import DEFAULT_MODEL

__all__ = ["DEFAULT_MODEL", "EmbeddedModel"]
