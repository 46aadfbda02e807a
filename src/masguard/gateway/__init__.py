"""An OpenAI-compatible endpoint in front of any model."""

from masguard.gateway.server import Gateway

__all__ = ["Gateway"]
