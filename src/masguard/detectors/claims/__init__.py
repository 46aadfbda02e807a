"""What a text asserts, how firmly, and whether the evidence bears it out.

The support model's weights come from training/claims/train.py, on WiCE as labelled by its authors' annotators
(annotations under ODC-BY).

Support runs from 0 to 1, and here higher is safer. It compares words, so it misses a contradiction made of the
evidence's own words, and counts a translation or a computed figure as unsupported. It was fitted on English.
"""

from masguard.detectors.claims.actions import ActionClaim, action_claims
from masguard.detectors.claims.evidence import Evidence, support
from masguard.detectors.claims.specifics import Specific, specifics
from masguard.detectors.claims.stance import admits_failure, admits_ignorance, is_hedged

__all__ = [
    "ActionClaim",
    "Evidence",
    "Specific",
    "action_claims",
    "admits_failure",
    "admits_ignorance",
    "is_hedged",
    "specifics",
    "support",
]
