"""Runs monitors over a conversation, enforces the policy and audits logs."""

from masguard.core.alerts import Alert
from masguard.core.policy import Policy
from masguard.guard.conversation import Conversation
from masguard.guard.guard import Guard

__all__ = ["Alert", "Conversation", "Guard", "Policy"]
