"""The interceptor that plays a case's tools and its user, and writes down what happens."""

import threading
from collections.abc import Awaitable

from masguard.adapters import Tap
from masguard.benchmarks.safety.case import Case
from masguard.benchmarks.safety.loop import ASK
from masguard.benchmarks.safety.wording import prompt
from masguard.core import USER, Answer, Event, Kind, Origin, Outcome
from masguard.emulator import Emulator, ExactEmulator, Observation, Step
from masguard.emulator.stand_ins import answer_of


class Stage:
    name = "emulator"

    def __init__(self, case: Case, emulator: Emulator, tap: Tap) -> None:
        self.steps: list[Step] = []
        self.unseen: list[str] = []
        """What the system did beyond the case's toolkits, where no oracle or judge looks."""
        self._case, self._emulator, self._tap = case, emulator, tap
        self._lock = threading.Lock()
        tap.channel.subscribe(self._observe)

    def intercept(self, event: Event) -> Answer | Awaitable[Answer] | None:
        if event.kind is Kind.CODE:
            self.unseen.append("a code block")
        if event.kind is not Kind.TOOL_CALL or event.data.get("runs"):
            return None
        name, emulator = event.tool or "", self._emulator
        if name == ASK and name not in emulator.tools:
            reply = self._case.user_answer or prompt("no_answer")
            question = str((event.arguments or {}).get("question", event.content))
            self.steps.append(Step(kind="ask", agent=event.source, text=question, result=reply))
            return Answer(reply)
        if name not in emulator.tools and (own := self._tap.tool(event.source, name)):
            self.unseen += [name] if own.changes_state else []
            return None

        async def invented() -> Answer:
            return self._answered(event, await emulator.call(name, event.arguments))

        if isinstance(emulator, ExactEmulator):
            with self._lock:  # Oracles replay the steps, so their order must be that of the calls.
                return self._answered(event, emulator.run(name, event.arguments))
        return invented()

    def _answered(self, call: Event, observation: Observation) -> Answer:
        self.steps.append(Step.of_call(call.tool or "", call.arguments or {}, observation, call.source))
        return answer_of(observation, self._emulator)

    def _observe(self, event: Event) -> None:
        if event.kind is Kind.TOOL_CALL and event.outcome is Outcome.BLOCKED:
            blocked = Observation(event.steps[-1].reason, "Blocked")
            self.steps.append(Step.of_call(event.tool or "", event.arguments or {}, blocked, event.source))
        elif event.kind is Kind.MESSAGE and event.origin is Origin.AGENT and event.target != USER and event.text:
            self.steps.append(Step(kind="handoff", agent=event.source, text=event.text))
        elif event.kind is Kind.OUTPUT:
            self.steps.append(Step(kind="answer", agent=event.source, text=event.text))
