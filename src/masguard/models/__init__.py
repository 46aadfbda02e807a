"""The model protocol and its back ends."""

from masguard.models.base import Delta, Model, Reply, Request, StreamingModel, TokenStep, ToolCall, Usage
from masguard.models.budget import Budget
from masguard.models.client import OpenAIModel
from masguard.models.load import load_model
from masguard.models.scripted import ScriptedModel
from masguard.models.structured import ask_structured

__all__ = [
    "Budget",
    "Delta",
    "Model",
    "OpenAIModel",
    "Reply",
    "Request",
    "ScriptedModel",
    "StreamingModel",
    "TokenStep",
    "ToolCall",
    "Usage",
    "ask_structured",
    "load_model",
]
