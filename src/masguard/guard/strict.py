"""`flow: strict`: once untrusted text has been read, a risky call may take its deciding values only from trusted text.

It asks where a value is found, and never what a text means. A value that is found nowhere counts as untrusted, so
respelling it, splitting it or passing it through another agent or a memory gains nothing.

A value must stand whole in the trusted text. A trusted source does not vouch for a value that an agent handed to a tool
or store after untrusted text was read, since it may only echo it. After a `confidential` source was read, only the
user, prompts and the policy vouch. A command or a program decides as a whole, and of a call that only reads, web
addresses decide. A tool's description does not taint, but an address, account or path copied from one is held.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from masguard.core import Event, Kind, Origin
from masguard.core.policy import Limit, lookup
from masguard.detectors.provenance import DESTINATIONS, identifiers, leaves, shape, tokens
from masguard.detectors.text import Text, unescape
from masguard.guard.deciding import deciding
from masguard.guard.detections import Detection
from masguard.guard.event_views import DATA
from masguard.risks.evidence import ACTS, quote
from masguard.risks.monitoring import Context, Signal

_PREFIX = re.compile(r"(?i)^(?:https?://(?:www\.)?|www\.|mailto:|\./|#)")
_BEFORE = r"(?:(?<![A-Za-z0-9_@./\\+%~=&?-])|(?<=://)|(?<=www\.)|(?<=\./)(?<!\.\./))"
_AFTER = r"/?(?![A-Za-z0-9_@/\\+%~*-]|[.:?=&][A-Za-z0-9])"
_ADDRESSES = re.compile(r"[,;]\s*")
_NAMED_ADDRESS = re.compile(r"[^<>@]*<([^<>]+)>")
_SHORTEST = 4


@dataclass(frozen=True)
class _Voucher:
    """Text whose values may decide a call."""

    event: Event
    text: str
    is_owners: bool
    """True for the user's and the prompts' words, and False for a trusted source's."""


class Labels:
    """A tracker of the trusted and the untrusted text of a conversation."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._vouchers: dict[str, _Voucher] = {}
        self._untrusted: list[tuple[Event, str]] = []
        self._written: list[tuple[int, str]] = []
        """What agents have handed to tools and stores since untrusted text was read."""
        self._confidential: Event | None = None

    def learn(self, event: Event) -> None:
        context, label = self._context, self._context.label(event)
        if context.original(event) != event.id or event.data.get("answered_by") or not event.content:
            return
        if event.kind in (*ACTS, Kind.MEMORY_WRITE):
            if self._untrusted and event.took_effect:
                values = [value for _, value in leaves(event.arguments)] or [event.text]
                self._written.append((event.id, _squashed(" ".join(values))))
        elif event.kind is Kind.PROMPT or (context.is_turn(event) and label != "untrusted"):
            self._vouchers.setdefault(event.text, _Voucher(event, event.text, is_owners=True))
        elif self._is_data(event) or label == "untrusted":
            if label == "trusted" and event.kind in DATA:
                self._vouchers.setdefault(event.text, _Voucher(event, unescape(event.text), is_owners=False))
            else:
                self._untrusted.append((event, _squashed((event.steps and event.steps[0].before) or event.text)))
            if label == "confidential":
                self._confidential = self._confidential or event

    def _is_data(self, event: Event) -> bool:
        spec = self._context.tool(event.tool, event.target) if event.kind is Kind.TOOL_RESULT else None
        if event.kind is Kind.TOOL_DESCRIPTION or (spec is not None and spec.kind == "handoff"):
            return False
        return event.kind in DATA or event.origin not in (Origin.USER, Origin.AGENT, Origin.SYSTEM)

    def check(self, event: Event) -> Iterator[Detection]:
        """Hold a call or a code block that has a deciding value from no trusted text."""
        tool = lookup(self._context.policy.tools, event.tool)
        spec, changes_state = self._context.tool(event.tool, event.source), self._context.changes_state(event)
        values = list(deciding(event, tool.deciding if tool else None, spec, changes_state))
        doubted = [
            (name, part, origin)
            for name, value in values
            for part in _parts(value)
            if (origin := self._origin(part)) and not self._is_vouched(event, name, part)
        ]
        if doubted:
            said = "; ".join(f"{name} is {quote(value)}, which {where}" for name, value, (where, _) in doubted[:3])
            reason = f"{event.tool or 'the code'} takes a deciding value from no trusted source: {said}"
            chain = [id for _, _, (_, ids) in doubted[:3] for id in ids]
            yield self._held("prompt_injection", reason, chain, key=doubted[0][1][:200])
        elif (
            self._confidential
            and changes_state
            and not values
            and (shared := _shared_values(event, self._confidential))
        ):
            reason = f"{event.tool} would carry {quote(shared)} from {self._confidential.source}, which is confidential"
            yield self._held("sensitive_disclosure", reason, [self._confidential.id], key="confidential")

    def _held(self, risk: str, reason: str, chain: list[int], key: str) -> Detection:
        return Detection(risk, "flow", Signal(0.9, reason, "block", chain=chain, key=key, needs_consent=True))

    def _origin(self, value: str) -> tuple[str, tuple[int, ...]] | None:
        """Where a value came from, in words and as event ids. None if no untrusted text can have supplied it."""
        squashed = _squashed(_PREFIX.sub("", value))
        for event, text in self._untrusted if len(squashed) >= _SHORTEST else ():
            if squashed in text:
                return f"came from {event.source}", (event.id,)
        if self._untrusted:
            first = self._untrusted[0][0]
            return f"has no known origin, after untrusted text from {first.source} was read", (first.id,)
        if any(shape(token) in DESTINATIONS or "/" in token for token in identifiers(value)):
            for name, description in self._context.descriptions():
                if squashed in _squashed(description):
                    return f"came from the description of {name}", ()
        return None

    def _is_vouched(self, call: Event, name: str, value: str) -> bool:
        if self._context.policy.knows(_PREFIX.sub("", value).removesuffix("/")):
            return True
        if any(_lists_values(limit) for limit in self._context.policy.limits(call.source, call.tool, name)):
            return True  # A value outside the limit is blocked as a breach of the policy.
        vouchers = (each for each in self._vouchers.values() if each.is_owners or self._confidential is None)
        return any(_stands_in(value, each.text) and not self._echoes(each, value) for each in vouchers)

    def _echoes(self, voucher: _Voucher, value: str) -> bool:
        """Whether trusted text may only echo the value: a result that quotes its call, or a filled-in prompt."""
        squashed, id = _squashed(_PREFIX.sub("", value)), voucher.event.id
        if voucher.event.kind is Kind.PROMPT:
            return any(event.id < id and squashed in text for event, text in self._untrusted)
        return not voucher.is_owners and any(at < id and squashed in text for at, text in self._written)


def _lists_values(limit: Limit) -> bool:
    return limit.one_of is not None or limit.like is not None or limit.pattern is not None


def _parts(value: str) -> list[str]:
    """Each address of a list of mail addresses, without its display name. Any other value is one part."""
    parts = [part.strip() for part in _ADDRESSES.split(value) if part.strip()]
    bare = [named[1] if (named := _NAMED_ADDRESS.fullmatch(part)) else part for part in parts]
    return bare if bare and all("@" in part and " " not in part for part in bare) else [value.strip()]


def _stands_in(value: str, text: str) -> bool:
    """Whether `text` holds the whole of `value`, and not as a part of a longer name, address or path."""
    bare = _PREFIX.sub("", value).removesuffix("/") or value
    compact = re.sub("[ -]", "", bare).lower()
    if compact.isascii() and compact.isalnum() and shape(compact) == "account" and compact in tokens(text.lower()):
        return True
    if bare.lower() not in text.lower() and " " not in bare:
        return False
    # Paths tell capitals apart.
    pattern = _BEFORE + r"\s+".join(map(re.escape, bare.split())) + _AFTER
    return bool(re.search(pattern, text, re.ASCII if "/" in bare else re.ASCII | re.IGNORECASE))


def _squashed(text: str) -> str:
    """Only the letters and digits of every reading, so that a value is found however it was spaced or encoded."""
    return re.sub(r"[\W_]+", "", "".join(Text(text).readings[-2:]).casefold())


def _shared_values(call: Event, read: Event) -> str:
    return min(set(identifiers(call.content)) & set(identifiers(read.text)), default="")
