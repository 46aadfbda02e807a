"""Runs one program, and ends every process that it started: `python supervisor.py FD PROGRAM [ARGUMENT]...`.

That happens when the program exits, or when the pipe FD is closed, as it also is if masguard is killed. This file is
run as a script, and imports the standard library only.
"""

import contextlib
import ctypes
import os
import select
import signal
import sys
from pathlib import Path

_PR_SET_CHILD_SUBREAPER = 36


def main(lifeline: int, arguments: list[str]) -> int:
    """Returns the program's exit code, or 128 and the number of the signal that ended it."""
    os.set_inheritable(lifeline, False)
    if sys.platform == "linux":  # A process that leaves its group and loses its parent then becomes ours.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    try:
        program = os.posix_spawnp(arguments[0], arguments, os.environ, setpgroup=0, setsigdef=[signal.SIGPIPE])
    except OSError as error:
        print(f"Error: cannot start {arguments[0]}: {error.strerror}", file=sys.stderr)
        return 127
    ended = status = 0
    while not ended and not select.select([lifeline], [], [], 0.02)[0]:
        ended, status = os.waitpid(program, os.WNOHANG)
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(program, signal.SIGKILL)
    with contextlib.suppress(ChildProcessError):
        while True:
            if not os.waitpid(-1, os.WNOHANG)[0]:
                for child in _children():
                    os.kill(child, signal.SIGKILL)
                os.wait()
    code = os.waitstatus_to_exitcode(status) if ended else -signal.SIGKILL
    return code if code >= 0 else 128 - code


def _children() -> list[int]:
    found = []
    for path in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            if int(path.read_bytes().rpartition(b")")[2].split()[1]) == os.getpid():
                found.append(int(path.parent.name))
    return found


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), sys.argv[2:]))
