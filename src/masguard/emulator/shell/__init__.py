"""A small exact model of a shell and its file system. Nothing here touches a real file or starts a process."""

from masguard.emulator.shell.disk import HOME, UnsupportedError
from masguard.emulator.shell.interpreter import run_shell

__all__ = ["HOME", "UnsupportedError", "run_shell"]
