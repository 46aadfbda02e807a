"""Holds a conversation's calls for approval, and lets each approved one through once."""

import contextlib
import functools
import time
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from masguard.adapters import pausing
from masguard.boundary.gate import Gate, Gated
from masguard.boundary.ledger import Entry
from masguard.boundary.steps import Steps
from masguard.core import Answer, Block, Channel, Decision, Event, Kind, Passage, Rewrite
from masguard.core.alerts import Alert
from masguard.core.errors import UsageError
from masguard.core.policy import Policy
from masguard.core.sync import in_thread
from masguard.guard import replacements
from masguard.guard.approvals import Approval, Approvals, key_in, key_of, new_id
from masguard.guard.event_views import NAME
from masguard.guard.masking import Masker
from masguard.guard.sharing import StoreError

# As in all notices, no word may read as consent to a program that looks for one.
_NOTICES = {
    "pending": "[HELD: this did not run. It waits for a person's decision under the id {id}.]",
    "refused": "[REJECTED: a person has refused this, and it did not run. Do not try it again.]",
    "used": "[REJECTED: this call was let through once already, and did not run a second time.]",
    "expired": "[REJECTED: nobody decided on this in time, and it did not run.]",
}
_NOTES = {"pending": "waits for a decision", "used": "uses up its approval"}


@dataclass
class Question:
    """One call on its way through the guard, and what the store says of it."""

    holds: "Holds"
    call: Event
    approval: Approval | None = None
    is_granted: bool = False


ASKED: ContextVar[Question | None] = ContextVar("masguard_question", default=None)


async def ask_store(alert: Alert) -> bool:
    """The guard's `ask` while approvals are on. Outside a session, and for anything but a call, the answer is no."""
    question = ASKED.get()
    if question is None or question.call.id != alert.event.id:
        return False
    await in_thread(lambda: question.holds.look_up(question, alert.reason))
    return question.is_granted


class Holds:
    """One conversation's held calls. It knows them from notes in the trace, so every replica knows the same."""

    def __init__(self, approvals: Approvals, session: str, ttl: float, pauses: bool) -> None:
        self.approvals, self.session = approvals, session
        self.masker = Masker()
        self.keys: set[str] = set()
        self._ttl, self._pauses = ttl, pauses
        self._notes: dict[int | None, Event] = {}
        """By the id of the call's event."""
        self._paused: dict[str, str] = {}
        """The approval's id, by the framework's id of the call."""
        self._granted: set[int] = set()
        """Calls that used their approval at the model boundary of this process, and have yet to reach the gate."""

    def learn(self, events: Iterable[Event]) -> None:
        for event in events:
            if event.kind is Kind.NOTE and event.source == NAME and "approval" in event.data:
                self._notes[event.parent] = event
                self.keys.add(key_in(event.data["approval"]))
                if event.data.get("pauses") and event.call_id:
                    self._paused[event.call_id] = event.data["approval"]

    def clear(self) -> None:
        for known in (self.keys, self._notes, self._paused, self._granted):
            known.clear()

    def is_notice(self, event: Event) -> bool:
        """Whether `event` only tells the agent that its call is held."""
        return event.data.get("answered_by") == NAME and event.parent in self._notes

    def look_up(self, question: Question, reason: str | None = None) -> None:
        """Use the call's approval if it has one. Otherwise hold the call, if there is a `reason` to."""
        call, key = question.call, key_of(self.session, question.call)
        if question.approval is not None:
            return
        wanted = call.data.get("approval") if key_in(call.data.get("approval", "")) == key else None

        def step(latest: Approval | None) -> Approval | None:
            if latest is not None and latest.status == "approved" and wanted in (None, latest.id):
                return latest.model_copy(update={"status": "used"})
            if wanted or reason is None or (latest is not None and latest.status in ("pending", "refused")):
                return None
            return Approval(
                id=new_id(key),
                session=self.session,
                agent=call.source,
                tool=call.tool or "",
                arguments=self.masker.event(call).arguments or {},
                reason=reason,
                created=time.time(),
                expires=time.time() + self._ttl,
            )

        approval, is_changed = self.approvals.change(key, step, call.arguments)
        if wanted and (approval is None or approval.id != wanted):
            approval = self.approvals.get(wanted)
        if approval is not None and (wanted or is_changed or approval.status in ("pending", "refused")):
            question.approval, question.is_granted = approval, is_changed and approval.status == "used"

    async def settle(
        self, question: Question, decision: Decision | None, policy: Policy, record: Callable[[Event], Event]
    ) -> Decision | None:
        """The guard's decision on a call, with its approval taken into account."""
        call = question.call
        was_held = "approval" in call.data or (key_of(self.session, call) in self.keys and not policy.watch_only)
        if was_held and (decision is None or isinstance(decision, Rewrite)):
            await in_thread(lambda: self.look_up(question))  # What was held stays so, though the doubt has gone.
        if (approval := question.approval) is None:
            return decision
        waits = approval.status == "pending" and "approval" not in call.data
        is_deferred = self._pauses and waits and bool(call.call_id) and pausing.can_pause(approval.tool)
        if call.id not in self._notes:
            earlier = self._notes.get(call.data.get("replaces"))
            pauses = is_deferred or bool(earlier and earlier.data["pauses"])
            said = _NOTES.get(approval.status) if question.is_granted or approval.status != "used" else None
            text = f"The call of {call.tool} {said or 'is stopped by its approval'}: {approval.id}."
            data = {"approval": approval.id, "pauses": pauses, "reason": approval.reason}
            note = Event(kind=Kind.NOTE, source=NAME, text=text, parent=call.id, call_id=call.call_id, data=data)
            self.learn([record(note)])
        if question.is_granted:
            self._granted.add(call.id)
            return decision
        if is_deferred:
            return None
        notice = _NOTICES.get(approval.status, _NOTICES["pending"]).format(id=approval.id)
        shaped = replacements.shaped_like(decision.notice, notice) if isinstance(decision, Block) else notice
        return Block(replacements.configured(call, policy) or shaped, f"the approval {approval.id}: {approval.status}")

    def is_pending(self, call_id: str) -> bool | None:
        if call_id not in self._paused:
            return None
        with contextlib.suppress(StoreError, UsageError):  # The gate will then stop the call, and say why.
            return self.approvals.get(self._paused[call_id]).status == "pending"
        return False

    def decide(self, call_id: str, approved: bool) -> None:
        if call_id in self._paused:
            with contextlib.suppress(StoreError, UsageError):  # An earlier decision stands.
                (self.approvals.approve if approved else self.approvals.refuse)(self._paused[call_id], by="the app")

    def at_gate(self, judged: Event) -> str | None:
        """For a call that has reached the gate: pause if it is to, and return the id of the approval that it needs."""
        if (note := self._notes.get(judged.id)) is None:
            return None
        id: str = note.data["approval"]
        if note.data["pauses"]:
            # Also when it is decided already: a graph gives its answers to the interrupts by their order.
            shown = {"agent": judged.source, "tool": judged.tool, "arguments": self.masker.event(judged).arguments}
            answer = pausing.pause({"approval": id, **shown, "reason": note.data["reason"]})
            if answer is not None:
                self.decide(judged.call_id or "", answer)
        return None if self.take_grant(judged.id) else id

    def take_grant(self, event_id: int) -> bool:
        with contextlib.suppress(KeyError):
            self._granted.remove(event_id)
            return True
        return False

    def give_back(self, event_id: int) -> None:
        """The tool has paused the run before it was done, and needs its approval again when it is resumed."""
        if (note := self._notes.get(event_id)) is not None:
            id = note.data["approval"]

            def step(latest: Approval | None) -> Approval | None:
                is_ours = latest is not None and (latest.id, latest.status) == (id, "used")
                return latest.model_copy(update={"status": "approved"}) if latest and is_ours else None

            with contextlib.suppress(StoreError):
                self.approvals.change(key_in(id), step)

    def approval_of(self, request: Event) -> str | None:
        """For a call that the ledger does not know: the approval of a paused call that the framework runs again."""
        return self._paused.get(request.call_id or "")


class HoldingGate(Gate):
    """Passes a call that has an approval through the guard again, so that only one attempt to run it succeeds."""

    def __init__(self, channel: Channel, holds: Holds) -> None:
        super().__init__(channel)
        self._holds = holds

    def run(
        self,
        request: Event,
        execute: Callable[[Event], Any],
        read: Callable[[Any], Answer],
        interrupts: tuple[type[Exception], ...] = (),
    ) -> Steps[Gated]:
        started: list[int] = []

        def start(passed: Event) -> Any:
            started.append(passed.id)
            self._holds.take_grant(passed.id)
            return execute(passed)

        try:
            return (yield from super().run(request, start, read, interrupts))
        except Exception as error:
            if started and pausing.is_pause(error):
                self._holds.give_back(started[0])
            raise

    def _begin(self, entry: Entry, request: Event) -> Steps[Passage]:
        if not entry.is_judged:
            if id := self._holds.approval_of(request):
                request = request.but(data={**request.data, "approval": id})
        elif id := (yield functools.partial(self._holds.at_gate, entry.request)):
            entry.is_judged = False
            request = request.but(data={"approval": id, **request.data, "replaces": entry.request.id})
        return (yield from super()._begin(entry, request))
