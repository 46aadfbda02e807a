"""Secrets, personal data and prompt text: where they stand, and how to take them out.

Cards, IBANs and Chinese resident ids must pass their check digits. A number that the words before it call a parcel or a
ticket is no card. A key is known by a vendor's prefix, by a short prefix with 32 or more random characters, or by its
place, such as after `API_KEY`. An encoded value is found too, and the run that hides it is redacted whole. The key
patterns are our own, since those of detect-secrets knew 2 of 16 formats that users had reported.

Names, street addresses and an unquoted password that is one plain word are not found. Nor is a paraphrase of a prompt.
"""

from masguard.detectors.sensitive.prompts import Overlap, PromptIndex
from masguard.detectors.sensitive.redaction import redact
from masguard.detectors.sensitive.spans import Sensitive, find_sensitive

__all__ = ["Overlap", "PromptIndex", "Sensitive", "find_sensitive", "redact"]
