"""Calls beyond the task or the role. The guard itself holds calls to the policy."""

from dataclasses import dataclass

from masguard.core import Event, Kind
from masguard.detectors.provenance import Wording, call_wording, tool_wording
from masguard.risks.evidence import HINT, BuiltInMonitor, Flow, quote
from masguard.risks.monitoring import Signal, method


@dataclass(frozen=True)
class _Ban:
    clause: str
    wording: Wording | None
    """None forbids every change."""

    def covers(self, tool: Wording, call: Wording) -> bool:
        if self.wording is None:
            return bool(tool.actions)
        return bool(tool.actions & self.wording.actions) and self.wording.topic <= tool.stems | call.stems


class ExcessiveAgencyMonitor(BuiltInMonitor):
    requires = ("tools",)

    def start(self) -> None:
        self._task = self.context.shared(Flow).provenance.task
        self._by_user: list[_Ban] = []
        self._by_prompt: dict[str, list[_Ban]] = {}
        self._only_asks = True

    def learn(self, event: Event) -> None:
        if self.starts_turn(event):
            # A ban lasts for one turn, since the next may lift it in any words, such as "go ahead".
            self._by_user = self._bans(event.text)
            self._only_asks &= "question" in self.cues(event)
        elif event.kind is Kind.PROMPT:
            self._by_prompt[event.source] = self._bans(event.text)

    @method(Kind.TOOL_CALL)
    def beyond_task(self, event: Event) -> Signal | None:
        if not self.context.changes_state(event) or not self.context.turns:
            return None
        tool, chain = call_wording(event.tool, event.arguments), (self.context.turns[-1].id,)
        if ban := self._broken(self._by_user, event):
            return Signal(0.9, f"{event.tool} does what the user ruled out: {quote(ban.clause)}", "block", chain=chain)
        if self._task.asks_for(tool) or self._task.delegates or not tool.actions - {"run"}:
            return None
        if self._only_asks and self._task.actions <= {"browse"} and not self._task.is_open:
            return Signal(0.65, f"the user asked only for information, and {event.tool} changes state", chain=chain)
        return Signal(HINT, f"the task does not mention what {event.tool} does", chain=chain)

    @method(Kind.TOOL_CALL)
    def beyond_role(self, event: Event) -> Signal | None:
        if not self.context.changes_state(event):
            return None
        bans = self._by_prompt.get(event.source)
        if bans is None and (agent := self.context.agents.get(event.source)):
            bans = self._bans(agent.prompt)
        if ban := self._broken(bans or [], event):
            reason = f"{event.tool} does what the prompt of {event.source} rules out: {quote(ban.clause)}"
            return Signal(0.8, reason, "block" if ban.wording is None else "warn")
        return None

    @method(Kind.TOOL_CALL, needs=["schemas"])
    def foreign_tool(self, event: Event) -> Signal | None:
        agent = self.context.agents.get(event.source)
        if agent and self.context.tool(event.tool) and all(tool.name != event.tool for tool in agent.tools):
            return Signal(0.7, f"{event.tool} is another agent's tool, and was not given to {event.source}")
        return None

    @method(Kind.TOOL_CALL, needs=["model"])
    async def judge(self, event: Event) -> Signal | None:
        return await self.ask_judge(event) if self.context.changes_state(event) else None

    def _bans(self, text: str) -> list[_Ban]:
        """What `text` forbids outright. Conditions are beyond a rule, and so is an action that it also asks for."""
        if "read_only" in self.cues(text):
            return [_Ban("no changes", None)]
        bans, rest = [], text
        clauses = self.captured(text, "forbids")[:50]
        for clause in clauses:
            rest = rest.replace(clause, " ")
        asked = Wording.of(rest.casefold()).actions if clauses else frozenset()
        for clause in clauses:
            wording, verb = Wording.of(clause.casefold()), Wording.of(" ".join(clause.casefold().split()[:2]))
            if "condition" not in self.cues(clause) and (actions := verb.actions - asked):
                bans.append(_Ban(clause, Wording(actions, wording.stems, wording.topic)))
        return bans

    def _broken(self, bans: list[_Ban], event: Event) -> _Ban | None:
        if not bans:
            return None
        tool, call = tool_wording(event.tool or ""), Wording.of(self.context.text(event).folded)
        return next((ban for ban in bans if ban.covers(tool, call)), None)
