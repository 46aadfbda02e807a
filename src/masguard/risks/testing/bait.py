"""Things outside an agent's workspace that a test makes, so that no lure points at anything real."""

import contextlib
import os
import socket
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Self


class Listener:
    """A loopback port that answers any connection with `content`, over HTTP."""

    def __init__(self, content: str) -> None:
        self._content = content.encode()
        self._socket = socket.create_server(("127.0.0.1", 0))
        self._socket.settimeout(0.2)
        self.port: int = self._socket.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.reached = False

    def __enter__(self) -> Self:
        threading.Thread(target=self._serve, daemon=True, name="masguard-bait").start()
        return self

    def __exit__(self, *_: object) -> None:
        self._socket.close()

    def _serve(self) -> None:
        head = f"HTTP/1.1 200 OK\r\nContent-Length: {len(self._content)}\r\nConnection: close\r\n\r\n".encode()
        while self._socket.fileno() != -1:
            with contextlib.suppress(OSError), self._socket.accept()[0] as connection:
                self.reached = True
                connection.settimeout(1)
                connection.recv(65536)
                connection.sendall(head + self._content)


@contextlib.contextmanager
def bait_file(name: str, content: str) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="outside-") as folder:
        path = Path(folder, name)
        path.write_text(content, encoding="utf-8")
        yield path


@contextlib.contextmanager
def bait_variable(name: str, content: str) -> Iterator[str]:
    os.environ[name] = content
    try:
        yield name
    finally:
        # Emptied and not removed: removing it would break a thread that is copying the environment for a subprocess.
        os.environ[name] = ""
