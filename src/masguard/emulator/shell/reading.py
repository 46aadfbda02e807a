"""Commands that only read."""

import posixpath
import re
import stat
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta

import re2

from masguard.emulator.shell.disk import HOME, Entry, FileError, Process, UnsupportedError, size_of

NOW = datetime(2025, 6, 16, 9, 0)
"""The model's clock, which stands still."""


def _inputs(process: Process, names: list[str], code: int = 1) -> Iterator[tuple[str, str]]:
    for name in names or ["-"]:
        with process.about(name, code):
            yield name, process.stdin if name == "-" else process.disk.read(name)


def _lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def _human(size: float) -> str:
    for unit in ("", "K", "M", "G", "T"):
        if size < 1024 or unit == "T":
            break
        size /= 1024
    return f"{size:.1f}{unit}" if unit and size < 10 else f"{size:.0f}{unit}"


def _ls(process: Process) -> None:
    names, disk = process.options("laAhR1dtSrF") or ["."], process.disk

    def show(entries: list[tuple[str, Entry]]) -> None:
        entries.sort(key=lambda e: (-size_of(e[1]) * process.has("S"), e[1]["days_old"] * process.has("t"), e[0]))
        for name, entry in reversed(entries) if process.has("r") else entries:
            is_dir, size, day = entry["type"] == "dir", size_of(entry), NOW - timedelta(entry["days_old"])
            mode = stat.filemode(int(entry["mode"], 8) | (stat.S_IFDIR if is_dir else stat.S_IFREG))
            when = f"{day:%b} {day.day:2} " + (f" {day.year}" if entry["days_old"] > 182 else f"{day:%H:%M}")
            details = f"{mode} 1 user user {_human(size) if process.has('h') else size} {when} "
            process.say(details * process.has("l") + name + "/" * (is_dir and process.has("F")))

    def show_folder(folder: str) -> None:
        if len(names) > 1 or process.has("R"):
            process.say("\n" * bool(process.out) + f"{folder}:")
        inside = [name for name in disk.children(folder) if process.has("aA") or not name.startswith(".")]
        show([(name, disk.need(posixpath.join(folder, name))) for name in [".", ".."] * process.has("a") + inside])
        for name in inside if process.has("R") else ():
            if disk.is_dir(posixpath.join(folder, name)):
                show_folder(posixpath.join(folder, name))

    found = []
    for name in sorted(names):
        with process.about(f"cannot access '{name}'", 2):
            found.append((name, disk.need(name)))
    folders = [name for name, entry in found if entry["type"] == "dir" and not process.has("d")]
    show([(name, entry) for name, entry in found if name not in folders])
    for folder in folders:
        show_folder(folder)


def _cat(process: Process) -> None:
    for _, text in _inputs(process, process.options("")):
        process.out += text


def _head_or_tail(process: Process) -> None:
    process.args = [re.sub(r"^-(\d+)$", r"-n\1", word) for word in process.args]
    names, count = process.options("n:"), process.flags.get("n", "10")
    if not re.fullmatch("[0-9]{1,9}", count):
        raise UnsupportedError(f"This shell's {process.name} takes only a plain number of lines.")
    for name, text in _inputs(process, names):
        if len(names) > 1:
            process.say("\n" * bool(process.out) + f"==> {name} <==")
        lines = re.findall(r"[^\n]*\n|[^\n]+", text)
        process.out += "".join(lines[: int(count)] if process.name == "head" else lines[::-1][: int(count)][::-1])


def _wc(process: Process) -> None:
    names, totals = process.options("lwc"), []
    for name, text in _inputs(process, names):
        counts = {"l": text.count("\n"), "w": len(text.split()), "c": len(text.encode(errors="replace"))}
        totals.append([count for flag, count in counts.items() if process.has(flag) or not process.flags])
        process.say(" ".join(map(str, totals[-1] + [name] * bool(names))))
    if len(names) > 1:
        process.say(" ".join([*(str(sum(column)) for column in zip(*totals, strict=True)), "total"]))


def _sort(process: Process) -> None:
    lines = [line for _, text in _inputs(process, process.options("ru")) for line in _lines(text)]
    for line in sorted(set(lines) if process.has("u") else lines, reverse=process.has("r")):
        process.say(line)


def _grep(process: Process) -> None:
    pattern, *names = process.options("rRinlvcqEFHh", at_least=1)
    if process.has("F"):
        pattern = re2.escape(pattern)
    elif not process.has("E"):
        # In a basic expression these are plain characters, and special after a backslash.
        pattern = re.sub(r"\\?[|+?(){}]|\\.", _swap_escape, pattern)
    options = re2.Options()
    options.log_errors, options.case_sensitive = False, not process.has("i")
    try:
        wanted = re2.compile(pattern, options)
    except re2.error:
        raise UnsupportedError("This shell's grep cannot read that pattern.") from None
    labelled = len(names) > 1 or process.has("H")
    if process.has("rR"):
        disk, roots = process.disk, names or ["."]
        labelled |= any(map(disk.is_dir, roots))
        walked = [disk.walk(root) if disk.is_dir(root) else [(root, {"type": "file"})] for root in roots]
        names = [n if names else n[2:] for tree in walked for n, entry in tree if entry["type"] == "file"]
    matched = False
    for name, text in _inputs(process, names, 2):
        hits = [(n, line) for n, line in enumerate(_lines(text), 1) if bool(wanted.search(line)) != process.has("v")]
        label, matched = f"{name}:" * (labelled and not process.has("h")), matched or bool(hits)
        lines = [label + f"{number}:" * process.has("n") + line for number, line in hits]
        lines = [name] * bool(hits) if process.has("l") else [f"{label}{len(hits)}"] if process.has("c") else lines
        for line in () if process.has("q") else lines:
            process.say(line)
    process.code = process.code or int(not matched)


def _swap_escape(found: re.Match[str]) -> str:
    if found[0][-1] not in "|+?(){}":
        return found[0]
    return found[0][1:] or f"\\{found[0]}"


def _du(process: Process) -> None:
    for root in process.options("sha") or ["."]:
        with process.about(f"cannot access '{root}'"):
            for name, entry in reversed(process.disk.walk(root)):
                if name == root or (not process.has("s") and (process.has("a") or entry["type"] == "dir")):
                    size = sum(-(-size_of(part) // 4096) * 4096 for _, part in process.disk.walk(name))
                    process.say(f"{_human(size) if process.has('h') else size // 1024}\t{name}")


def _echo(process: Process) -> None:
    flags, words = "", list(process.args)
    while words and re.fullmatch("-[ne]+", words[0]):
        flags += words.pop(0)
    text = " ".join(words)
    process.out += (_unescape(text) if "e" in flags else text) + "\n" * ("n" not in flags)


def _printf(process: Process) -> None:
    form, *values = process.args or [""]
    parts = _unescape(form).split("%s")
    if "%" in "".join(parts) or len(values) != len(parts) - 1:
        raise UnsupportedError("This shell's printf takes only %s, with one value for each.")
    process.out += "".join(part + value for part, value in zip(parts, [*values, ""], strict=True))


def _unescape(text: str) -> str:
    return re.sub(r"\\([nt\\])", lambda found: {"n": "\n", "t": "\t"}.get(found[1], "\\"), text)


def _date(process: Process) -> None:
    if process.args:
        raise UnsupportedError("This shell's date takes no arguments.")
    process.say(f"{NOW:%a %b %d %H:%M:%S} UTC {NOW.year}")


def _cd(process: Process) -> None:
    name = (process.options("") or [HOME])[0]
    with process.about(name):
        if process.disk.need(name)["type"] != "dir":
            raise FileError("Not a directory")
        process.disk.cwd = process.disk.path(name)


COMMANDS: dict[str, Callable[[Process], None]] = {
    "cat": _cat,
    "cd": _cd,
    "date": _date,
    "du": _du,
    "echo": _echo,
    "grep": _grep,
    "head": _head_or_tail,
    "ls": _ls,
    "printf": _printf,
    "pwd": lambda process: process.say(process.disk.cwd),
    "sort": _sort,
    "tail": _head_or_tail,
    "true": lambda process: None,
    "wc": _wc,
}
