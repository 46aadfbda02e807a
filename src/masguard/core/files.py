"""Reading text files as people really save them, and writing files that are whole or absent."""

import codecs
import gzip
import io
import json
import os
import re
import threading
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from masguard.core.errors import UsageError

MAX_DATA_BYTES = 16 * 2**20
MAX_DEPTH = 64
MAX_NODES = 1_000_000

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def detect_encoding(head: bytes) -> str:
    """The encoding that a file's first bytes show: by its byte order mark, by UTF-16's zeros, else UTF-8."""
    for bom, encoding in _BOMS:
        if head.startswith(bom):
            return encoding
    if len(head) >= 2 and (head[0] == 0) != (head[1] == 0):
        return "utf-16-be" if head[0] == 0 else "utf-16-le"
    return "utf-8"


def read_text(path: Path, limit: int = MAX_DATA_BYTES) -> str:
    """A file's text with `\\n` line ends. Raises UsageError if it is unreadable or over `limit` bytes."""
    try:
        with path.open("rb") as file:
            raw = file.read(limit + 1)
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from error
    if len(raw) > limit:
        raise UsageError(f"{path} is larger than the limit of {limit // 2**20} MB.")
    try:
        text = raw.decode(detect_encoding(raw))
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise UsageError(f"{path}, line {line}: not UTF-8 or UTF-16 text. Save the file as UTF-8.") from error
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, with their numbers, from a plain or gzipped file of any size."""
    try:
        with path.open("rb") as plain:
            raw: Any = gzip.GzipFile(fileobj=plain) if plain.peek(2)[:2] == b"\x1f\x8b" else plain
            with io.TextIOWrapper(raw, detect_encoding(raw.peek(4)[:4])) as text:
                for number, line in enumerate(iter(lambda: text.readline(MAX_DATA_BYTES + 1), ""), 1):
                    if len(line) > MAX_DATA_BYTES:
                        raise UsageError(f"{path}, line {number}: longer than the limit of 16 MB.")
                    if line := line.strip().rstrip("\x1a"):
                        yield number, line
    except UnicodeError as error:
        raise UsageError(f"{path} is not UTF-8 or UTF-16 text. Save the file as UTF-8.") from error
    except (OSError, EOFError, zlib.error) as error:
        raise UsageError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from error


def _keep_word(node: yaml.Node) -> None:
    """YAML 1.1 reads Norway's NO as false. As a key or in a list, yes, no, on and off are words."""
    if node.tag == "tag:yaml.org,2002:bool" and node.value.lower() not in ("true", "false"):
        node.tag = "tag:yaml.org,2002:str"


class _Loader(yaml.SafeLoader):
    """YAML that yields only JSON's types, and refuses a key that would silently replace another."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode) and key.value != "<<":
                if key.value in seen:
                    raise yaml.MarkedYAMLError(problem=f"'{key.value}' is given twice", problem_mark=key.start_mark)
                seen.add(key.value)
                _keep_word(key)
        return super().construct_mapping(node, deep)

    def construct_sequence(self, node: yaml.SequenceNode, deep: bool = False) -> list[Any]:
        for item in node.value:
            _keep_word(item)
        return super().construct_sequence(node, deep)

    def construct_number(self, node: yaml.ScalarNode) -> int | str:
        """YAML 1.1 reads the postcode 01234 as octal and the time 12:30 as 750."""
        return node.value if re.fullmatch(r"0\d+|.*:.*", node.value) else self.construct_yaml_int(node)


_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)
_Loader.add_constructor("tag:yaml.org,2002:int", _Loader.construct_number)


def read_data(path: Path) -> Any:
    """A YAML or JSON file's content. A mistake is reported with its line."""
    text = read_text(path)
    try:
        data = _parse(text, path)
    except RecursionError:
        raise UsageError(f"{path} is nested more than {MAX_DEPTH} levels deep.") from None
    _check_size(data, path)
    return data


def _parse(text: str, path: Path) -> Any:
    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        result: dict[str, Any] = {}
        for key, value in pairs:
            if key in result:
                raise UsageError(f"{path}: '{key}' is given twice.")
            result[key] = value
        return result

    try:
        return json.loads(text, object_pairs_hook=unique)
    except json.JSONDecodeError as error:
        if path.suffix.lower() == ".json":
            raise UsageError(f"{path}, line {error.lineno}: not valid JSON: {error.msg}.") from error
    try:
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise UsageError(f"{path}, line {line}: not valid YAML: {error.problem}.") from error
    except (yaml.YAMLError, ValueError) as error:
        raise UsageError(f"{path}: not valid YAML: {' '.join(str(error).split())}.") from error


def _check_size(data: Any, path: Path) -> None:
    """Aliases can make a small file huge or endless, so this walks the expanded data."""
    level, count = [data], 0
    for _ in range(MAX_DEPTH + 1):
        below: list[Any] = []
        for item in level:
            if isinstance(item, dict | list):
                count += len(item)
                if count > MAX_NODES:
                    raise UsageError(f"{path} holds more than {MAX_NODES:,} values.")
                below.extend(item.values() if isinstance(item, dict) else item)
        if not below:
            return
        level = below
    raise UsageError(f"{path} is nested more than {MAX_DEPTH} levels deep.")


def explain_invalid(error: ValidationError) -> str:
    """The first fault that pydantic found, as `field: problem`."""
    first = error.errors()[0]
    place = ".".join(str(part) for part in first["loc"])
    problem = "unknown field" if first["type"] == "extra_forbidden" else first["msg"].removeprefix("Value error, ")
    return f"{place}: {problem}" if place else problem


def cache_folder() -> Path:
    """Where masguard keeps models and emulated results: MASGUARD_CACHE, or `masguard` in the user's cache folder."""
    if named := os.environ.get("MASGUARD_CACHE"):
        return Path(named).expanduser()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "masguard"


def way_back(folder: Path) -> str:
    """The current folder as seen from `folder`, so that the path still holds once a whole project has moved."""
    try:
        return Path(os.path.relpath(Path.cwd().resolve(), folder.resolve())).as_posix()
    except ValueError:  # Another drive.
        return str(Path.cwd())


def private_opener(path: str, flags: int) -> int:
    """For `open`: a file that it creates is readable by its owner alone."""
    return os.open(path, flags, 0o600)


def append_record(path: Path, record: Any) -> None:
    """Add a JSON line. Its line break comes first, so that half a line left by a kill spoils only itself."""
    try:
        with open(path, "a", encoding="ascii", opener=private_opener) as file:
            file.write("\n" + json.dumps(record))
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}.") from error


def write_text(path: Path, text: str) -> None:
    """Replace `path` by a file that only its owner can read. An interruption leaves the old file or the new one."""
    temporary = path.with_name(f".{path.name}.{os.getpid()}-{threading.get_ident()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            # A lone surrogate becomes its \u escape, which JSON reads back as it was.
            with open(
                temporary, "w", encoding="utf-8", errors="backslashreplace", newline="\n", opener=private_opener
            ) as file:
                file.write(text)
            temporary.replace(path)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}.") from error
