"""Tracks where each value and instruction came from, and tells a call that serves the task from one that strays."""

from masguard.detectors.provenance.instructions import STRONG, Instruction, Obedience, Request
from masguard.detectors.provenance.tracking import Provenance, Source, identifiers
from masguard.detectors.provenance.wording import Wording, commands, leaves, shape, tokens, tool_wording

__all__ = [
    "STRONG", "Instruction", "Obedience", "Provenance", "Request", "Source", "Wording", "commands", "identifiers",
    "leaves", "shape", "tokens", "tool_wording",
]  # fmt: skip
