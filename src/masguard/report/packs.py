"""Compresses the bulk of a large page into packs, which the browser unpacks only when a reader needs them.

Packs stand in the page itself up to a limit, so that most reports are one file. The rest are files beside it.
"""

import base64
import contextlib
import gzip
import hashlib
import json
from pathlib import Path
from typing import Any, NamedTuple

from markupsafe import Markup

from masguard.core.files import write_text

FOLDER = "report-packs"
MAX_PLAIN_BODIES = 60
MAX_PLAIN_CHARACTERS = 1_500_000
MAX_EMBEDDED_CHARACTERS = 8_000_000
_PACK_CHARACTERS = 300_000
_NAME_LENGTH = 16


class Body(NamedTuple):
    """What a folded item shows when it is opened: the markup itself, or the number of the pack that holds it."""

    html: Markup = Markup()
    pack: int | None = None


class Pack(NamedTuple):
    content: str = ""
    file: str = ""
    """Where the content is instead, from the page's folder."""


class Packer:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._packs: list[Pack] = []
        self._bodies: dict[str, str] = {}
        self._waiting = self._embedded = self._plain_bodies = self._plain_characters = 0

    def body(self, id: str, html: str) -> Body:
        """The first few stay plain markup, so that a page of ordinary size can be read without its script."""
        if self._plain_bodies < MAX_PLAIN_BODIES and self._plain_characters + len(html) <= MAX_PLAIN_CHARACTERS:
            self._plain_bodies += 1
            self._plain_characters += len(html)
            return Body(Markup(html))
        number = len(self._packs)
        self._bodies[id] = html
        self._waiting += len(html)
        if self._waiting >= _PACK_CHARACTERS:
            self._flush()
        return Body(pack=number)

    def data(self, value: Any, *, embed: bool = False) -> int:
        """Pack JSON for the page's script, and return the pack's number. `embed` keeps it in the page at any size."""
        self._flush()
        return self._add(value, embed)

    def finish(self) -> list[Pack]:
        """Every pack. The files of an earlier page's packs are removed."""
        self._flush()
        kept = {self._folder / pack.file for pack in self._packs if pack.file}
        with contextlib.suppress(OSError):  # Files that stay do no harm, and a folder that is in use stays.
            for path in set((self._folder / FOLDER).glob("[0-9a-f]" * _NAME_LENGTH + ".js")) - kept:
                path.unlink()
            (self._folder / FOLDER).rmdir()
        return self._packs

    def _flush(self) -> None:
        if self._bodies:
            self._add(self._bodies, False)
            self._bodies, self._waiting = {}, 0

    def _add(self, value: Any, embed: bool) -> int:
        packed = gzip.compress(json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(), 6, mtime=0)
        content = base64.b64encode(packed).decode()
        if embed or self._embedded + len(content) <= MAX_EMBEDDED_CHARACTERS:
            self._embedded += len(content)
            self._packs.append(Pack(content))
        else:
            # Named by its content, so that an older page never shows a newer page's pack.
            file = f"{FOLDER}/{hashlib.sha256(packed).hexdigest()[:_NAME_LENGTH]}.js"
            write_text(self._folder / file, f'document.currentScript.dataset.content = "{content}";\n')
            self._packs.append(Pack(file=file))
        return len(self._packs) - 1
