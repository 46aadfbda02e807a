"""What every page shares: templates in which each value is text, the style and the script."""

import base64
import hashlib
import json
import re
from pathlib import Path
from types import CodeType

from jinja2 import BytecodeCache, Environment, FileSystemLoader, StrictUndefined
from jinja2.bccache import Bucket
from markupsafe import Markup

from masguard.report.text import one_line, plain
from masguard.report.transcript import excerpt

PAGE = "report.html"
_TEMPLATES = Path(__file__).with_name("page")
_ASSETS = {"style": ("style.css",), "script": ("packs.js", "filter.js", "runs.js", "links.js", "controls.js")}


class _CompiledTemplates(BytecodeCache):
    """Compiling takes longer than rendering a small page, so it is done once in a process."""

    def __init__(self) -> None:
        self._code: dict[tuple[str, str], CodeType | None] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.code = self._code.get((bucket.key, bucket.checksum))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._code[bucket.key, bucket.checksum] = bucket.code


_compiled = _CompiledTemplates()


def page_environment(*folders: Path) -> Environment:
    """Templates in which every value is text, with the pages' style and script, and the hashes that allow those."""
    environment = Environment(
        loader=FileSystemLoader([_TEMPLATES, *folders]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=_compiled,
        finalize=lambda value: value if isinstance(value, Markup) else plain(value),
    )
    environment.filters["line"] = one_line
    environment.filters["anchor"] = anchor
    environment.filters["excerpt"] = lambda text: excerpt(plain(text))
    environment.filters["json"] = lambda value: json.dumps(value, ensure_ascii=False, default=str)
    for name, files in _ASSETS.items():
        text = "".join((_TEMPLATES / file).read_text(encoding="utf-8") for file in files)
        environment.globals.update({name: Markup(text), f"{name}_hash": _digest(text)})
    return environment


def anchor(name: str) -> str:
    """`name` as a part of an element's id, which a link can hold without escapes."""
    return re.sub(r"[^A-Za-z0-9_-]", lambda match: f".{ord(match[0]):x}", name)


def _digest(source: str) -> str:
    return base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
