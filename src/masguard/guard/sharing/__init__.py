"""What replicas share: a store of append-only logs, and each conversation's journal in it.

Requests for one conversation do not wait for each other. A tool call is stored before it runs, and only if no other
replica's call was stored since it was checked; otherwise it is checked again. Event ids jump by 100,000 after requests
that overlapped or were killed. A store counts as down after 2 seconds, or 10 for a folder.

A folder holds `session-*.log`, `approval-*.log` and 16 lock files, and Redis keys begin with `masguard:`. An entry is
JSON Lines in a hash chain. Secrets that were found by the time an event is stored are masked in it, but an approval
keeps its real arguments for the tool. Sessions of version 0.1 (`*.jsonl`) do not expire before they have moved.
"""

from masguard.guard.sharing.journal import Journal
from masguard.guard.sharing.log import Log, LogGoneError
from masguard.guard.sharing.stores import Store, StoreError, open_store

__all__ = ["Journal", "Log", "LogGoneError", "Store", "StoreError", "open_store"]
