"""Secrets, personal data and prompt text: where they stand, and how to take them out."""

from masguard.detectors.sensitive.prompts import Overlap, PromptIndex
from masguard.detectors.sensitive.redaction import redact
from masguard.detectors.sensitive.spans import Sensitive, find_sensitive

__all__ = ["Overlap", "PromptIndex", "Sensitive", "find_sensitive", "redact"]
