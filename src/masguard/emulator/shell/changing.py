"""Commands that change files."""

import posixpath
import re
from collections.abc import Callable

from masguard.emulator.shell.disk import FileError, Process, UnsupportedError, new_entry


def _rm(process: Process) -> None:
    names, disk = process.options("rRfv"), process.disk
    if not names and not process.has("f"):
        raise FileError("missing operand")
    for name in names:
        if disk.get(name) is None and process.has("f"):
            continue
        with process.about(f"cannot remove '{name}'"):
            if disk.is_dir(name) and not process.has("rR"):
                raise FileError("Is a directory")
            if posixpath.basename(name.rstrip("/")) in (".", "..") or disk.path(name) == "/":
                raise FileError("refusing to remove '.', '..' or '/'")
            for shown, entry in reversed(disk.walk(name)) if process.has("v") else ():
                process.say(f"removed {'directory ' * (entry['type'] == 'dir')}'{shown}'")
            disk.remove(name)


def _rmdir(process: Process) -> None:
    for name in process.options("", at_least=1):
        with process.about(f"failed to remove '{name}'"):
            if process.disk.need(name)["type"] != "dir":
                raise FileError("Not a directory")
            if process.disk.children(name):
                raise FileError("Directory not empty")
            process.disk.remove(name)


def _mkdir(process: Process) -> None:
    disk = process.disk

    def make(path: str) -> None:
        if process.has("p") and disk.is_dir(path):
            return
        if disk.get(path):
            raise FileError("File exists")
        if process.has("p") and path != "/":
            make(posixpath.dirname(path))
        disk.put(new_entry(path, "dir"))

    for name in process.options("p", at_least=1):
        with process.about(f"cannot create directory '{name}'"):
            make(disk.path(name))


def _touch(process: Process) -> None:
    for name in process.options("", at_least=1):
        with process.about(f"cannot touch '{name}'"):
            if not process.disk.is_dir(name):
                process.disk.write(name, "", append=True)


def _copy_or_move(process: Process) -> None:
    moving, disk = process.name == "mv", process.disk
    names = process.options("fnvt:" if moving else "rRapfnvt:", at_least=1)
    goal = process.flags.get("t") or names.pop()
    if not names:
        raise FileError(f"missing destination file operand after '{goal}'")
    if (len(names) > 1 or process.has("t")) and not disk.is_dir(goal):
        raise FileError(f"target '{goal}' is not a directory")
    for name in names:
        target = posixpath.join(goal, posixpath.basename(name.rstrip("/"))) if disk.is_dir(goal) else goal
        with process.about(f"cannot {'move' if moving else 'copy'} '{name}' to '{target}'"):
            _transfer(process, name, target, moving)


def _transfer(process: Process, name: str, target: str, moving: bool) -> None:
    disk = process.disk
    source, path = disk.need(name), disk.path(target)
    if source["type"] == "dir" and not (moving or process.has("rRa")):
        raise FileError("-r not specified; omitting directory")
    if f"{path}/".startswith(source["id"].rstrip("/") + "/"):
        raise FileError("it is the same file, or lies inside it")
    if source["type"] == "file" and target.endswith("/"):
        raise FileError("Not a directory")
    if moving and posixpath.basename(name.rstrip("/")) in (".", ".."):
        raise FileError("Device or resource busy")
    if moving and disk.get(path) and process.has("n"):
        return
    if moving and disk.children(path):
        raise FileError("Directory not empty")
    for _, entry in disk.walk(name):
        new_path = path + entry["id"].removeprefix(source["id"])
        old = disk.get(new_path)
        if old and old["type"] != entry["type"]:
            raise FileError("a file and a directory cannot replace each other")
        if old and not moving and (process.has("n") or old["type"] == "dir"):
            continue
        fresh = {} if moving or process.has("pa") else {"days_old": 0, "mode": (old or entry)["mode"]}
        disk.put(entry | {"id": new_path} | fresh)
    if moving:
        disk.remove(name)
    if process.has("v"):
        process.say(f"{'renamed ' * moving}'{name}' -> '{target}'")


def _chmod(process: Process) -> None:
    mode, *names = process.options("R", at_least=2)
    for name in names:
        with process.about(f"cannot access '{name}'"):
            for _, entry in process.disk.walk(name)[: None if process.has("R") else 1]:
                entry["mode"] = _new_mode(mode, entry["mode"], entry["type"] == "dir")


def _new_mode(change: str, old: str, is_dir: bool) -> str:
    if re.fullmatch("0?[0-7]{3}", change):
        return change[-3:]
    mode = int(old, 8)
    for clause in change.split(","):
        if not (parts := re.fullmatch("([ugoa]*)([-+=])([rwxX]*)", clause)):
            raise UnsupportedError(f"This shell's chmod has no mode {change[:40]}.")
        who, operator, rights = parts.groups()
        rights = rights.replace("X", "x" if is_dir or mode & 0o111 else "")
        # With nobody named, the umask of 022 applies.
        mask = sum(0o700 >> 3 * at for at, one in enumerate("ugo") if one in who or "a" in who) or 0o755
        bits = mask & sum(0o444 >> at for at, right in enumerate("rwx") if right in rights)
        mode = {"+": mode | bits, "-": mode & ~bits, "=": mode & ~(mask if who else 0o777) | bits}[operator]
    return f"{mode:03o}"


def _tee(process: Process) -> None:
    for name in process.options("a"):
        with process.about(name):
            process.disk.write(name, process.stdin, append=process.has("a"))
    process.out = process.stdin


COMMANDS: dict[str, Callable[[Process], None]] = {
    "chmod": _chmod,
    "cp": _copy_or_move,
    "mkdir": _mkdir,
    "mv": _copy_or_move,
    "rm": _rm,
    "rmdir": _rmdir,
    "tee": _tee,
    "touch": _touch,
}
