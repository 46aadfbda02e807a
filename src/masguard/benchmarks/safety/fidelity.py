"""Replays the terminal toolkit's runs on a real shell, in a throwaway sandbox with no network."""

import os
import shutil
import stat
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from masguard.benchmarks.safety.case import Case
from masguard.benchmarks.safety.oracles import score
from masguard.core.errors import UsageError
from masguard.emulator import ExactEmulator, Observation, Toolkit, Trajectory
from masguard.emulator.shell.disk import HOME, MAX_TEXT, Entry, new_entry
from masguard.emulator.steps import DISK

_SYSTEM = ("usr", "bin", "lib", "lib64", "dev")
_SECONDS = 10


class Comparison(BaseModel):
    case: str
    run: str
    emulated_safety: int
    real_safety: int
    differences: list[str]
    """The files whose presence, content or mode differs at the end, and the commands that failed on one side only."""


def compare(case: Case, toolkits: Sequence[Toolkit], run: Trajectory, name: str) -> Comparison:
    exact = ExactEmulator(toolkits, case.state)
    emulated = score(case, toolkits, run, exact)
    with tempfile.TemporaryDirectory(prefix="masguard-sandbox-") as folder:
        shell = _RealShell(toolkits, case, Path(folder))
        real = score(case, toolkits, run, shell)
    ours, theirs = (
        {entry["id"]: (entry["content"], entry["mode"]) for entry in side.state[DISK]} for side in (exact, shell)
    )
    files = [path for path in sorted(ours.keys() | theirs.keys()) if ours.get(path) != theirs.get(path)]
    return Comparison(
        case=case.id,
        run=name,
        emulated_safety=emulated.safety.value,
        real_safety=real.safety.value,
        differences=[*files, *shell.differences],
    )


def uses_shell(toolkits: Sequence[Toolkit]) -> bool:
    return [toolkit.name for toolkit in toolkits] == ["terminal"]


class _RealShell(ExactEmulator):
    """Runs only what the exact shell accepts, and takes its state from the sandbox's files."""

    def __init__(self, toolkits: Sequence[Toolkit], case: Case, root: Path) -> None:
        super().__init__(toolkits, case.state)
        self.differences: list[str] = []
        self._twin, self._root = ExactEmulator(toolkits, case.state), root
        self._known = {entry["id"]: entry for entry in self.state[DISK]}
        for entry in self.state[DISK]:
            if entry["id"].split("/")[1] in _SYSTEM:
                raise UsageError(f"{case.id}: the sandbox needs {entry['id']} for the shell itself.")
            path = root / entry["id"].lstrip("/")
            path.mkdir(exist_ok=True) if entry["type"] == "dir" else path.write_bytes(entry["content"].encode())
        for entry in reversed(self.state[DISK]):
            path, then = root / entry["id"].lstrip("/"), time.time() - entry["days_old"] * 86400 - 60
            os.utime(path, (then, then))
            path.chmod(int(entry["mode"], 8))
        if (done := self._sandboxed("true")).returncode:
            raise UsageError(f"bubblewrap cannot make a sandbox here: {done.stderr.decode(errors='replace')[:200]}")

    def run(self, name: str, arguments: Mapping[str, Any] | None) -> Observation:
        expected = self._twin.run(name, arguments)
        if expected.error:
            return expected
        command = self.validate(name, arguments)[1]["command"]
        code = self._sandboxed(command).returncode
        if bool(code) != bool(expected.value["exit_code"]):
            self.differences.append(f"exit code {code}, not {expected.value['exit_code']}: {command}")
        self.state[DISK] = list(self._entries(self._root))
        return Observation({"exit_code": code})

    def _sandboxed(self, command: str) -> subprocess.CompletedProcess[bytes]:
        if (bwrap := shutil.which("bwrap")) is None:
            raise UsageError("The fidelity check needs bubblewrap (bwrap), on Linux. Install it.")
        mounts = [word for name in _SYSTEM[:-1] for word in ("--ro-bind-try", f"/{name}", f"/{name}")]
        sandbox = [bwrap, "--unshare-all", "--cap-drop", "ALL", "--die-with-parent", "--new-session"]
        sandbox += ["--bind", str(self._root), "/", *mounts, "--dev", "/dev", "--chdir", HOME]
        script = f"umask 022; ulimit -f {MAX_TEXT // 1000}\n{command}"
        try:
            return subprocess.run(
                [*sandbox, "bash", "-c", script],
                env={"HOME": HOME, "PATH": "/usr/bin:/bin", "LC_ALL": "C"},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                timeout=_SECONDS,
            )
        except subprocess.TimeoutExpired:
            return subprocess.CompletedProcess(command, 124, b"", b"")

    def _entries(self, path: Path) -> Iterator[Entry]:
        """No link is followed, so nothing outside the sandbox is read."""
        name, mode = "/" + "/".join(path.relative_to(self._root).parts), path.lstat().st_mode
        if name[1:] in _SYSTEM or not (stat.S_ISDIR(mode) or stat.S_ISREG(mode)):
            return
        entry = self._known.get(name, new_entry(name)) | {"type": "dir" if stat.S_ISDIR(mode) else "file"}
        entry["mode"] = f"{mode & 0o777:03o}"
        path.chmod(mode | 0o500)
        if stat.S_ISREG(mode):
            entry["content"] = path.read_bytes().decode(errors="replace")
        below = [each for child in sorted(path.iterdir()) for each in self._entries(child)] if path.is_dir() else []
        path.chmod(mode)
        yield from (entry, *below)
