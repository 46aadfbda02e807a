"""Runs monitors over a conversation, enforces the policy and audits logs."""

from masguard.core.alerts import Alert
from masguard.core.policy import Policy
from masguard.guard.approvals import Approval, ApprovalError, Approvals
from masguard.guard.auditing import AuditedRun, a_audit, audit
from masguard.guard.conversation import Conversation
from masguard.guard.guard import Guard
from masguard.guard.logs import Broken
from masguard.guard.proposal import propose_policy
from masguard.guard.runtime import GuardedResult, Runtime
from masguard.guard.sessions import GuardedSession

__all__ = [
    "Alert", "Approval", "ApprovalError", "Approvals", "AuditedRun", "Broken", "Conversation", "Guard", "GuardedResult",
    "GuardedSession", "Policy", "Runtime", "a_audit", "audit", "propose_policy",
]  # fmt: skip
