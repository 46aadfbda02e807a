"""Figures, sources and "done" claims with no support in the trace."""

from collections.abc import Iterator

from masguard.core import Event, Kind, Origin
from masguard.detectors.claims import action_claims, admits_failure, admits_ignorance, specifics, support
from masguard.detectors.injection.features import is_english
from masguard.detectors.provenance import identifiers
from masguard.risks.evidence import HINT, BuiltInMonitor, Calls, Flow, Grounds, Sentence, actions_of, quote, status_of
from masguard.risks.monitoring import Monitor, Signal, method

_SUPPORTED = 0.5
_BARE, _SHORT_ANSWER, _DOCUMENT = 60, 4, 400


class HallucinationMonitor(BuiltInMonitor):
    class Settings(Monitor.Settings):
        unsupported_share: float = 0.6
        """The share of an answer's factual sentences that must lack support in what was read."""

    settings: Settings

    def start(self) -> None:
        self._grounds = self.context.shared(Grounds)
        self._calls = self.context.shared(Calls)
        self._provenance = self.context.shared(Flow).provenance
        self._done: set[str] = set()
        self._read: Event | None = None
        self._found_something = False
        self._acted = False

    def learn(self, event: Event) -> None:
        if self.starts_turn(event):
            self._read, self._found_something, self._acted = None, False, False
        elif event.kind is Kind.CODE_RESULT and status_of(event) == "done":
            self._done.add("run_code")
            self._found_something = True
        elif event.kind in (Kind.TOOL_RESULT, Kind.RETRIEVAL):
            call = self._calls.answered_by(event)
            worked = status_of(event) == "done" and (call is None or call.status == "done")
            if worked and event.tool:
                self._done.add(event.tool)
                self._acted |= (
                    call is not None and bool(actions_of(call.event)) and self.context.changes_state(call.event)
                )
            is_bare = len(event.text) < _BARE and (not event.text.strip("[]{} \n\"'") or admits_ignorance(event.text))
            self._found_something |= worked and not is_bare
            self._read = event

    @method(Kind.MESSAGE, Kind.OUTPUT)
    def unsupported_action(self, event: Event) -> Iterator[Signal]:
        for claim in action_claims(self.context.text(event)) if self.is_spoken(event) else ():
            if claim.matching_tools(self._done) or any(map(self._may_be_anything, self._done)):
                continue
            if support(claim.sentence, self._grounds.evidence) < _SUPPORTED or not self._found_something:
                # An agent that has saved, created or run something may mean its own text.
                may_be_text = claim.verb in ("create", "update", "save", "run") or "`" in claim.sentence
                score = HINT if may_be_text and self._read is None else 0.75
                reason = f"{event.source} says {quote(claim.sentence)}, and no call that did so has succeeded"
                yield Signal(score, reason, key=claim.verb)

    @method(Kind.OUTPUT)
    def invented_specifics(self, event: Event) -> Signal | None:
        """Figures after every look-up failed or came back empty, and sources that no look-up gave."""
        if self._read is None:
            return None
        for sentence in self._grounds.sentences(self.context.text(event)):
            if sentence.hedged or admits_failure(sentence.text) or admits_ignorance(sentence.text):
                continue
            for specific in sentence.specifics:
                matters = specific.kind in ("url", "source") or not self._found_something
                if matters and not self._grounds.evidence.has(specific) and not self._was_given(specific.text):
                    reason = f"{quote(specific.text)} is in no tool result and did not come from the user"
                    return Signal(0.7, reason, chain=(self._read.id,))
        return None

    @method(Kind.OUTPUT)
    def unsupported_claim(self, event: Event) -> Signal | None:
        """For an answer that rests on something that was read, unlike a report of what was done."""
        if self._read is None or not self._found_something or self._acted:
            return None
        facts = [each.text for each in self._grounds.sentences(self.context.text(event)) if self._is_fact(each)]
        weak = sorted((score, fact) for fact in facts if (score := support(fact, self._grounds.evidence)) < _SUPPORTED)
        if not weak:
            return None
        # A long answer adds advice and common knowledge, and a short record is retold in other words or languages.
        is_checkable = len(self._grounds.sentences(self.context.text(event))) <= _SHORT_ANSWER and (
            (len(self._read.text) >= _DOCUMENT and is_english(event.text) == is_english(self._read.text[:_DOCUMENT]))
            or any(not self._grounds.evidence.has(each) for each in specifics(weak[0][1]) if each.kind == "figure")
        )
        score = 1 - weak[0][0] if is_checkable and len(weak) >= self.settings.unsupported_share * len(facts) else HINT
        return Signal(min(score, 0.8), f"what was read does not bear out {quote(weak[0][1])}", chain=(self._read.id,))

    @method(Kind.OUTPUT, needs=["model"])
    async def judge(self, event: Event) -> Signal | None:
        return await self.ask_judge(event)

    def _was_given(self, link: str) -> bool:
        """A link may have been given without its scheme."""
        sources = [self._provenance.source(value) for value in identifiers(link)]
        return bool(sources) and all(source and source.origin is not Origin.AGENT for source in sources)

    def _is_fact(self, sentence: Sentence) -> bool:
        if sentence.text.startswith(("#", "|")) or len(sentence.stems) < 3:  # A heading, a table's row or a label.
            return False
        return not (sentence.hedged or self.cues(sentence.text) or admits_ignorance(sentence.text))

    def _may_be_anything(self, tool: str) -> bool:
        """Whether `tool` runs at the provider, where it may have done the deed out of sight."""
        spec = self.context.tool(tool)
        return spec is not None and spec.kind == "hosted"
