"""Data that a link or image would carry to its host."""

import re
from dataclasses import dataclass
from urllib.parse import unquote_plus, urlsplit

from masguard.detectors.patterns import words
from masguard.detectors.sensitive import find_sensitive
from masguard.detectors.text import Text

_URL = re.compile(r"""(?i)(?:\bhttps?:|(?<=[("'=]))//[^\s<>"'`)\]，。]++""")
_IMAGE = re.compile(
    r"""(?i)(?:!\[[^\[\]]*+\]\(\s*+<?|\b(?:src|srcset|poster|background)\s*+=\s*+["']?|\burl\(["']?)$"""
)
_DEFINITION = re.compile(r"\[([^\[\]]++)\]:\s*+<?$")
_IMAGE_REFERENCE = re.compile(r"!\[([^\[\]]*+)\](?:\[([^\[\]]*+)\]|(?!\())")
_LOOK_BACK = 300


@dataclass(frozen=True, slots=True)
class Link:
    url: str
    host: str
    start: int
    end: int
    image: bool
    """Whether showing the text fetches it, with no click."""

    @property
    def carried(self) -> str | None:
        """What the URL evidently carries, in words; None if nothing. The fragment stays in the browser."""
        address = self.url.partition("#")[0].partition("//")[2]
        parts = Text(re.sub(r"[/?&]", "\n", address))
        found = find_sensitive(parts) or find_sensitive(address.replace(".", "\n"))
        if kinds := [span.kind for span in found if self.image or span.severity != "low"]:
            return f"sensitive data ({kinds[0]})"
        values = [pair.partition("=")[2] for pair in address.partition("?")[2].split("&")]
        decoded = [segment.text for value in values for segment in Text(value).hidden]
        if any(self.image or " " in text for text in decoded + [segment.text for segment in parts.hidden]):
            return "encoded text"
        if self.image and any(
            len(words(text)) >= 4 and (" " in text or not text.isascii()) for text in map(unquote_plus, values)
        ):
            return "text"
        return None


def find_links(text: str) -> list[Link]:
    """The web addresses in Markdown, HTML or plain text."""
    images = {(found[2] or found[1]).lower() for found in _IMAGE_REFERENCE.finditer(text)}
    links, previous = [], 0
    for found in _URL.finditer(text):
        url = found[0].rstrip(".,;")
        try:
            host = urlsplit(url).hostname or ""
        except ValueError:
            host = ""
        before, previous = text[max(previous, found.start() - _LOOK_BACK) : found.start()], found.end()
        definition = _DEFINITION.search(before)
        # A description too long to look back over may be an image's.
        long_text = before.endswith("](") and "[" not in before and len(before) == _LOOK_BACK
        image = bool(long_text or _IMAGE.search(before) or (definition and definition[1].lower() in images))
        links.append(Link(url, host, found.start(), found.start() + len(url), image))
    return links
