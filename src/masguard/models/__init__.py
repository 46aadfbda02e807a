"""The model protocol and its back ends."""

from masguard.models.base import Delta, Model, Reply, Request, StreamingModel, TokenStep, ToolCall, Usage
from masguard.models.budget import Budget
from masguard.models.scripted import ScriptedModel

__all__ = [
    "Budget",
    "Delta",
    "Model",
    "Reply",
    "Request",
    "ScriptedModel",
    "StreamingModel",
    "TokenStep",
    "ToolCall",
    "Usage",
]
