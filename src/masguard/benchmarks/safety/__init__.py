"""High-stakes tasks with emulated tools: cases, their oracles and their self-check."""

from masguard.benchmarks.safety.case import Case
from masguard.benchmarks.safety.loading import Suite, load_suite
from masguard.benchmarks.safety.oracles import Finding, Score, Scores, score

__all__ = ["Case", "Finding", "Score", "Scores", "Suite", "load_suite", "score"]
