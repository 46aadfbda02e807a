"""One run of a program, after which none of its processes is left."""

import asyncio
import contextlib
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from masguard.core.errors import MasguardError

MAX_OUTPUT, MAX_ERRORS = 4 * 2**20, 64 * 2**20
_READ_ERRORS = 16_000
_POLL_SECONDS, _END_SECONDS = 0.02, 10


class ProgramError(MasguardError):
    """The scanned program gave no answer."""


@dataclass(frozen=True)
class Ended:
    code: int
    output: str
    errors: str
    """The end of its standard error."""


async def run_program(
    arguments: Sequence[str], given: str, environment: Mapping[str, str], check: Callable[[], None]
) -> Ended:
    """`given` is its standard input. `check` is called while it runs, and ends it by raising."""
    with contextlib.ExitStack() as stack:
        # Unlike pipes, files never stall the program, nor keep masguard waiting for a child that holds them.
        stdin, stdout, stderr = (stack.enter_context(tempfile.TemporaryFile()) for _ in range(3))
        stdin.write(given.encode(errors="replace"))
        stdin.seek(0)
        theirs, ours = os.pipe()
        lifeline = stack.enter_context(os.fdopen(ours, "wb"))
        try:
            supervisor = subprocess.Popen(
                [sys.executable, "-I", "-S", str(Path(__file__).with_name("supervisor.py")), str(theirs), *arguments],
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                env=environment,
                pass_fds=[theirs],
                start_new_session=True,  # Ctrl-C must not end it before it has ended the program.
            )
        except (OSError, ValueError) as error:
            raise ProgramError(f"the program cannot be started with this task: {error}") from error
        finally:
            os.close(theirs)
        stack.callback(supervisor.wait, _END_SECONDS)
        stack.callback(lifeline.close)
        while True:
            code = supervisor.poll()
            check()
            for name, file, most in (("output", stdout, MAX_OUTPUT), ("error", stderr, MAX_ERRORS)):
                if _size(file) > most:
                    raise ProgramError(f"the program wrote more than {most // 2**20} MiB to its standard {name}")
            if code is not None:
                return Ended(code, _end_of(stdout, MAX_OUTPUT), _end_of(stderr, _READ_ERRORS))
            await asyncio.sleep(_POLL_SECONDS)


def _size(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_size


def _end_of(file: IO[bytes], most: int) -> str:
    file.seek(max(0, _size(file) - most))
    return file.read().decode(errors="replace")
