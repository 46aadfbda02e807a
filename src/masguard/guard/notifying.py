"""Sends alerts elsewhere as they are raised. Nothing that goes wrong there affects the run."""

import atexit
import inspect
import json
import logging
import time
import urllib.request
from collections.abc import Callable
from queue import Full, Queue
from threading import Thread
from typing import Any
from urllib.parse import urlsplit

from masguard.boundary.scope import resuming
from masguard.core.alerts import Alert
from masguard.core.errors import UsageError, describe_error
from masguard.core.secrets import register_secret
from masguard.core.sync import run_sync

_log = logging.getLogger("masguard.alerts")
_WAITING, _SECONDS, _TRIES = 1000, 5, 3


class Notifier:
    """The callback and the webhook are served in order by one thread, so a slow one holds no agent up."""

    def __init__(self, on_alert: Callable[[Alert], Any] | None, webhook: str | None, log: bool) -> None:
        if on_alert is not None and not callable(on_alert):
            raise UsageError("on_alert must be a function that takes an alert.")
        if webhook is not None and urlsplit(webhook).scheme not in ("http", "https"):
            raise UsageError("The webhook must be an http or https address.")
        register_secret(webhook)
        self._on_alert, self._webhook, self._log = on_alert, webhook, log
        self._queue: Queue[tuple[Alert, str]] = Queue(_WAITING)
        if on_alert or webhook:
            with resuming(None):
                Thread(target=self._serve, daemon=True, name="masguard-alerts").start()
            atexit.register(self.flush)

    def send(self, alert: Alert, conversation: str) -> None:
        if self._log:
            level = logging.ERROR if alert.action == "block" else logging.WARNING
            extra = {"alert": alert.to_dict(), "conversation": conversation}
            _log.log(level, "%s (%s) at %r: %r", alert.risk, alert.enforcement, alert.agent, alert.reason, extra=extra)
        if self._on_alert or self._webhook:
            try:
                self._queue.put_nowait((alert, conversation))
            except Full:
                _log.error("%d alerts wait to be sent, so one on %s is only in its trace.", _WAITING, alert.risk)

    def flush(self, seconds: float = _SECONDS) -> None:
        """Wait a while for the alerts that are not yet sent."""
        with self._queue.all_tasks_done:
            self._queue.all_tasks_done.wait_for(lambda: not self._queue.unfinished_tasks, seconds)

    def _serve(self) -> None:
        while True:
            alert, conversation = self._queue.get()
            for name, deliver in (("on_alert", self._call), ("The webhook", self._post)):
                try:
                    deliver(alert, conversation)
                except Exception as error:
                    _log.error("%s failed: %s", name, describe_error(error))
            self._queue.task_done()

    def _call(self, alert: Alert, _: str) -> None:
        if self._on_alert is not None and inspect.isawaitable(result := self._on_alert(alert)):
            run_sync(result)

    def _post(self, alert: Alert, conversation: str) -> None:
        if self._webhook is None:
            return
        body = json.dumps({"conversation": conversation, **alert.to_dict()}).encode()
        request = urllib.request.Request(self._webhook, body, {"Content-Type": "application/json"})
        for attempt in range(1, _TRIES + 1):
            try:
                urllib.request.urlopen(request, timeout=_SECONDS).close()
                return
            except OSError:
                if attempt == _TRIES:
                    raise
                time.sleep(0.2 * attempt)
