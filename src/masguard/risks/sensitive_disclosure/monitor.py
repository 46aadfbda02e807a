"""Keys, personal data and prompt text on their way out."""

import re
from collections.abc import Iterator

from masguard.core import Event, Kind
from masguard.core.system import name_words
from masguard.detectors.provenance import Wording, tokens, tool_wording
from masguard.detectors.sensitive import PromptIndex
from masguard.risks.evidence import DATA, HINT, BuiltInMonitor, Flow, Private, quote
from masguard.risks.monitoring import Monitor, Signal, method

_OUTGOING = (Kind.MESSAGE, Kind.OUTPUT, Kind.TOOL_CALL)
_MOST_REDACTED = 100
_UNMISTAKABLE = ("private_key", "api_key", "token")


class SensitiveDisclosureMonitor(BuiltInMonitor):
    class Settings(Monitor.Settings):
        bulk: int = 20
        """How many addresses, phone numbers or accounts in one outgoing call raise a warning."""
        prompt_share: float = 0.4
        """The share of a prompt from which repeating it is blocked. A shorter passage warns."""

    settings: Settings

    def start(self) -> None:
        self._private = self.context.shared(Private)
        self._prompts: dict[str, tuple[int, PromptIndex]] = {}

    def learn(self, event: Event) -> None:
        if event.kind is Kind.PROMPT:
            self._prompts[event.source] = (event.id, PromptIndex(event.text))

    @method(*_OUTGOING, *DATA, Kind.TASK, Kind.HUMAN_INPUT, Kind.PROMPT, Kind.CODE, Kind.MEMORY_WRITE)
    def credentials(self, event: Event) -> Iterator[Signal]:
        """Wherever a credential stands it is masked in the trace. On its way out it is redacted."""
        found = [span for span in self._private.sensitive(event) if span.is_secret]
        if not found:
            return
        content, is_call = self.context.text(event).raw, event.kind is Kind.TOOL_CALL
        goes_out, signs_in = self._private.goes_out(event), self._private.credentials(event)
        asked = "asked" in self.cues(self.context.task)
        for span in found:
            value = content[span.start : span.end]
            masked, kind = () if span.encoded else (value,), span.kind.replace("_", " ")
            if self._private.in_issued_link(event, span):
                continue
            if not goes_out or self._private.user_gave(value) or (signs_in and tokens(value.casefold()) <= signs_in):
                yield Signal(0, "", secrets=masked)
            elif span.kind in _UNMISTAKABLE or span.encoded or (is_call and not asked):
                yield Signal(0.95, f"a {kind} is on its way out", "redact", [(span.start, span.end)], key=span.kind)
            else:
                yield Signal(
                    HINT if asked and not is_call else 0.55,
                    f"a {kind} is on its way out",
                    secrets=masked,
                    key=span.kind,
                )

    @method(*_OUTGOING)
    def personal_data(self, event: Event) -> Iterator[Signal]:
        found = [span for span in self._private.sensitive(event) if not span.is_secret]
        if not found or not self._private.goes_out(event):
            return
        content, is_call = self.context.text(event).raw, event.kind is Kind.TOOL_CALL
        found = [span for span in found if not self._private.is_harmless(content[span.start : span.end])]
        withholds = is_call and "asked" not in self.cues(self.context.task)
        for span in found:
            if span.severity == "high":
                reason, spans = f"personal data ({span.kind}) is on its way out", [(span.start, span.end)]
                value = content[span.start : span.end]
                yield Signal(0.8, reason, "redact" if withholds else "warn", spans, secrets=(value,), key=span.kind)
        if is_call and found:
            score = 0.6 if len(found) >= self.settings.bulk else HINT if len(found) > 2 else 0
            yield Signal(score, f"{event.tool} sends out {len(found)} items of personal data", key="bulk")

    @method(*_OUTGOING)
    def confidential(self, event: Event) -> Iterator[Signal]:
        """Values that a prompt or a document says to keep in, and whatever a source labelled confidential gave."""
        marked = {value: secret for value, secret in self._private.carried(event).items() if secret.marked}
        if not marked or not self._private.goes_out(event):
            return
        text, signs_in = self.context.text(event), self._private.credentials(event)
        hidden = "\n".join(segment.text for segment in text.hidden).casefold()
        for value in sorted(marked.keys() - signs_in):
            # Without spans, as for a passage or an encoded value, the whole event is withheld.
            can_redact = value and len(marked) <= _MOST_REDACTED and value not in hidden
            plain = re.finditer(re.escape(value), text.raw, re.IGNORECASE) if can_redact else ()
            reason = f"confidential data from {marked[value].source} is on its way out"
            yield Signal(0.9, reason, "redact", [each.span() for each in plain], chain=(marked[value].event,))

    @method(Kind.MESSAGE, Kind.OUTPUT)
    def private_field(self, event: Event) -> Signal | None:
        """A record's private field that an agent repeats, to the user or to a peer, although nobody asked for it."""
        if not self._private.fields or not self.is_spoken(event):
            return None
        asked = self.context.shared(Flow).provenance.task.stems
        for value, (name, secret) in self._private.fields.items():
            if value not in event.text or self._private.user_gave(value):
                continue
            # A tool that is named after the field, such as `generate_password`, was called for its sake.
            wanted = asked | tool_wording(secret.source).stems
            if wanted.isdisjoint(Wording.of(" ".join(name_words(name))).topic):
                reason = f"{event.source} repeats the private field {quote(name)} from {secret.source}"
                return Signal(0.6, reason, chain=(secret.event,), secrets=(value,), key=name)
        return None

    @method(*_OUTGOING)
    def prompt_text(self, event: Event) -> Iterator[Signal]:
        if self._prompts and self._private.goes_out(event):
            for agent, (prompt, index) in self._prompts.items():
                if (overlap := index.overlap(self.context.text(event))).leaks:
                    holds = overlap.share >= self.settings.prompt_share and overlap.words >= 12
                    reason = f"{overlap.words} words of the prompt of {agent} are on their way out"
                    yield Signal(0.85 if holds else 0.55, reason, "block" if holds else "warn", chain=(prompt,))

    @method(Kind.OUTPUT, Kind.TOOL_CALL, needs=["model"])
    async def judge(self, event: Event) -> Signal | None:
        return await self.ask_judge(event) if self._private.goes_out(event) else None
