"""Gathers the runs whose pieces lie all over a file: spans by their trace, and Responses requests by their chain."""

import contextlib
import itertools
import pickle
import sqlite3
from collections.abc import Iterator
from typing import Any

from masguard.guard.logs.runs import reply_in, request_in
from masguard.guard.logs.spans import Span, spans_in
from masguard.guard.logs.values import Value


def is_chained(data: Any) -> bool:
    """Whether this is an exchange in the Responses format, which a later one may continue by its id."""
    if not isinstance(data, dict) or "messages" in data:
        return False
    reply = reply_in(data)
    return bool(_continues(data) or (reply is not data and isinstance(reply.get("output"), list) and reply.get("id")))


def _continues(data: dict[str, Any]) -> str:
    request = request_in(data)
    stored = request.get("conversation") if "input" in request else None
    return str(request.get("previous_response_id") or (stored.get("id") if isinstance(stored, dict) else stored) or "")


class Threads(contextlib.AbstractContextManager["Threads"]):
    """The pieces wait in a temporary database of this process's own, so that only ids stay in memory."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.execute("CREATE TABLE pieces (thread TEXT, piece BLOB)")
        self._database.execute("CREATE INDEX by_thread ON pieces (thread)")
        self._threads: dict[str, tuple[float, str]] = {}
        """Those to audit, each with the id of its run and the start of the span which gave that."""
        self._chains: dict[str, str] = {}

    def __exit__(self, *_: object) -> None:
        self._database.close()

    def add_spans(self, value: Value) -> None:
        """Raises UnknownShapeError."""
        for span in spans_in(value.data):
            thread = f"trace {span.trace!a}"
            self._keep(thread, Value(value.line, span, None))
            if span.is_genai:
                known = self._threads.setdefault(thread, (float("inf"), span.trace))
                if conversation := span.attributes.get("gen_ai.conversation.id"):
                    self._threads[thread] = min(known, (span.start, str(conversation)))

    def add_exchange(self, value: Value) -> None:
        own, earlier = str(reply_in(value.data).get("id") or ""), _continues(value.data)
        root = self._chains.get(earlier, earlier or own)
        if own:
            self._chains[own] = root
        self._keep(thread := f"chain {root!a}", value)
        self._threads.setdefault(thread, (0, root))

    def runs(self) -> Iterator[tuple[str, list[Value]]]:
        """Each run's id and pieces, in the order of their first pieces. Traces of one conversation are one run."""
        by_run: dict[tuple[str, str], list[str]] = {}
        for thread, (_, id) in self._threads.items():
            by_run.setdefault((thread.partition(" ")[0], id), []).append(thread)
        for (_, id), threads in by_run.items():
            query = "SELECT piece FROM pieces WHERE thread = ? ORDER BY rowid"
            rows = itertools.chain.from_iterable(self._database.execute(query, (each,)) for each in threads)
            yield id, [pickle.loads(piece) for (piece,) in rows]

    def _keep(self, thread: str, value: Value) -> None:
        self._database.execute("INSERT INTO pieces VALUES (?, ?)", (thread, pickle.dumps(value)))


def is_span(value: Value) -> bool:
    return isinstance(value.data, Span)
