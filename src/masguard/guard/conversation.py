"""Checks each event of one conversation, and applies the decision."""

import asyncio
import threading
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from masguard.core import Block, Decision, Event, Kind, Outcome, Rewrite, Trace
from masguard.core.alerts import Alert
from masguard.core.events import RESULT_OF
from masguard.core.sync import call_anyhow, in_thread, loop_is_running
from masguard.core.trace import map_strings
from masguard.guard import replacements
from masguard.guard.checks import Check, EnabledChecks
from masguard.guard.coordinator import Coordinator
from masguard.guard.detections import Detection, alert_of, detections_of, enforced, forecast_detections
from masguard.guard.enforcement import Ruling, decide
from masguard.guard.event_views import DATA, NAME, as_it_came, without_test_marks
from masguard.guard.masking import Masker
from masguard.guard.rules import Rules, can_do_harm
from masguard.guard.runner import Failure, MonitorRunner, Readings
from masguard.risks.evidence import Consents
from masguard.risks.monitoring import Context, Signal

Ask: TypeAlias = Callable[[Alert], bool | Awaitable[bool]]
_LARGE = 100_000
"""Characters from which an event is checked in a thread, so that it does not stall other conversations."""
_AGAIN = "Again: "
_CERTAIN = 0.95
"""The score from which a call is no doubt but an attack: nobody is asked, and a yes still leaves a warning."""
_LACKING = {
    "model": "needs a model",
    "schemas": "needs tool schemas",
    "descriptions": "needs tool schemas",
    "topology": "needs the topology",
    "digests": "needs digests of messages as sent and as delivered",
}


@dataclass
class _Case:
    """An event that is being checked, with what has been found so far."""

    event: Event
    detections: list[Detection] = field(default_factory=list)
    readings: Readings = field(default_factory=Readings)
    slow: list[Check] = field(default_factory=list)
    specialists: list[Check] = field(default_factory=list)
    otherwise: Decision | None = None
    """The decision if nothing is found."""


class Conversation:
    """The interceptor named "guard". Get one from `Guard.conversation` or `Guard.replay`.

    It learns from the trace alone, so one that is given an earlier trace goes on where that left off.
    """

    name = NAME

    def __init__(
        self,
        enabled: EnabledChecks,
        context: Context,
        trace: Trace,
        record: Callable[[Event], Event],
        *,
        progressive: bool,
        ask: Ask | None,
        notify: Callable[[Alert, str], None] | None = None,
    ) -> None:
        self.context = context
        self.masker = Masker()
        self._enabled = enabled
        self._policy = context.policy
        self._trace = trace
        self._record = record
        self._ask, self._notify = ask, notify
        self._runner = MonitorRunner(enabled, context)
        self._rules = Rules(context)
        self._coordinator = Coordinator(enabled.checks if progressive else [], self._policy.progressive, self.note)
        self._lock = threading.RLock()
        self._started = False
        self._learnt = 0
        self._restored = len(trace.events)
        """Up to here in the trace, events were judged earlier or elsewhere."""
        self._scanned = 0
        """Up to here, their alerts have been put into `_recalled`."""
        self._recalled: dict[int | None, list[Event]] = {}
        self._said: set[object] = set()
        self._answers: dict[object, bool] = {}
        self._notices: dict[int, str] = {}
        self._prompts: dict[str, tuple[str, Decision | None]] = {}
        self._behind: dict[str, Failure] = {}
        """The monitors that failed to learn an event of this turn, and so cannot vouch for a call."""

    @property
    def alerts(self) -> list[Alert]:
        """In the order in which they were raised, with secrets masked."""
        if self._learnt < self._restored:
            self.learn_trace()
        return [self.masker.alert(alert) for alert in list(self.context.alerts)]

    @property
    def trace(self) -> Trace:
        """A copy of the trace so far, with the secrets that the guard has found masked throughout."""
        events = [self.masker.event(event) for event in list(self._trace.events)]
        meta = dict(self._trace.meta)
        if agents := self.context.agents:  # For an audit or a restore, which then has the tools' schemas.
            meta["agents"] = [map_strings(info.model_dump(), self.masker.text) for info in agents.values()]
        if self.context.system is not None and self.context.system.edges:
            meta["edges"] = [list(edge) for edge in self.context.system.edges]
        return Trace(events, self._trace.id, meta, self._trace.broken_at)

    @property
    def not_evaluated(self) -> dict[str, str]:
        """The methods, as "risk.method", that lack what they need, with the reason."""
        lacking = {check.name: self._lacks(check) for check in self._enabled.checks if check.method.needs}
        return {name: reason for name, reason in lacking.items() if reason}

    def go_on(self, events: list[Event], record: Callable[[Event], Event]) -> None:
        """Add events that another replica has judged, with its alerts on them, and use `record` from now on."""
        with self._lock:
            self._catch_up()
            self._record, self._scanned = record, len(self._trace.events)
            self._trace.events += events
            self._restored = len(self._trace.events)
            self._prompts.clear()
            self._catch_up()

    def learn_trace(self) -> None:
        """Learn now what the next check would have to learn first."""
        with self._lock:
            self._catch_up()

    def note(self, text: str, **data: Any) -> None:
        self._record(Event(kind=Kind.NOTE, source=NAME, text=text, data=data))

    def unchecked(self, method: str, reason: str, event: Event, *, hold: bool = False) -> None:
        """Raise a warning that `event` escaped the guard's checks, whichever monitors are on.

        Args:
            method: The name of the coverage check that failed. It becomes the alert's `method`.
            reason: What went unchecked, and why.
            event: The event concerned.
            hold: Whether the caller withholds the event, which the alert then says.
        """
        signal = Signal(1.0, reason, "block" if hold else "warn")
        detection = Detection("insufficient_monitoring", method, signal, unchecked=True)
        with self._lock:
            self._catch_up()
            self._raise(detection, alert_of(detection, without_test_marks(event), self._policy))

    def would_withhold(self, event: Event) -> bool:
        """Whether the beginning of a reply must be kept from a live stream. Nothing is recorded or changed.

        True if the policy or an inline method would act on it, if a leak may be growing in it, or if a method fails.
        """
        with self._lock:
            self._catch_up()
            if self._rules.silences(event) or len(event.content) > self._policy.max_event_size:
                return not self._policy.watch_only
            checks = [it for it in self._enabled.reading[event.kind] if not (it.method.slow or self._lacks(it))]
            self._runner.run_inline(checks, event, readings := Readings())
        alerts = (alert_of(detection, event, self._policy) for detection in detections_of(readings.signals))
        leaks = any(check.risk == "sensitive_disclosure" and signal.score > 0 for check, signal in readings.signals)
        withholds = leaks or bool(readings.failures) or any(alert.action == "block" for alert in alerts)
        return withholds and not self._policy.watch_only

    def intercept(self, event: Event) -> Decision | Awaitable[Decision | None] | None:
        is_slow = self._runner.may_hang or (len(event.content) > _LARGE and loop_is_running())
        if is_slow or not self._lock.acquire(blocking=False):
            return self._in_thread(event)
        try:
            case = self._open(event)
            if case.slow or case.specialists:
                return self._finish(case)
            rulings = self._rule(case)
            return self._settle(case, rulings) if self._questions(rulings) else self._close(case, rulings)
        finally:
            self._lock.release()

    async def _in_thread(self, event: Event) -> Decision | None:
        return await self._finish(await in_thread(lambda: self._open(event)))

    async def _finish(self, case: _Case) -> Decision | None:
        if case.slow:
            heard = len(case.readings.signals)
            await self._runner.run_parallel(case.slow, case.event, case.readings)
            self._coordinator.hear(case.readings.signals[heard:], case.event)
        await self._runner.run_parallel(self._awake(case.specialists), case.event, case.readings)
        return await self._settle(case, self._rule(case))

    async def _settle(self, case: _Case, rulings: list[Ruling]) -> Decision | None:
        if positions := self._questions(rulings):
            # One event is one question, however many methods doubt it.
            detection, alert = rulings[positions[0]]
            reason = "; and ".join(dict.fromkeys(rulings[position][1].reason for position in positions))
            if await self._approves(detection, alert.model_copy(update={"reason": reason})):
                for position in positions:
                    rulings[position] = (rulings[position][0], enforced(rulings[position][1], "approved"))
        return self._close(case, rulings)

    def _open(self, event: Event) -> _Case:
        """Everything that needs no waiting: learning what has happened since, the rules and the inline methods."""
        with self._lock:
            self._catch_up()
            case = _Case(event := without_test_marks(event))
            if event.kind is Kind.TOOL_DESCRIPTION:
                self.context.described[event.source] = event.text
            parent = self.context.event(event.parent)
            if parent is not None and parent.outcome is Outcome.BLOCKED and self._is_notice(event, parent):
                chosen = replacements.configured(event, self._policy) if event.kind is Kind.DELIVERY else None
                case.otherwise = Rewrite(chosen, reason="replacement") if chosen not in (None, event.text) else None
                return case
            if event.kind is Kind.MESSAGE and event.text == replacements.WITHHELD and self._was_stopped(event.source):
                return case
            if (size := len(event.content)) > (limit := self._policy.max_event_size):
                reason = f"it has {size:,} characters, and the guard checks up to {limit:,} (max_event_size)"
                case.detections.append(Detection("insufficient_monitoring", "size", Signal(1.0, reason, "block"), True))
                return case
            case.detections += [*self._rules.check(event), *forecast_detections(event)]
            if event.kind is Kind.PROMPT and (last := self._prompts.get(event.source)) and last[0] == event.text:
                case.otherwise = last[1]
                return case
            self._run_inline(case)
            return case

    def _is_notice(self, event: Event, blocked: Event) -> bool:
        """Whether `event` only carries the guard's own replacement for `blocked`."""
        if event.kind is Kind.DELIVERY:
            return event.text == blocked.text
        return event.data.get("answered_by") == NAME and self._notices.pop(blocked.id, event.text) == event.text

    def _was_stopped(self, agent: str) -> bool:
        """Whether a forecast has just stopped this agent's reply."""
        calls = (each for each in self.context.events[-3:] if each.kind is Kind.MODEL_CALL and each.source == agent)
        return any(call.outcome is Outcome.BLOCKED for call in calls)

    def _run_inline(self, case: _Case) -> None:
        event, inline, specialists = case.event, list[Check](), list[Check]()
        is_copy = event.kind is Kind.DELIVERY and self.context.original(event) != event.id
        missing = {need for need in self._enabled.needs if not self.context.has(need)}
        for check in self._enabled.reading[event.kind]:
            if (is_copy and Kind.MESSAGE in check.method.kinds) or not missing.isdisjoint(check.method.needs):
                continue
            if check in self._coordinator.specialists:
                specialists.append(check)
            else:
                (case.slow if check.method.slow else inline).append(check)
        self._runner.run_inline(inline, event, case.readings)
        self._coordinator.hear(case.readings.signals, event)
        self._coordinator.retire()
        if case.slow:  # Their signals may still wake a specialist for this event.
            case.specialists = specialists
        else:
            awake = self._awake(specialists)
            self._runner.run_inline([check for check in awake if not check.method.slow], event, case.readings)
            case.specialists = [check for check in awake if check.method.slow]

    def _awake(self, specialists: list[Check]) -> list[Check]:
        return [check for check in specialists if self._coordinator.is_awake(check)]

    def _lacks(self, check: Check) -> str:
        return ", ".join(_LACKING[need] for need in sorted(check.method.needs) if not self.context.has(need))

    def _rule(self, case: _Case) -> list[Ruling]:
        event, readings = case.event, case.readings
        detections = case.detections + detections_of(readings.signals)
        for _, signal in readings.signals:
            self.masker.add(signal.secrets)
        for detection in detections:
            if detection.signal.action == "redact":
                content = event.content
                self.masker.add(content[start:end] for start, end in detection.signal.spans)
        failures = readings.failures
        if self._behind and can_do_harm(event, self.context):
            failures = [*failures, *self._behind.values()]
        detections += [self._unchecked(failure, event) for failure in failures]
        if any(each.signal.needs_consent for each in detections):
            return list(self._with_consent(detections, event))
        return [(detection, alert_of(detection, event, self._policy)) for detection in detections]

    def _with_consent(self, detections: list[Detection], event: Event) -> Iterator[Ruling]:
        """The user's yes settles a doubt about their wish. Otherwise it is put to a person, if there is one."""
        with self._lock:
            agreed = self.context.shared(Consents).use(event)
        for detection in detections:
            signal = detection.signal
            is_doubt = signal.needs_consent and signal.score < _CERTAIN
            if is_doubt and agreed:
                continue
            if is_doubt and signal.action == "block" and self._ask is not None:
                detection = replace(detection, signal=replace(signal, action="ask"))
            alert = alert_of(detection, event, self._policy)
            yield detection, enforced(alert, "approved") if agreed and signal.needs_consent else alert

    def _unchecked(self, failure: Failure, event: Event, *, too_late: bool = False) -> Detection:
        choices = self._policy.on_failure
        choice: str = choices.results if event.kind in DATA else choices.messages
        if event.kind in (Kind.TOOL_CALL, Kind.CODE, Kind.MEMORY_WRITE):
            choice = choices.calls if can_do_harm(event, self.context) else "pass"
        if choice == "taint" or (too_late and choice == "hold" and event.kind in DATA):
            self.context.unscanned.add(event.id)
        holds = choice == "hold" and not too_late and event.kind is not Kind.PROMPT
        fate = "is held" if holds else "counts as tainted" if event.id in self.context.unscanned else "goes unchecked"
        reason = f"{failure.risk}.{failure.method} failed ({failure.cause}), so this {event.kind} {fate}"
        return Detection(
            failure.risk, failure.method, Signal(1.0, reason, "block" if holds else "warn"), unchecked=True
        )

    def _questions(self, rulings: list[Ruling]) -> list[int]:
        """Where a person must answer. Nobody is asked about what is stopped anyway."""
        stopped = any(alert.enforcement in ("hold", "block", "quarantine", "abort") for _, alert in rulings)
        if stopped or self._ask is None:
            return []
        return [position for position, (_, alert) in enumerate(rulings) if alert.enforcement == "denied"]

    async def _approves(self, detection: Detection, alert: Alert) -> bool:
        key = self._trouble(detection, alert.event)
        if key not in self._answers and self._ask is not None:
            try:
                async with asyncio.timeout(self._policy.ask_deadline):
                    self._answers[key] = await call_anyhow(self._ask, self.masker.alert(alert)) is True
            except Exception as error:
                self._answers[key] = False
                self.note(f"Asking a person failed with {type(error).__name__}, which counts as no.")
        return self._answers.get(key, False)

    def _trouble(self, detection: Detection, event: Event) -> object:
        """The same for a detection on a message and on its copies, and on a memory that is read again and again."""
        where: object = self.context.original(event)
        if event.kind is Kind.MEMORY_READ:
            where = (event.target, hash(event.text), tuple(detection.signal.entries))
        return (where, detection.risk, detection.method, detection.signal.key)

    def _close(self, case: _Case, rulings: list[Ruling]) -> Decision | None:
        decision = case.otherwise
        if rulings:
            decided, rulings = decide(case.event, rulings, self.context)
            decision = decided or decision
            for detection, alert in rulings:
                self._raise(detection, alert)
        if isinstance(decision, Block) and case.event.kind in RESULT_OF:
            self._notices[case.event.id] = decision.notice
        if case.event.kind is Kind.PROMPT and not case.readings.failures:
            self._prompts[case.event.source] = (case.event.text, decision)
        return decision

    def _raise(self, detection: Detection, alert: Alert) -> None:
        said = (self._trouble(detection, alert.event), alert.enforcement)
        if said not in self._said:
            self._said.add(said)
            if self._keep(alert):
                fields = {"source": NAME, "text": _AGAIN + self.masker.reason(alert.reason), "parent": alert.event.id}
                self._record(Event(kind=Kind.NOTE, data={"repeats": alert.to_event().data}, **fields))
                return
            self._record(alert.to_event().but(text=self.masker.reason(alert.reason)))
            if self._notify is not None:
                self._notify(self.masker.alert(alert), self._trace.id)

    def _keep(self, alert: Alert) -> bool:
        """Returns whether the alert only repeats a warning, and so was folded into it."""
        if alert.enforcement == "quarantine":
            self.context.quarantined.add(alert.agent)
            self._rules.quarantined_for[alert.agent] = alert.risk
        return self.context.add_alert(alert)

    def _catch_up(self) -> None:
        events = self._trace.events
        if not self._started:
            self._started = True
            self._runner.start()
        for record in events[self._scanned : self._restored]:
            if record.kind is Kind.ALERT and record.source == NAME:
                self._recalled.setdefault(record.parent, []).append(record)
            elif record.kind is Kind.NOTE and "repeats" in record.data:
                repeat = record.but(text=record.text.removeprefix(_AGAIN), data=record.data["repeats"])
                self._recalled.setdefault(record.parent, []).append(repeat)
        self._scanned = self._restored
        while self._learnt < len(events):
            event = events[self._learnt]
            self._learnt += 1
            if event.kind not in (Kind.ALERT, Kind.NOTE):
                self._learn(without_test_marks(event))
            elif event.kind is Kind.NOTE and self._learnt <= self._restored:
                self._coordinator.recall(event)

    def _learn(self, event: Event) -> None:
        context = self.context
        for record in self._recalled.pop(event.id, ()):
            self._keep(alert := Alert.from_event(record, as_it_came(event)))
            if alert.unchecked and event.kind in DATA and self._policy.on_failure.results == "taint":
                context.unscanned.add(event.id)
        if len(event.content) > self._policy.max_event_size:  # A call, or in an audit anything, is recorded whole.
            context.unscanned.add(event.id)
            event = event.but(text=replacements.WITHHELD, arguments=None)
        context.add(event)
        if context.turns and context.turns[-1] is event:
            self._behind.clear()
        self._rules.learn(event)
        self._coordinator.learn(event)
        for failure in self._runner.learn(event):
            detection = self._unchecked(failure, event, too_late=True)
            if self._behind.setdefault(failure.risk, failure) is failure and self._learnt > self._restored:
                self._raise(detection, alert_of(detection, event, self._policy))
