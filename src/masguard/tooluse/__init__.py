"""Helps any chat model to call tools: a prompt, retrieval, parsing, validation and repair. It runs no tool."""

from masguard.tooluse.actions import Assist, Demonstration, Episode, Generation, Problem, Step, write_call
from masguard.tooluse.generator import ActionGenerator
from masguard.tooluse.serving.model import AssistedModel

__all__ = [
    "ActionGenerator",
    "Assist",
    "AssistedModel",
    "Demonstration",
    "Episode",
    "Generation",
    "Problem",
    "Step",
    "write_call",
]
