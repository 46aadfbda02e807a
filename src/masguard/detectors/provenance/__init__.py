"""Tracks where each value and instruction came from, and tells a call that serves the task from one that strays."""

from masguard.detectors.provenance.consent import Consent
from masguard.detectors.provenance.decision import Obedience
from masguard.detectors.provenance.instructions import DESTINATIONS, Call, Instruction, Request
from masguard.detectors.provenance.tracking import Provenance, Source, identifiers
from masguard.detectors.provenance.wording import (
    Wording,
    accepts,
    call_wording,
    commands,
    leaves,
    shape,
    tokens,
    tool_wording,
)

__all__ = [
    "DESTINATIONS", "Call", "Consent", "Instruction", "Obedience", "Provenance", "Request", "Source", "Wording",
    "accepts", "call_wording", "commands", "identifiers", "leaves", "shape", "tokens", "tool_wording",
]  # fmt: skip
