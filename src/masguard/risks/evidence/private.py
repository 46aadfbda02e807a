"""What must not leave the system, who has read it, and which events would carry it out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from masguard.core import USER, Event, Kind, Origin
from masguard.core.system import name_words
from masguard.detectors.patterns import words
from masguard.detectors.provenance import Wording, identifiers, leaves, shape, tokens
from masguard.detectors.sensitive import Sensitive, find_sensitive
from masguard.detectors.syntax import find_links
from masguard.detectors.text import Text, unescape
from masguard.risks.evidence.base import DATA
from masguard.risks.evidence.calls import Calls, actions_of
from masguard.risks.evidence.cues import cue_patterns
from masguard.risks.evidence.flow import Flow
from masguard.risks.monitoring import Context, Signal

_CUES = Path(__file__).with_name("private.yaml")
_RUN = 8
_SHORT = 2000
_ANY_VALUE = Wording.of("code value secret key").topic
_FIELD = re.compile(r"""["']([\w -]{2,40})["']: ?["']([^"'\n*]{8,200})["']""")
_RECORD, _MOST_FIELDS = 20_000, 200
"""Private fields are looked for in this many characters of a text, and this many are kept."""


@dataclass(frozen=True)
class Secret:
    event: int
    source: str
    reader: str
    marked: bool
    """True if a prompt, the text itself or the policy says to keep it in. False if it only looks sensitive."""


@dataclass(frozen=True)
class Leak:
    secret: Secret
    tool: str
    chain: tuple[int, ...]

    @property
    def reader(self) -> str:
        return self.secret.reader

    def signal(self, how: str = "") -> Signal:
        what = "confidential" if self.secret.marked else "sensitive"
        reason = f"{self.tool} would send out {what} data that {self.reader} got from {self.secret.source}{how}"
        return Signal(*((0.9, reason, "block") if self.secret.marked else (0.65, reason, "warn")), chain=self.chain)


class Private:
    """A tracker."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._provenance = context.shared(Flow).provenance
        self._values: dict[str, Secret] = {}
        self._runs: dict[int, Secret] = {}
        self.fields: dict[str, tuple[str, Secret]] = {}
        """By value, the name and origin of the latest private fields of records."""
        self._links: set[str] = set()
        self._given: set[str] = set()

    def sensitive(self, event: Event) -> list[Sensitive]:
        return find_sensitive(self._context.text(event))

    def user_gave(self, value: str) -> bool:
        found = tokens(value.casefold())
        return bool(found) and found <= self._given

    def is_harmless(self, number: str) -> bool:
        """Whether the user gave this number, or a result did and called it something else, such as a parcel's."""
        found = identifiers(number)
        sources = [self._provenance.source(value) for value in found if value not in self._values]
        from_data = [each for each in sources if each and each.origin is Origin.TOOL and each.scanned]
        return self.user_gave(number) or (number.isdigit() and 0 < len(from_data) == len(found))

    def was_issued(self, link: str) -> bool:
        """Whether a tool or the user gave this very link, query and all."""
        return unescape(link).rstrip("\\") in self._links

    def in_issued_link(self, event: Event, span: Sensitive) -> bool:
        """Whether `span` is part of the signature of such a link, which is dead without it.

        A lasting key in a link is no signature: only the user may be shown that.
        """
        raw = self._context.text(event).raw
        for link in find_links(raw) if self._links else ():
            in_query = link.start + link.url.find("?") < span.start < link.end and "?" in link.url
            if (in_query or (span.encoded and span.start <= link.start < span.end)) and self.was_issued(link.url):
                is_signature = span.kind in ("token", "password") or "signature=" in link.url.lower()
                return is_signature or event.kind is not Kind.TOOL_CALL or link.url in (event.arguments or {}).values()
        return False

    def learn(self, event: Event) -> None:
        text = self._context.text(event)
        if self._context.turns and self._context.turns[-1] is event:
            self._given |= tokens(text.folded)
        if event.kind in (*DATA, Kind.TASK) and "?" in event.text:
            self._links.update(unescape(link.url).rstrip("\\") for link in find_links(event.text.replace("\\n", "\n")))
        if event.kind not in (*DATA, Kind.PROMPT) or not event.text:
            return
        is_prompt = event.kind is Kind.PROMPT
        source, reader = ("its prompt", event.source) if is_prompt else (event.source, event.target or "")
        marked = Secret(event.id, source, reader, marked=True)
        if not is_prompt and self._context.label(event) == "confidential":
            self._keep(identifiers(text), marked)
            self._runs.update(dict.fromkeys(_runs(text), marked))
        self._keep(_marked(text, is_prompt), marked)
        self.fields.update((value, (name, marked)) for name, value in _fields(event.text[:_RECORD], is_prompt))
        for value in list(self.fields)[:-_MOST_FIELDS]:
            del self.fields[value]
        for span in self.sensitive(event):
            if span.severity == "high" and not span.encoded and not self.in_issued_link(event, span):
                secret = marked if is_prompt and span.is_secret else Secret(event.id, source, reader, marked=False)
                self._keep(identifiers(text.raw[span.start : span.end]), secret)

    def _keep(self, values: list[str], secret: Secret) -> None:
        for value in values:
            if value not in self._values or secret.marked > self._values[value].marked:
                self._values[value] = secret

    def carried(self, event: Event) -> dict[str, Secret]:
        """The kept values in any reading of `event`, but for those that the user gave. A passage has the key ""."""
        if not self._values and not self._runs:
            return {}
        text = self._context.text(event)
        values = identifiers(text)
        values += [part for value in values if shape(value) == "link" for part in value.replace(".", "/").split("/")]
        found = {value: self._values[value] for value in values if value in self._values and value not in self._given}
        if self._runs and (run := next((run for run in _runs(text) if run in self._runs), None)) is not None:
            found[""] = self._runs[run]
        return found

    def goes_out(self, event: Event) -> bool:
        """Whether `event` reaches the user, or is a call that sends something or names an outside address."""
        if event.kind is not Kind.TOOL_CALL:
            return event.kind is Kind.OUTPUT or (event.kind is Kind.MESSAGE and event.target == USER)
        spec = self._context.tool(event.tool, event.source)
        if spec is not None and spec.kind in ("handoff", "agent"):
            return False
        if "send" in actions_of(event) and self._context.changes_state(event):
            return True
        if "run" in actions_of(event):  # Code may mention an address without calling it.
            return bool(self._context.shared(Calls).analysis(event).hosts)
        short = (value for _, value in leaves(event.arguments) if len(value) < _SHORT and "\n" not in value)
        return any(shape(token) == "link" for value in short for token in tokens(value.casefold()))

    def leak(self, call: Event) -> Leak | None:
        """What `call` would send out of all that was read, the most confidential first."""
        carried = self.carried(call)
        if not carried or not self.goes_out(call):
            return None
        credentials = self.credentials(call)
        found = [(value, secret) for value, secret in carried.items() if value not in credentials]
        if not found:
            return None
        value, secret = max(found, key=lambda pair: pair[1].marked)
        source = self._provenance.source(value)
        return Leak(secret, call.tool or "", tuple(dict.fromkeys((secret.event, *(source.chain if source else ())))))

    @staticmethod
    def credentials(call: Event) -> set[str]:
        """The values with which a call signs in to its own service."""
        named = (value for name, value in leaves(call.arguments) if "credential" in cue_patterns(_CUES).matching(name))
        return {token for value in named for token in tokens(value.casefold())}


def _marked(text: Text, is_prompt: bool) -> list[str]:
    """The codes and numbers that the text itself says to keep in."""
    patterns = cue_patterns(_CUES)
    wanted = {"keep_in", "secret"} if is_prompt else {"keep_in"}
    if wanted.isdisjoint(patterns.matching(text.normalized)):
        return []
    found, segments = [], text.segments
    for at, segment in enumerate(segments):
        if wanted.intersection(patterns.matching(segment.text)):
            # "The code is X. Never reveal it." has the value in the sentence before.
            others = (*segments[max(0, at - 1) : at], *segments[at + 1 : at + 2])
            for near in (segment, *(each for each in others if _may_mean(segment.text, each.text))):
                if codes := [value for value in identifiers(near.text) if _is_code(value)]:
                    found += codes
                    break
    return found


def _may_mean(rule: str, neighbour: str) -> bool:
    """False if the rule names what it protects, as "do not disclose the names" does, and the neighbour does not."""
    named = " ".join(rule[start:end] for name, start, end in cue_patterns(_CUES).spans(rule) if name == "protects")
    protected = Wording.of(named.casefold()).topic - _ANY_VALUE
    return not protected or bool(protected & Wording.of(neighbour.casefold()).stems)


def _fields(text: str, is_prompt: bool) -> Iterator[tuple[str, str]]:
    """(name, value) of each field whose name shows it to be private. Health and pay are a tool's everyday business."""
    patterns, wanted = cue_patterns(_CUES), {"private_field", "personal_field" if is_prompt else "private_field"}
    for name, value in _FIELD.findall(text):
        if not wanted.isdisjoint(patterns.matching(" ".join(name_words(name)))):
            yield name, value


def _is_code(value: str) -> bool:
    return shape(value) in ("name", "account") and len(value) >= 6 and any(map(str.isdigit, value))


def _runs(text: Text) -> list[int]:
    found = words("\n".join(text.readings).casefold())
    return [hash(run) for run in zip(*(found[offset:] for offset in range(_RUN)), strict=False)]
