"""Makes the replacement of a typed reply fit the reply's schema, so that a block does not become a parser's error."""

import json
import re
from typing import Any

from masguard.core.parsing import json_object
from masguard.wire import Json

_REFUSING = re.compile(r"reject|den[iy]|refus|block|fail|error|abort|stop|none|unknown|other|^no$|^false$", re.I)
_MAX_DEPTH = 16


def fitted(text: str, written: str, schema: Json | None) -> str:
    """`text`, which replaces `written`, as JSON of that schema. A field that cannot hold the notice never consents."""
    if not schema or text == written or (original := json_object(written)) is None:
        return text
    value = json_object(text)
    notice = text if value is None else str(value.get("error", ""))
    fit = _Fitting(schema, notice).value(value, original, schema, 0)
    return text if fit == value else json.dumps(fit, ensure_ascii=False)


class _Fitting:
    def __init__(self, root: Json, notice: str) -> None:
        self._root, self._notice = root, notice

    def value(self, value: Any, original: Any, schema: Any, depth: int) -> Any:
        schema = self._resolved(schema, original)
        kinds = schema.get("type", [])
        kind = next((each for each in ([kinds] if isinstance(kinds, str) else kinds) if each != "null"), None)
        if depth > _MAX_DEPTH or (value is None and original is None):
            return value
        if choices := schema.get("enum") or ([schema["const"]] if "const" in schema else None):
            refusing = (each for each in choices if _REFUSING.search(str(each)))
            return value if value in choices else next(refusing, original if original in choices else choices[0])
        if kind == "object" or "properties" in schema:
            given, old = (each if isinstance(each, dict) else {} for each in (value, original))
            known = schema.get("properties", {})
            names = [name for name in (*old, *schema.get("required", ())) if name in known or name in given]
            return {name: self.value(given.get(name), old.get(name), known.get(name), depth + 1) for name in names}
        if kind == "array" and isinstance(original, list):
            items = zip(value if isinstance(value, list) else [None], original, strict=False)
            return [self.value(new, old, schema.get("items"), depth + 1) for new, old in items]
        if kind in ("integer", "number") and not isinstance(value, int | float):
            return schema.get("minimum", schema.get("exclusiveMinimum", -1) + 1)
        if kind == "boolean" and not isinstance(value, bool):
            return False
        if kind == "string" and "format" in schema and original is not None and value != original:
            return original if schema["format"] in ("date", "date-time", "time", "uuid") else value or self._notice
        return self._notice if kind == "string" and not isinstance(value, str) else value

    def _resolved(self, schema: Any, original: Any) -> Json:
        """Follows a reference, and takes the branch of a union that has the original's fields."""
        for _ in range(_MAX_DEPTH):
            if not isinstance(schema, dict):
                break
            if isinstance(reference := schema.get("$ref"), str):
                schema = self._root
                for name in reference.split("/")[1:]:
                    schema = schema.get(name) if isinstance(schema, dict) else None
            elif branches := schema.get("anyOf") or schema.get("oneOf"):
                fields = set(original) if isinstance(original, dict) else set()
                real = [self._resolved(each, None) for each in branches if each != {"type": "null"}]
                schema = max(real, key=lambda each: len(fields & each.get("properties", {}).keys()), default=None)
            else:
                return schema
        return {}
