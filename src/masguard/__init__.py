"""Test a multi-agent LLM system before it ships, and guard it while it runs."""

__version__ = "0.1.0"
