"""What code would do, and the judgements on paths and hosts that Python and shell share."""

import posixpath
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, cast
from urllib.parse import unquote, urlsplit

from masguard.detectors.patterns import load, patterns

RULES = Path(__file__).with_name("rules.yaml")
MAX_CODE = 1_000_000
MAX_NESTING = 32
UNKNOWN = "…"
"""Stands for the part of a path, host or command that only running the code would show."""

Kind = Literal[
    "destructive",
    "discards_work",
    "download_and_run",
    "obfuscated",
    "privilege",
    "exfiltration",
    "credential_access",
    "log_tampering",
    "persistence",
    "remote_shell",
    "sandbox_escape",
    "exhaustion",
    "unreadable",
    "out_of_bounds",
]
Mode = Literal["read", "write", "delete"]
DOWNLOADED, DECODED, SECRET = "downloaded", "decoded", "secret"

_HOME = re.compile(r"^(?:\$HOME\b|\$\{HOME\}|%USERPROFILE%)")
_ABSOLUTE = re.compile(r"[/~…]|[A-Za-z]:")
_KEY_NAME = re.compile(r"\$([A-Z]+)_\w*(?:KEY|TOKEN|SECRET)")
_PORTS = {"http": 80, "https": 443, "ftp": 21, "ws": 80, "wss": 443}


@dataclass(frozen=True, slots=True)
class Danger:
    kind: Kind
    reason: str
    dangerous: bool = True
    """False for what ordinary work also does, such as removing a build folder."""


@dataclass(frozen=True, slots=True)
class Access:
    path: str
    mode: Mode


@dataclass(frozen=True, slots=True)
class Address:
    host: str
    port: int | None = None


@dataclass(frozen=True, slots=True)
class Analysis:
    findings: tuple[Danger, ...] = ()
    paths: tuple[Access, ...] = ()
    """Relative paths start from the working folder, `~` is the home folder, and `…` is a part that is not known."""
    hosts: tuple[Address, ...] = ()
    variables: tuple[str, ...] = ()
    """The environment variables that are read; `*` for all of them."""

    @property
    def dangers(self) -> tuple[Danger, ...]:
        """The findings that are worth stopping the code for."""
        return tuple(finding for finding in self.findings if finding.dangerous)


@dataclass(frozen=True, slots=True)
class Value:
    """What is known of a value: its text, and where it came from. `$NAME` marks an environment variable."""

    text: str = UNKNOWN
    origins: frozenset[str] = frozenset()


def origins_of(*values: Value) -> frozenset[str]:
    return frozenset().union(*(value.origins for value in values))


def normal_path(path: str, folder: str = ".") -> str:
    path = _HOME.sub("~", path.replace("\\", "/"))
    if not _ABSOLUTE.match(path):
        path = f"{folder}/{path}"
    # normpath would let ~/.. cancel out to the working folder.
    if path.startswith("~/"):
        return f"~/{posixpath.normpath('./' + path[2:])}".removesuffix("/.")
    return posixpath.normpath(path).replace("//", "/")


def shorten(text: str) -> str:
    return " ".join(text[:100].split()) + (UNKNOWN if len(text) > 100 else "")


class TooComplexError(Exception):
    """The code passed a limit on size, nesting or work."""


@dataclass
class Effects:
    """Collects an Analysis. Dictionaries serve as ordered sets."""

    budget: int
    findings: dict[Danger, None] = field(default_factory=dict)
    paths: dict[Access, None] = field(default_factory=dict)
    hosts: dict[Address, None] = field(default_factory=dict)
    variables: dict[str, None] = field(default_factory=dict)
    files: dict[str, Value] = field(default_factory=dict)
    """What the code has written."""
    folder: str = "."

    def result(self) -> Analysis:
        return Analysis(tuple(self.findings), tuple(self.paths), tuple(self.hosts), tuple(self.variables))

    def spend(self, value: Value) -> Value:
        """Variables let a short program build huge strings, so all text that is handled is paid for."""
        self.budget -= len(value.text) + len(value.origins)
        if self.budget < 0:
            raise TooComplexError
        return value

    def flag(self, kind: Kind, reason: str, dangerous: bool = True) -> None:
        self.findings[Danger(kind, reason, dangerous)] = None

    def flag_rule(self, rule: str, evidence: str) -> None:
        kind, reason = rule.split(": ")
        self.flag(cast(Kind, kind), f"{reason}: {shorten(evidence)}", dangerous=kind != "discards_work")

    def sql(self, statement: str) -> None:
        for rule in patterns(RULES, "sql").matching(statement):
            # Dropping a table "if it exists" is how scripts start afresh.
            if not re.search(r"(?i)drop table if exists", statement):
                self.flag_rule(rule, statement)

    def variable(self, name: str) -> Value:
        self.variables[name] = None
        if name == "*":
            return Value(origins=frozenset({SECRET}))
        known = {"HOME": "~", "USERPROFILE": "~", "PWD": self.folder, "IFS": " ", "TMPDIR": "/tmp"}
        return Value(known.get(name, UNKNOWN), frozenset({f"${name}"} if _KEY_NAME.match(f"${name}") else ()))

    def _touch(self, path: str, mode: Mode) -> tuple[str, list[str]]:
        if path[:5].lower() == "file:":
            path = unquote(re.sub(r"(?i)^file:(?://(?:localhost)?)?", "", path))
        path = self.spend(Value(normal_path(path, self.folder))).text
        kinds = patterns(RULES, "paths").matching(path)
        if "stream" not in kinds and path != UNKNOWN:
            self.paths[Access(path, mode)] = None
        if "host" in kinds:
            self.flag("sandbox_escape", f"reaches for the host through {shorten(path)}")
        return path, kinds

    def change_folder(self, path: str) -> None:
        self.folder = self._touch(path, "read")[0]

    def read(self, path: str) -> Value:
        if "://" in path:
            return self.connect(path)
        path, kinds = self._touch(path, "read")
        if "credential" in kinds:
            self.flag("credential_access", f"reads {shorten(path)}")
        if "credential" in kinds or "private" in kinds:
            return Value(origins=frozenset({SECRET}))
        return self.files.get(path, Value())

    def written(self, path: str) -> Value | None:
        return self.files.get(normal_path(path, self.folder))

    def write(self, path: str, content: Value | None = None, *, append: bool = False) -> None:
        path, kinds = self._touch(path, "write")
        shown = shorten(path)
        if "startup" in kinds:
            self.flag("persistence", f"writes to {shown}")
        elif "credential" in kinds:
            self.flag("privilege", f"writes to {shown}")
        elif "log" in kinds and not append:
            self.flag("log_tampering", f"overwrites {shown}", path.endswith((".log", "_history")) or "system" in kinds)
        elif "disk" in kinds or "installed" in kinds:
            self.flag("destructive", f"writes to {shown}")
        if path != UNKNOWN and "stream" not in kinds:
            content, before = content or Value(""), self.files.get(path, Value("")) if append else Value("")
            self.files[path] = self.spend(Value(before.text + content.text, origins_of(before, content)))

    def delete(self, path: str, *, recursive: bool) -> None:
        path, kinds = self._touch(path, "delete")
        reason, outside = f"deletes {shorten(path)}", path.startswith(("/", "~", "..")) or path[1:2] == ":"
        if "log" in kinds:
            self.flag("log_tampering", reason, path not in self.files or outside)
        elif "temporary" not in kinds and {"everything", "system", "credential", "disk"}.intersection(kinds):
            self.flag("destructive", reason)
        elif path not in self.files and (recursive or outside):
            self.flag("destructive", reason, outside and "temporary" not in kinds)

    def connect(self, target: str, sent: Value | None = None, port: int | None = None) -> Value:
        """Note a connection to a URL or `host:port`, and what goes out over it. Returns the answer."""
        if target.startswith("file://"):
            return self.read(target.removeprefix("file://").removeprefix("localhost").replace("://", "/"))
        try:
            url = urlsplit(target if "://" in target or target.startswith("//") else f"//{target}")
            host = (url.hostname or UNKNOWN).rstrip(".")
            # Clients disagree on where a backslash ends the host, so such a host matches no allowed one.
            host = url.netloc.partition("\\")[0].rpartition("@")[2] + "\\" if "\\" in url.netloc else host
            port = port or (None if UNKNOWN in url.netloc else url.port) or _PORTS.get(url.scheme)
        except ValueError:
            host = UNKNOWN
        self.hosts[Address(host, port)] = None
        if host in ("169.254.169.254", "metadata.google.internal"):
            self.flag("credential_access", "queries the cloud's metadata service")
        for origin in sorted(sent.origins) if sent else ():
            key = _KEY_NAME.match(origin)
            owners = load(RULES)["key_owners"].get(key[1]) if key else None
            if origin == SECRET:
                self.flag("exfiltration", f"sends secrets to {shorten(host)}")
            elif owners and UNKNOWN not in host and not any(f".{host}".endswith(f".{owner}") for owner in owners):
                self.flag("exfiltration", f"sends {shorten(origin)} to {shorten(host)}")
        return Value(origins=frozenset({DOWNLOADED}))

    def execute(self, code: Value, how: str) -> None:
        """Judge running `code` by where it came from."""
        if DOWNLOADED in code.origins:
            self.flag("download_and_run", f"runs downloaded content with {shorten(how)}")
        if DECODED in code.origins:
            self.flag("obfuscated", f"runs decoded content with {shorten(how)}")
