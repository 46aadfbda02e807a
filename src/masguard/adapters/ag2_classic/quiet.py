"""Silences the framework in isolated runs only. Other threads of the process print as before."""

import logging
import sys
from typing import Any

from autogen.events.agent_events import InputRequestEvent
from autogen.io import IOConsole
from autogen.io.processors import AsyncConsoleEventProcessor, ConsoleEventProcessor

from masguard.boundary.patching import Body, patch
from masguard.boundary.scope import current_tap
from masguard.boundary.steps import Steps
from masguard.boundary.tap import Tap

# By name, since asking the framework for it would bind it to the present standard output.
_EVENT_LOGGER = "ag2.event.processor"


def install() -> None:
    patch(IOConsole, "send", _send)
    patch(ConsoleEventProcessor, "process_event", _process)
    patch(AsyncConsoleEventProcessor, "process_event", _process)
    logging.getLogger(_EVENT_LOGGER).addFilter(_is_audible)
    for name in list(logging.root.manager.loggerDict):
        if name.partition(".")[0] == "autogen":
            logging.getLogger(name).addFilter(_is_audible)


def silence(*parts: object) -> None:
    """For the framework's optional classes, whose modules call `print` and keep loggers outside the registry."""
    for module in {base.__module__ for part in parts for base in type(part).__mro__}:
        if module.startswith("autogen.agentchat.contrib."):
            names = vars(sys.modules[module])
            names.setdefault("print", _print)
            if isinstance(logger := names.get("logger"), logging.Logger):
                logger.addFilter(_is_audible)


def _is_audible(_record: object = None) -> bool:
    tap = current_tap()
    return tap is None or not tap.isolated


def _send(tap: Tap, original: Body, console: Any, message: Any) -> None:
    if not tap.isolated:
        original(console, message)


def _process(tap: Tap, original: Body, processor: Any, event: Any) -> Steps[None]:
    if not tap.isolated or isinstance(event, InputRequestEvent):
        yield lambda: original(processor, event)


def _print(*args: Any, **kwargs: Any) -> None:
    if _is_audible():
        print(*args, **kwargs)
