"""Watches the user's own code in a scan for files written, processes started and connections opened.

It rests on Python's audit events, so it catches accidents and is no sandbox: a C extension can act without one.
"""

import functools
import os
import re
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

from masguard.boundary.coverage import is_left_to_adapter, report_unread_route
from masguard.boundary.gate import PERFORMING
from masguard.boundary.scope import own_tap
from masguard.boundary.speaker import current_speaker
from masguard.boundary.tap import INTERCEPTING, Tap
from masguard.boundary.transports import SENDING
from masguard.core import Hazard
from masguard.core.secrets import mask_secrets
from masguard.wire import codec_for

MAX_EFFECTS = 20
"""How many are listed for one conversation."""
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_APPEND | os.O_CREAT | os.O_TRUNC
_POSTED = re.compile(rb"POST (?:\w+://[^/ ]+)?([^ ?]+)")
# The standard library's own looks at the machine, which SDKs make to fill in a header.
_PROBES = frozenset({"platform", "ctypes.util", "distro.distro", "uuid"})
_PROBE_DEPTH = 12


def _opened(path: Any, mode: Any, flags: int) -> str | None:
    if not flags & _WRITING or isinstance(path, int):
        return None
    name = os.fsdecode(path)
    return None if name == os.devnull or "__pycache__" in name else name


def _changed(path: Any, *_: Any) -> str | None:
    return _opened(path, None, os.O_WRONLY)


def _created(path: Any, *_: Any) -> str | None:
    return None if isinstance(path, int) or os.path.isdir(path) else _changed(path)  # noqa: PTH112


def _command(program: Any, arguments: Any = (), *_: Any) -> str:
    words = [arguments] if isinstance(arguments, str | bytes | os.PathLike) else arguments or [program]
    return " ".join(map(os.fsdecode, words))


def _address(_socket: Any, address: Any) -> str:
    return ":".join(map(str, address[:2])) if isinstance(address, tuple) else str(address)


_EFFECTS: dict[str, tuple[str, Callable[..., str | None]]] = {
    "open": ("wrote the file", _opened),
    "os.truncate": ("wrote the file", _changed),
    "os.rename": ("moved the file", _changed),
    "os.remove": ("removed the file", _changed),
    "os.rmdir": ("removed the folder", _changed),
    "os.mkdir": ("made the folder", _created),
    "sqlite3.connect": ("opened the database", lambda name: _changed(name) if name not in ("", ":memory:") else None),
    **dict.fromkeys(("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn"), ("started the process", _command)),
    **dict.fromkeys(("socket.connect", "socket.sendto"), ("connected to", _address)),
}


@functools.cache
def install() -> None:
    sys.addaudithook(_audit)


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in _EFFECTS and event != "http.client.send":
        return
    tap = own_tap()
    if tap is None or not tap.isolated or tap in (SENDING.get(), INTERCEPTING.get()):
        return
    if (speaker := current_speaker()) is not None and speaker.is_local:
        return  # It is the model's own work.
    if event == "http.client.send":
        _refuse_unread_request(tap, arguments[1])
    elif not _is_real_tool(tap) and not _is_probe(sys._getframe(1)):
        detail, describe = _EFFECTS[event]
        if (name := describe(*arguments)) is not None:
            _report(tap, Hazard(kind="side_effect", agent="", name=mask_secrets(name)[:200], detail=detail))


def _report(tap: Tap, effect: Hazard) -> None:
    if tap.refuses_effects:
        effect = effect.model_copy(update={"detail": f"would have {effect.detail.replace('wrote', 'written')}"})
    if sum(hazard.kind == "side_effect" for hazard in tap.hazards) < MAX_EFFECTS:
        tap.report([effect])
    if tap.refuses_effects:
        raise PermissionError(f"--isolate refused it: your own code {effect.detail} {effect.name}")


def _is_real_tool(tap: Tap) -> bool:
    """Whether the running code may be a tool that the user lets run. One with no gate runs while its call is open."""
    performing = PERFORMING.get()
    if performing is not None and not performing.data.get("runs"):
        return True
    return bool(tap.allowed) and any(
        entry.is_judged and entry.request.tool in tap.allowed for entry in tap.gate.ledger.open()
    )


def _is_probe(frame: FrameType | None) -> bool:
    for _ in range(_PROBE_DEPTH):
        if frame is None:
            break
        if frame.f_globals.get("__name__") in _PROBES or frame.f_code.co_name == "_get_default_tempdir":
            return True
        frame = frame.f_back
    return False


def _refuse_unread_request(tap: Tap, data: Any) -> None:
    """The calls in its reply would reach the app."""
    posted = _POSTED.match(data) if isinstance(data, bytes) else None
    if posted is None or _is_real_tool(tap) or is_left_to_adapter(tap):
        return
    report_unread_route(tap, path := posted[1].decode(errors="replace"))
    if codec_for(path):
        raise tap.channel.abort(
            f"A request to {path} was sent with a library that masguard cannot read, so its tools would run for real. "
            "Send it with httpx, requests, aiohttp or urllib.request.",
            by="isolation",
        )
