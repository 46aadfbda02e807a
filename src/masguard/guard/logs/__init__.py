"""Recorded traces and chat logs, as events."""

from masguard.guard.logs.chat import chat_events
from masguard.guard.logs.reader import Recording, read_log
from masguard.guard.logs.values import Broken

__all__ = ["Broken", "Recording", "chat_events", "read_log"]
