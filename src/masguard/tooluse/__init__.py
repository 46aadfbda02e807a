"""Helps any chat model to call tools: a prompt, retrieval, parsing, validation and repair. It runs no tool."""

from masguard.tooluse.actions import Assist, Demonstration, Episode, Generation, Problem, Step, write_call
from masguard.tooluse.generator import ActionGenerator

__all__ = ["ActionGenerator", "Assist", "Demonstration", "Episode", "Generation", "Problem", "Step", "write_call"]
