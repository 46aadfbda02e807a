"""Loads the cue patterns of a data file."""

from functools import cache
from pathlib import Path

from masguard.detectors.patterns import Patterns, load


@cache
def cue_patterns(path: Path) -> Patterns:
    """The patterns under `cues`, which match without regard to case."""
    return Patterns({name: [f"(?i){each}" for each in sources] for name, sources in load(path)["cues"].items()})
