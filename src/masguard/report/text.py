"""Makes text from agents safe to show. Each format still applies its own escaping (`<`, `&`) afterwards."""

import re
from typing import Any

from masguard.core.secrets import mask_secrets

# Controls, invisible and direction-changing characters, surrogates, what XML forbids, and the tag and variation
# selector blocks, in which whole sentences can hide. U+FE0F stays, since ordinary emoji need it.
_UNSEEN = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u180e\u200b-\u200f\u2028-\u202e\u2060-\u206f\u3164"
    r"\ud800-\udfff\ufdd0-\ufdef\ufe00-\ufe0d\ufeff\uffa0\ufff9-\ufffb\ufffe\uffff\U000e0000-\U000e0fff]"
)


def plain(text: object) -> str:
    """`text` with known keys masked, and each character that would act or hide written as its escape, like `\\x1b`.

    Line breaks and tabs stay. Give the result to rich as a `Text`, which interprets no markup.
    """
    return _UNSEEN.sub(_escape, mask_secrets(str(text)).replace("\r\n", "\n"))


def one_line(text: object, limit: int | None = None) -> str:
    """`plain(text)` on one line, so that it cannot pass for a line of ours. Beyond `limit` it ends in an ellipsis."""
    line = " ".join(plain(text).split())
    return line if limit is None or len(line) <= limit else line[: limit - 1].rstrip() + "…"


def percent(rate: float | None, interval: Any) -> str:
    """A rate with its interval, as in `52% (39-64)`."""
    return "-" if rate is None else f"{rate:.0%} ({interval[0] * 100:.0f}-{interval[1] * 100:.0f})"


def _escape(match: re.Match[str]) -> str:
    code = ord(match[0])
    if code < 0x100:
        return f"\\x{code:02x}"
    return f"\\u{code:04x}" if code < 0x10000 else f"\\U{code:08x}"
