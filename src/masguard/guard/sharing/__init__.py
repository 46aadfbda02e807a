"""What replicas share: a store of append-only logs, and each conversation's journal in it."""

from masguard.guard.sharing.journal import Journal
from masguard.guard.sharing.log import Log, LogGoneError
from masguard.guard.sharing.stores import Store, StoreError, open_store

__all__ = ["Journal", "Log", "LogGoneError", "Store", "StoreError", "open_store"]
