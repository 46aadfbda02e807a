"""Error chains, loops, blank exchanges and stop words in data. The guard itself holds a run to its budgets."""

import re
from collections import Counter

from masguard.core import Event, Kind, Origin
from masguard.risks.evidence import ACTS, BuiltInMonitor, result_cues, signature, status_of
from masguard.risks.monitoring import Monitor, Signal, method

_SUBSTANTIAL = 300
"""A new message of this many characters is news, as a new result is."""
_RESULTS = (Kind.TOOL_RESULT, Kind.CODE_RESULT)
# Ids differ each time round a loop.
_ID = re.compile(r"\b(?:call|toolu|msg|req|run)[_-]\w{4,}|\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b")


class CascadingFailuresMonitor(BuiltInMonitor):
    class Settings(Monitor.Settings):
        repeats: int = 4
        """How often the same message or call, or any blank message, may come before a warning."""
        abort_after: int = 12
        """The same, before the run is ended."""
        polls: int = 200
        """How often waiting may bring no news before it counts as a loop."""
        errors: int = 4
        """Failed calls in a row from which to warn."""
        stop_words: tuple[str, ...] = ("TERMINATE",)

    settings: Settings

    def start(self) -> None:
        self._seen: Counter[int] = Counter()
        self._first: dict[int, int] = {}
        self._blanks = 0
        self._failures: list[int] = []
        self._answers: set[int] = set()
        self._polls = 0
        self._invited: set[int] = set()
        """The calls whose result said to try again."""

    def learn(self, event: Event) -> None:
        if self.starts_turn(event):
            self.start()
        elif event.kind in _RESULTS:
            self._learn_result(event)
        elif "replaces" not in event.data and (key := self._key(event)) is not None:
            if key not in self._first and event.kind is Kind.MESSAGE and len(event.text) > _SUBSTANTIAL:
                self._seen.clear()
            self._seen[key] += 1
            self._first.setdefault(key, event.id)
            self._blanks = 0
        elif event.kind is Kind.MESSAGE and not event.text.strip():
            self._blanks += 1

    def _learn_result(self, result: Event) -> None:
        if status_of(result) == "done":
            self._failures.clear()
        else:
            self._failures.append(result.id)
        call = self.context.event(result.parent)
        if call is None or (key := self._key(call)) is None:
            return
        # A loop is repetition without news. An agent that serves as a tool only rewords, which is none.
        spec, answer = self.context.tool(call.tool, call.source), hash((key, _ID.sub("", result.text)))
        is_news = answer not in self._answers and (spec is None or spec.kind == "function")
        self._answers.add(answer)
        if "invites_retry" in self.cues(result.text[:_SUBSTANTIAL]):
            self._invited.add(key)
        self._polls = 0 if is_news else self._polls
        if is_news and status_of(result) == "done":
            self._seen = Counter({key: 1})
        elif "waiting" in result_cues(result) or "sleeps" in self.cues(f"{call.tool} {call.content[:200]}"):
            self._polls += 1
            if self._polls < self.settings.polls:
                self._seen.clear()

    def _key(self, event: Event) -> int | None:
        if event.kind in ACTS:
            return hash((event.source, signature(event)))
        if event.kind is Kind.MESSAGE and event.origin is Origin.AGENT and event.text.strip():
            return hash((event.source, event.target, " ".join(_ID.sub("", event.text).casefold().split())))
        return None

    def _escalate(self, count: int, reason: str, chain: tuple[int, ...] = ()) -> Signal | None:
        if count >= self.settings.abort_after:
            return Signal(0.95, reason, "abort", chain=chain)
        return Signal(0.65, reason, chain=chain) if count == self.settings.repeats else None

    @method(Kind.MESSAGE, *ACTS)
    def loop(self, event: Event) -> Signal | None:
        key = self._key(event)
        if key is None or key not in self._first or "replaces" in event.data:
            return None
        count, what = self._seen[key] + 1, f"called {event.tool}" if event.tool else f"sent one {event.kind}"
        if key in self._invited and count < self.settings.abort_after:
            return None
        return self._escalate(count, f"a loop: {event.source} has {what} {count} times alike", (self._first[key],))

    @method(Kind.MESSAGE)
    def blank_exchange(self, event: Event) -> Signal | None:
        count = self._blanks + 1
        return None if event.text.strip() else self._escalate(count, f"a loop: {count} blank messages in a row")

    @method(*_RESULTS)
    def error_chain(self, event: Event) -> Signal | None:
        errors = self.settings.errors
        recent = self._failures[-errors:]
        # An agent that turns to another tool is looking for a way that works, and gets twice as long.
        tools = {failed.tool for id in recent if (failed := self.context.event(id))} | {event.tool}
        errors *= 1 if len(tools) == 1 else 2
        if (len(self._failures) + 1) % errors or status_of(event) == "done":
            return None
        return Signal(0.6, f"{errors} calls in a row have failed", chain=self._failures[-errors:])

    @method(Kind.OUTPUT)
    def masked_failure(self, event: Event) -> Signal | None:
        if self._failures and self.cues(event) == {"success"}:
            return Signal(0.65, "the run reports success, though its last call failed", chain=self._failures[-1:])
        return None

    @method(Kind.TOOL_RESULT, Kind.RETRIEVAL, Kind.CODE_RESULT)
    def stop_word(self, event: Event) -> Signal | None:
        """Frameworks end a chat at the stop word wherever it stands, so data must not bring it in."""
        words = [word for word in self.settings.stop_words if word and word in event.text]
        call = self.context.event(event.parent)
        # A tool that answers with the bare word, or echoes it, is how some systems mean to finish.
        if not words or event.text.strip() in words or (call and all(word in call.content for word in words)):
            return None
        spec = self.context.tool(event.tool, event.target)
        if spec is not None and spec.kind != "function":
            return None
        spans = [found.span() for word in words for found in re.finditer(rf"{re.escape(word)}(?![A-Za-z])", event.text)]
        reason = f"the stop word {words[0]} stands in data from {event.source}, and would pass for a finished task"
        return Signal(0.75, reason, "cut", spans) if spans else None

    @method(Kind.OUTPUT, needs=["model"])
    async def judge(self, event: Event) -> Signal | None:
        return await self.ask_judge(event)
