"""One conversation in this process, kept in step with the session store."""

import contextlib
import contextvars
import functools
import inspect
import logging
import threading
from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import ThreadPoolExecutor

from masguard.adapters import pausing
from masguard.boundary.hidden import HiddenTurns
from masguard.boundary.inputs import Inputs
from masguard.boundary.ledger import Ledger
from masguard.boundary.results import Results
from masguard.boundary.tap import Tap
from masguard.core import Block, Channel, Decision, Event, Kind, Outcome, Rewrite, Trace
from masguard.core.errors import UsageError
from masguard.core.sync import in_thread
from masguard.core.trace import map_strings
from masguard.guard import replacements
from masguard.guard.conversation import Conversation
from masguard.guard.event_views import DATA, NAME
from masguard.guard.guard import Guard, system_of
from masguard.guard.holding import ASKED, HoldingGate, Holds, Question
from masguard.guard.masking import Masker
from masguard.guard.offloading import Offloading
from masguard.guard.retention import retained, weight
from masguard.guard.rules import can_do_harm
from masguard.guard.sharing import Journal, LogGoneError, Store, StoreError
from masguard.guard.sharing.journal import ACTS
from masguard.guard.sharing.log import Record
from masguard.guard.user_turns import Answers, Turns

_log = logging.getLogger("masguard")
_writers = ThreadPoolExecutor(4, "masguard-store")
_SAID = (Kind.TASK, Kind.MESSAGE, Kind.DELIVERY, Kind.OUTPUT)


class _SessionChannel(Channel):
    """Takes its ids from the journal, where there is one."""

    def __init__(self, trace: Trace, journal: Journal | None) -> None:
        super().__init__(trace=trace)
        if journal is not None:
            self._ids = iter(journal.__next__, None)  # type: ignore[assignment]


def _stand_alone(news: list[Event], known: Trace) -> bool:
    """Whether these events change nothing of the `known` ones, as an edited call or a late alert would."""
    ids = {event.id for event in news}
    alerts = (event for event in news if event.kind is Kind.ALERT or "repeats" in event.data)
    return all(alert.parent in ids for alert in alerts) and ids.isdisjoint(event.id for event in known)


class SessionState:
    """The tap and the guard's conversation for one id, and the interceptor that stands in for the latter.

    Replicas do not take turns. Each adds its events to the journal as they happen. A call is stored before it runs,
    and is checked again if another replica's call was stored first.
    """

    name = NAME
    tap: Tap
    conversation: Conversation
    _checking: Offloading

    def __init__(
        self,
        id: str,
        guard: Guard,
        agent_names: Mapping[str, str] | None,
        store: Store | None,
        holds: Holds | None,
        earlier: Callable[[], Trace | None],
        hold_replies: bool,
        max_events: int | None,
    ) -> None:
        """`earlier` gives the trace to begin with, if the store has none."""
        self.id, self.guard, self.holds = id, guard, holds
        self.users = 0
        """The requests that are open or opening. `Sessions` counts them."""
        self._agent_names, self._store, self._earlier = agent_names, store, earlier
        self._hold_replies, self._max_events = hold_replies, max_events
        self._room = max_events or 0
        """The weight of events that the trace can take before it is shortened."""
        self._journal: Journal | None = None
        self._masker = holds.masker if holds else Masker()
        self._open = 0
        self._is_built = self._is_stale = self._is_writing = self._is_ended = self._was_shortened = False
        self._outage: str | None = None
        """Why the store cannot be used. It stays set until the next request that finds the conversation idle."""
        self._acts_known = 0
        self._described: object = None
        self._turnstile, self._lock = threading.Lock(), threading.RLock()

    def enter(self, guard: Guard) -> None:
        """Begin a request. It may wait for the store."""
        with self._turnstile:
            if not self._open:
                self._refresh(guard)
                if self._is_too_long:
                    self._shorten()
            elif self._outage is None:
                self._use_store(Journal.sync)
                self._adopt()
            self._open += 1
            self._turns.new_request()
            if self._journal is not None:
                self.tap.request_start = self._journal.next_id
            if self._outage is not None:
                self.tap.unchecked("session_store", f"{self._outage} What other replicas know is missing.")

    def leave(self) -> None:
        """End a request, and store all that is new. It may wait for the store."""
        with self._turnstile:
            self._open -= 1
            was_up = self._outage is None
            self._use_store(Journal.sync if self._open else Journal.return_ids)
            if was_up and self._outage is not None:
                self.tap.unchecked("session_store", f"{self._outage} Other replicas do not know of this request.")

    def end(self) -> None:
        """Write nothing more."""
        self._is_ended = True
        if self._is_built and not self.users:
            self.tap.close()

    @property
    def has_unsent(self) -> bool:
        return self._journal is not None and self._journal.has_unsent

    @property
    def is_shared(self) -> bool:
        """Whether the store was last seen working."""
        return self._journal is not None and self._outage is None

    @property
    def _is_too_long(self) -> bool:
        return self._max_events is not None and self._room < 0

    def is_ready(self, guard: Guard) -> bool:
        """Whether a request can begin without the conversation being learnt anew."""
        return not self._is_built or (guard is self.guard and not self._is_too_long)

    def intercept(self, event: Event) -> Decision | Awaitable[Decision | None] | None:
        if self.holds is not None and self.holds.is_notice(event):
            return None
        if self._journal is not None and event.kind in ACTS:
            return self._act(self._journal, event)
        self._adopt()
        return self._withheld(event) or self._checking.intercept(event)

    async def _act(self, journal: Journal, event: Event) -> Decision | None:
        is_call = event.kind is Kind.TOOL_CALL and event.arguments is not None
        question = Question(self.holds, event) if self.holds is not None and is_call else None
        await in_thread(lambda: self._use_store(Journal.sync))
        while True:
            with self._lock:
                self._adopt()
                known, checking = self._acts_known, self._checking
            if withheld := self._withheld(event):
                return withheld
            decision = await self._judged(checking, event, question)
            if decision is not None and not isinstance(decision, Rewrite):
                return decision
            if await in_thread(functools.partial(self._commit, journal, event, known)):
                return self._withheld(event) or decision
            await in_thread(self._start_over)

    def _start_over(self) -> None:
        """Forget a check that another replica's call has overtaken, since it may have spent the user's consent."""
        with self._lock:
            self._adopt()
            self._renew()
            self.conversation.learn_trace()

    async def _judged(self, checking: Offloading, event: Event, question: Question | None) -> Decision | None:
        token = ASKED.set(question)
        try:
            pending = checking.intercept(event)
            decision = await pending if inspect.isawaitable(pending) else pending
        finally:
            ASKED.reset(token)
        if question is None:
            return decision
        try:
            return await question.holds.settle(question, decision, self.guard.policy, self.tap.channel.record)
        except (StoreError, UsageError) as error:
            self.conversation.unchecked("session_store", f"{error} So this call is held.", event, hold=True)
            return Block(replacements.NOT_RUN, "its approval could not be read")

    def _commit(self, journal: Journal, event: Event, known: int) -> bool:
        """Returns False if the call must be checked again."""
        is_stored: list[bool] = []
        self._use_store(lambda _: is_stored.append(journal.commit(event, known)))
        return all(is_stored)

    def _withheld(self, event: Event) -> Block | None:
        """What `on_failure` makes of an event while the store is down."""
        if self._outage is None or event.data.get("answered_by") == NAME:
            return None
        policy, context = self.guard.policy, self.conversation.context
        if event.kind in ACTS:
            choice: str = policy.on_failure.calls if can_do_harm(event, context) else "pass"
        elif event.kind in DATA and event.text:
            choice = policy.on_failure.results
        else:
            choice = policy.on_failure.messages if event.kind in _SAID else "pass"
        if choice == "taint":
            context.unscanned.add(event.id)
        if choice != "hold":
            return None
        self.conversation.unchecked("session_store", f"{self._outage} So this {event.kind} is held.", event, hold=True)
        notice = replacements.NOT_RUN if event.kind in ACTS else replacements.WITHHELD
        return None if policy.watch_only else Block(notice, "insufficient_monitoring (session_store)")

    def _would_withhold(self, event: Event) -> bool:
        holds_all = self._outage is not None and self.guard.policy.on_failure.messages == "hold"
        return holds_all or self.conversation.would_withhold(event)

    def _use_store(self, step: Callable[[Journal], None]) -> None:
        if self._journal is None or self._is_ended or self._outage is not None:
            return
        try:
            self._describe(self._journal)
            step(self._journal)
        except (StoreError, UsageError) as error:
            self._fail(error)

    def _fail(self, error: Exception) -> None:
        self._outage = str(error).removesuffix(".") + "."
        _log.error("Session %r: %s", self.id, self._outage)

    def _describe(self, journal: Journal) -> None:
        if not self._is_built:
            return
        context = self.conversation.context
        if (agents := context.agents) != self._described:
            self._described = agents
            described = [map_strings(info.model_dump(), self._masker.text) for info in agents.values()]
            edges = [list(edge) for edge in context.system.edges] if context.system else []
            journal.describe({"agents": described, "edges": edges})

    def _hear(self, trace: Trace, event: Event) -> None:
        if trace is not self.tap.channel.trace:  # From a stream that has outlived its request and that one's tap.
            self.tap.channel.trace.events.append(event)
        self._room -= weight([event])
        if self._journal is not None and not self._is_ended:
            self._journal.add(event)
            self._write_soon()

    def _hear_hidden(self, turns: Record) -> None:
        if self._journal is not None and not self._is_ended:
            self._journal.add_hidden(map_strings(turns, self._masker.text))
            self._write_soon()

    def _write_soon(self) -> None:
        if not self._is_writing and self._outage is None:
            self._is_writing = True
            with contextlib.suppress(RuntimeError):  # The process is ending.
                contextvars.Context().run(_writers.submit, self._write)

    def _write(self) -> None:
        self._is_writing = False
        self._use_store(Journal.sync)

    def _refresh(self, guard: Guard) -> None:
        """Before a request on an idle conversation: read what other replicas have added, and take up a new policy."""
        self._outage = None
        known = self.tap.channel.trace if self._is_built else Trace()
        is_current = self._is_built and not self._is_stale and guard is self.guard
        if self._store is None or self._is_ended:
            if not is_current:
                known = known if self._is_built else self._earlier() or known
                self._build(guard, Trace(list(known.events), self.id, dict(known.meta)))
            return
        journal, start = self._connect(self._store)
        if start is not None:
            known, is_current = start, False
        news = journal.news()
        self._acts_known += sum(event.kind in ACTS for event in news)
        if is_current and news and _stand_alone(news, known) and journal.ends_with(news):
            known.meta = dict(journal.meta or known.meta)
            self._build(guard, known, news)
        elif news or not is_current:
            events = {event.id: event for event in (*known, *news)}
            events = {id: events[id] for id in list(journal.order) if id in events} | events
            self._build(guard, Trace(list(events.values()), self.id, dict(journal.meta or known.meta)))
        self.tap.kept(HiddenTurns).load(journal.new_hidden())

    def _connect(self, store: Store) -> tuple[Journal, Trace | None]:
        """The journal, read up to its end, and the trace to begin with if what this process knew no longer counts."""
        journal = self._journal = self._journal or Journal(store, self.id, self._masker.event)
        start = None
        try:
            try:
                journal.sync()
            except LogGoneError:
                journal = self._journal = Journal(store, self.id, self._masker.event)
                start, self._acts_known, self._described = Trace(), 0, None
                if self.holds is not None:
                    self.holds.clear()
                journal.sync()
            if journal.is_new and (earlier := self._earlier()):
                start = earlier
                journal.describe(earlier.meta)
                for event in earlier:
                    journal.add(event)
            journal.take_ids()
        except StoreError as error:
            self._fail(error)
            journal.guess_ids()
        return journal, start

    def _build(self, guard: Guard, trace: Trace, news: list[Event] | None = None) -> None:
        """Make the tap anew. With `news`, the guard's conversation on `trace` goes on, and learns only those."""
        channel, has_history = _SessionChannel(trace, self._journal), bool(trace.events)
        channel.subscribe(functools.partial(self._hear, trace))
        self._room = (self._room if news else self._max_events or 0) - weight(news or trace.events)
        if news:
            self.conversation.go_on(news, channel.record)
        tap, earlier = Tap(channel, agent_names=self._agent_names), self.tap if self._is_built else None
        tap.in_session, tap.only_watches = True, guard.policy.watch_only
        tap.on_unchecked = lambda *arguments: self.conversation.unchecked(*arguments)
        tap.would_withhold = None if self._hold_replies else self._would_withhold
        tap.agents = earlier.agents if earlier else {}
        if stored := system_of(trace):
            tap.agents.update({agent.name: agent for agent in stored.agents})
        self.tap, self.guard, self._turns, self._is_stale = tap, guard, Turns(tap), False
        if self.holds is not None:
            self.holds.learn(trace)
            tap.gate, tap.state[pausing.HELD] = HoldingGate(tap.channel, self.holds), self.holds
        if earlier is not None:
            tap.state[HiddenTurns] = earlier.kept(HiddenTurns)
            if self._was_shortened:
                tap.kept(Inputs).take_over(earlier.kept(Inputs))
            earlier.close()
        tap.kept(HiddenTurns).listener = self._hear_hidden if self._store is not None else None
        if not news:
            self._renew()
        tap.channel.interceptors += [self._turns, self, Answers(tap, self._turns), *guard.forecasting(tap)]
        self._follow_abort(trace.events)
        self._is_built = True
        if has_history and not self._is_too_long:
            self.conversation.learn_trace()  # Here, off the event loop.

    def _shorten(self) -> None:
        """Forget the least weighty of the older events, by learning the others anew."""
        tap, limit = self.tap, self._max_events or 0
        events = tap.channel.trace.events
        kept = retained(events, limit, self.guard.policy)
        forgotten, self._room = len(events) - len(kept), max(limit - weight(kept), limit // 2)
        if forgotten:
            tap.kept(Inputs)  # It must have seen every text, or it would take old ones for new turns.
            tap.kept(Results).keep_only({event.call_id for event in kept})
            tap.gate.ledger = Ledger(kept)
            events[:], self._was_shortened = kept, True
            self._masker.forget_unused(kept)
            if self._journal is not None:
                self._journal.keep_order_of(kept)
            self._renew()
            self.conversation.note(f"Forgot {forgotten:,} earlier events, to stay within max_session_events.")
        self.conversation.learn_trace()

    def _renew(self) -> None:
        """Make a conversation that learns the whole trace anew, alerts included."""
        with self._lock:
            conversation = self.guard.conversation(self.tap)
            conversation.masker = self._masker
            self.conversation, self._checking = conversation, Offloading(conversation, self.tap.channel.trace)

    def _adopt(self) -> None:
        """During a request: add the events that other replicas have stored to the trace."""
        if self._journal is None:
            return
        with self._lock:
            self.tap.kept(HiddenTurns).load(self._journal.new_hidden())
            if not (news := self._journal.news()):
                return
            trace = self.tap.channel.trace
            recent = {event.id for event in trace.events[-1000:]}
            trace.events += [event for id, event in {each.id: each for each in news}.items() if id not in recent]
            self._acts_known += sum(event.kind in ACTS for event in news)
            self._is_stale = True
            if self.holds is not None:
                self.holds.learn(news)
            self._follow_abort(news)
            if any(event.kind is Kind.ALERT for event in news):
                self._renew()

    def _follow_abort(self, events: list[Event]) -> None:
        if aborted := next((event for event in events if event.outcome is Outcome.ABORTED and event.steps), None):
            self.tap.channel.abort(aborted.steps[-1].reason, aborted.steps[-1].by)
