"""JSON bodies: parsed within limits, read with their types checked, and edited on a copy."""

import json
from collections.abc import Iterator
from typing import Any

from masguard.wire.base import Json, JsonPath, WireError

MAX_BYTES = 128 * 2**20
MAX_DEPTH = 128
_TOO_DEEP = f"The JSON is nested more than {MAX_DEPTH} levels deep."


def parse_body(raw: bytes) -> Json:
    """The JSON object in a request or a reply.

    Raises:
        WireError: It is no JSON object, gives one key two values, or is beyond MAX_BYTES or MAX_DEPTH.
    """
    return Node(parse_json(raw)).object()


def dump_body(body: Json) -> bytes:
    """A body as ASCII, in which lone surrogates survive and no client can find a line break."""
    return json.dumps(body, separators=(",", ":")).encode()


def parse_json(raw: bytes) -> Any:
    check_size(len(raw))
    try:
        value = json.loads(raw, object_pairs_hook=_without_conflicts)
    except RecursionError:
        raise WireError(_TOO_DEEP) from None
    except ValueError as error:
        raise WireError(f"The body is not valid JSON: {error}") from None
    check_depth(value)
    return value


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise WireError(f"The body is larger than {MAX_BYTES // 2**20} MiB.")


def check_depth(value: Any) -> None:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(MAX_DEPTH):
        children = (child for each in level for child in (each.values() if isinstance(each, dict) else each))
        level = [child for child in children if isinstance(child, dict | list)]
        if not level:
            return
    raise WireError(_TOO_DEEP)


def _without_conflicts(pairs: list[tuple[str, Any]]) -> Json:
    found = dict(pairs)
    if len(found) < len(pairs):
        for key, value in pairs:
            if value is not found[key] and json.dumps(value) != json.dumps(found[key]):
                raise WireError(f"The key {key[:80]!r} has two values in one object.")
    return found


def copied(value: Any) -> Any:
    """A deep copy. Unlike copy.deepcopy's, it separates an object that stands in two places."""
    if isinstance(value, dict):
        return {key: copied(each) for key, each in value.items()}
    return [copied(each) for each in value] if isinstance(value, list) else value


def value_at(body: Any, path: JsonPath) -> Any:
    for step in path:
        body = body[step]
    return body


class Node:
    """A value and its place in a body. A missing value is None, and one of the wrong type raises WireError."""

    __slots__ = ("path", "value")

    def __init__(self, value: Any, path: JsonPath = ()) -> None:
        self.value = value
        self.path = path

    def __getitem__(self, key: str) -> "Node":
        return Node(None if self.value is None else self.object().get(key), (*self.path, key))

    def __bool__(self) -> bool:
        """Whether there is a value, even an empty one."""
        return self.value is not None

    def __iter__(self) -> Iterator["Node"]:
        """The members of a list, which may be missing."""
        members = [] if self.value is None else self.array()
        return (Node(each, (*self.path, index)) for index, each in enumerate(members))

    def object(self) -> Json:
        if not isinstance(self.value, dict):
            raise self.error("must be a JSON object")
        return self.value

    def array(self) -> list[Any]:
        if not isinstance(self.value, list):
            raise self.error("must be a list")
        return self.value

    def text(self, default: str | None = None) -> str:
        value = default if self.value is None else self.value
        if not isinstance(value, str):
            raise self.error("must be text")
        return value

    def integer(self, default: int | None = None) -> int:
        value = default if self.value is None else self.value
        if isinstance(value, float) and value.is_integer():
            return int(value)
        if not isinstance(value, int) or isinstance(value, bool):
            raise self.error("must be a whole number")
        return value

    def flag(self) -> bool:
        if not isinstance(self.value, bool | None):
            raise self.error("must be true or false")
        return bool(self.value)

    def error(self, problem: str) -> WireError:
        place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in self.path).lstrip(".")
        return WireError(f"`{place}` {problem}." if place else f"The body {problem}.")


class Draft:
    """A copy of a body under edit. Lists keep their positions until `finish`, so that paths stay valid."""

    def __init__(self, body: Json) -> None:
        self.body: Json = copied(body)
        self._replacements: dict[JsonPath, tuple[Any, ...]] = {}

    def __getitem__(self, path: JsonPath) -> Any:
        return value_at(self.body, path)

    def __setitem__(self, path: JsonPath, value: Any) -> None:
        self[path[:-1]][path[-1]] = value

    def replace(self, path: JsonPath, *members: Any) -> None:
        """Put any number of members in the place of one member of a list."""
        self._replacements[path] = members

    def remove(self, path: JsonPath) -> None:
        self.replace(path)

    def others(self, path: JsonPath) -> list[Any]:
        """What will stand in the same list as the member at `path`."""
        return [
            member
            for index, each in enumerate(self[path[:-1]])
            if index != path[-1]
            for member in self._replacements.get((*path[:-1], index), (each,))
        ]

    def finish(self) -> Json:
        for path in sorted(self._replacements, reverse=True):
            index = int(path[-1])
            self[path[:-1]][index : index + 1] = self._replacements.pop(path)
        return self.body
