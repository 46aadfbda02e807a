"""Matches a value with the patterns of `like`. A pattern's form says how the value is parsed first.

The grammars here are narrower than the standards on purpose. `urlsplit` and `getaddresses` accept text that other
parsers read in another way, and the tool's parser is unknown, so such text matches nothing.
"""

import ipaddress
import ntpath
import posixpath
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import unquote

from masguard.core.policy import matches

_LONGEST = 16_384
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_HOST = re.compile(r"[a-z0-9_-]+(?:\.[a-z0-9_-]+)*")
_DOMAIN_PATTERN = re.compile(r"(?:[\w*-]+\.)*[\w*-]*\w\.([^\W\d_]{2,})(?::[\d*]+)?|[\d*]+(?:\.[\d*]+){3}(?::[\d*]+)?")
_FILE_ENDINGS = (
    "bak bz2 conf css csv docx gz html jpg js json log md pdf png py sh toml ts txt xlsx xml xz yaml yml zip"
)
_URL = re.compile(
    r"(?:(?P<scheme>[a-zA-Z*][a-zA-Z0-9+.*-]*)://)?(?P<host>\[[0-9a-fA-F:.]+\]|[^/?#:]*)(?::(?P<port>[0-9*]{1,5}))?"
    r"(?P<path>/[^?#]*)?(?:\?(?P<query>[^#]*))?(?:#.*)?"
)
_PORTS = {"http": "80", "https": "443", "ws": "80", "wss": "443", "ftp": "21"}
_ADDRESS = r"[\w.+'&#=~-]+@[\w.-]+"
_MAILBOX = re.compile(
    rf' *(?:(?P<name>"[^"\\<>]*" *|[^"\\<>,;:()]*)<(?P<inside>{_ADDRESS})>|(?:mailto:)?(?P<bare>{_ADDRESS}))'
    r"(?: *\([\w .'-]*\))?(?: *[,;]| +|$)"
)


def is_like(text: str, patterns: Sequence[str]) -> bool:
    if any(pattern and not pattern.strip("*") for pattern in patterns):
        return True
    if len(text) > _LONGEST:
        return any(_kind(pattern) == "text" and _text_is_like(text, pattern) for pattern in patterns)
    # A list of addresses may need several patterns, and must not match `*@example.com` as a whole.
    for_mail = [each.lower() for each in patterns if _kind(each) in ("mail", "domain")]
    found = addresses_in(text) if for_mail else None
    if (
        found is not None
        and (found or any("@" in each for each in for_mail))
        and all(matches(each, for_mail) for each in found)
    ):
        return True
    return any(_MATCHERS[kind](text, pattern) for pattern in patterns if (kind := _kind(pattern)) != "mail")


def _kind(pattern: str) -> str:
    first, slash, _ = pattern.partition("/")
    domain = _DOMAIN_PATTERN.fullmatch(first)
    is_domain = domain is not None and (domain[1] or "").lower() not in _FILE_ENDINGS.split()
    if "://" in pattern or (is_domain and slash):
        return "url"
    if slash or "\\" in pattern:
        return "path"
    if "@" in pattern[1:] or pattern.startswith("*@"):
        return "mail"
    return "domain" if is_domain else "text"


def addresses_in(text: str) -> list[str] | None:
    """The mail addresses of a recipient field in lower case, those in display names too. None if it is ambiguous."""
    text, position, found = text.strip(" "), 0, []
    while position < len(text):
        if _CONTROL.search(text) or (mailbox := _MAILBOX.match(text, position)) is None:
            return None
        name = unicodedata.normalize("NFKC", mailbox["name"] or "").replace('"', " ")
        for address in [mailbox["inside"] or mailbox["bare"], *(word for word in name.split() if "@" in word)]:
            local, _, domain = address.partition("@")
            if "=?" in name or unicodedata.normalize("NFKC", local) != local or (host := _host(domain)) is None:
                return None
            found.append(f"{local.lower()}@{host}")
        position = mailbox.end()
    return found


def _host(written: str) -> str | None:
    """A host name in lower case and in its own script. None for one that resolvers would spell differently."""
    name = written.lower().removesuffix(".")
    try:
        encoded = name.encode("idna").decode()
        decoded = encoded.encode().decode("idna")
    except UnicodeError:
        return None
    return decoded if _HOST.fullmatch(encoded) and name in (encoded, decoded) else None


def _host_is_like(written: str, pattern: str) -> bool:
    pattern = ".".join(_host(label) or label for label in pattern.lower().removesuffix(".").split("."))
    try:
        address = ipaddress.ip_address(written.removeprefix("[").removesuffix("]"))
    except ValueError:
        is_for_addresses = pattern != "*" and re.fullmatch(r"[\d.*]*\d[\d.*]*", pattern)
        return not is_for_addresses and (host := _host(written)) is not None and matches(host, [pattern])
    return matches(str(address) if address.version == 4 else f"[{address}]", [pattern])


@dataclass(frozen=True)
class _Url:
    scheme: str
    host: str
    port: str | None
    path: str
    query: str | None

    @classmethod
    def of(cls, text: str) -> "_Url | None":
        if (found := _URL.fullmatch(text)) is None:
            return None
        return cls((found["scheme"] or "").lower(), found["host"], found["port"], found["path"] or "", found["query"])


def _url_is_like(text: str, pattern: str) -> bool:
    is_open = pattern.endswith("*") and not re.search(r"[/?]", pattern.partition("://")[2] or pattern)
    if is_open:  # In `https://example.com*` the star stands for a path, and not for more of a host's name.
        pattern = (pattern[:-1] if re.search(r"[^\W_]\*$", pattern) else pattern) + "/*"
    url, wanted = _Url.of(text.strip(" ")), _Url.of(pattern)
    if url is None or wanted is None or _CONTROL.search(text) or "\\" in text or re.search(r"\s\S*://", text.strip()):
        return False
    if not matches(url.scheme, [wanted.scheme] if wanted.scheme else ["", "http", "https"]):
        return False
    if (url.host or wanted.host) and not _host_is_like(url.host, wanted.host):
        return False
    usual = _PORTS.get(url.scheme or "https", "")
    if not matches(url.port or usual, [wanted.port or usual]) or (path := _url_path(url.path)) is None:
        return False
    if not matches(path, [unquote(wanted.path) or "/"]):
        return False
    if wanted.query is None:
        return not url.query or wanted.path.endswith("*")
    return matches(url.query or "", [wanted.query])


def _url_path(path: str) -> str | None:
    """Decoded and with its dot segments resolved. None where servers would differ on what it means."""
    plain = unquote(unquote(unquote(path))).replace("\\", "/")
    climbs = [part for part in unicodedata.normalize("NFKC", plain).split("/") if re.match(r"\.\.(?:[;\s?#]|$)", part)]
    if "\0" in plain or (climbs and (climbs != [".."] * path.split("/").count("..") or "//" in path or "%" in path)):
        return None
    return _normal(unquote(re.sub("%2f", "%252F", path, flags=re.IGNORECASE)) or "/")


def _normal(path: str) -> str:
    return posixpath.normpath(path).removesuffix("/") + "/" if path.endswith("/") else posixpath.normpath(path)


def _path_is_like(text: str, pattern: str) -> bool:
    if not text or _CONTROL.search(text) or "://" in text:
        return False
    if "\\" in pattern or re.match(r"[a-zA-Z]:/", pattern):
        path, wanted = (ntpath.normpath(each).lower() for each in (text, pattern))
        # Windows drops the dots and spaces that end a name.
        is_odd = any(part != ".." and not part.strip(". ") for part in path.split("\\") if part)
        return not is_odd and matches(path, [wanted]) and path.startswith("..") <= wanted.startswith("..")
    wanted, decoded = _normal(pattern), unicodedata.normalize("NFKC", unquote(unquote(text)))
    if not matches(path := _normal(text), [wanted]) or path.split("/").count("..") > wanted.split("/").count(".."):
        return False
    # A tool may decode the path, or take a backslash for a slash. Neither may give it a further step up.
    steps = [part.strip() for part in decoded.replace("\\", "/").split("/")]
    return steps.count("..") == text.split("/").count("..")


def _domain_is_like(text: str, pattern: str) -> bool:
    return _url_is_like(text, f"{pattern}/*")


def _text_is_like(text: str, pattern: str) -> bool:
    climbs = not pattern.startswith("*") and ".." in re.split(r"[/\\]", text)
    parts = filter(None, re.split(r"[,;\s<>]+", text)) if "@" in text else [text]
    return not climbs and all(matches(part.lower(), [pattern.lower()]) for part in parts)


_MATCHERS = {"url": _url_is_like, "path": _path_is_like, "domain": _domain_is_like, "text": _text_is_like}
