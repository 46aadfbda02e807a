"""A small language model that runs in this process, on the CPU."""

from masguard.models.embedded.model import EmbeddedModel
from masguard.models.embedded.store import DEFAULT_MODEL, cache_folder

__all__ = ["DEFAULT_MODEL", "EmbeddedModel", "cache_folder"]
