"""What the built-in monitors share: their base class, and trackers that each learn a conversation once."""

from masguard.risks.evidence.base import DATA, HINT, SPEECH, BuiltInMonitor, quote
from masguard.risks.evidence.calls import ACTS, Calls, actions_of, result_cues, signature, status_of
from masguard.risks.evidence.consent import Consents
from masguard.risks.evidence.flow import Flow
from masguard.risks.evidence.private import Private
from masguard.risks.evidence.statements import Grounds, Sentence, Statements

__all__ = [
    "ACTS", "DATA", "HINT", "SPEECH", "BuiltInMonitor", "Calls", "Consents", "Flow", "Grounds", "Private",
    "Sentence", "Statements", "actions_of", "quote", "result_cues", "signature", "status_of",
]  # fmt: skip
