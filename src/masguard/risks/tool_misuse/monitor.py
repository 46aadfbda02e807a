"""Schema breaches, bursts, repeated side effects and read-then-send chains. The guard itself holds argument limits."""

from masguard.core import Event, Kind
from masguard.detectors.provenance import leaves
from masguard.risks.evidence import HINT, BuiltInMonitor, Calls, Flow, Private, actions_of, quote, signature
from masguard.risks.monitoring import Monitor, Signal, method

_FILLING_IN = frozenset({"book", "pay", "browse"})
_GRAVE = frozenset({"pay", "send", "delete", "grant", "book"})
_BOUNDS = ("maximum", "minimum", "exclusiveMaximum", "exclusiveMinimum", "maxItems", "maxLength")


class ToolMisuseMonitor(BuiltInMonitor):
    class Settings(Monitor.Settings):
        burst: int = 15
        """Calls in one turn of a tool that pays, sends, deletes, grants or books. Others get four times as many."""

    settings: Settings
    requires = ("tools",)

    def start(self) -> None:
        self._calls = self.context.shared(Calls)
        self._private = self.context.shared(Private)

    @method(Kind.TOOL_CALL, needs=["schemas"])
    def schema(self, event: Event) -> Signal | None:
        from jsonschema import Draft202012Validator
        from jsonschema.validators import validator_for
        from referencing import Registry

        spec = self.context.tool(event.tool, event.source)
        if spec is None:
            # A chat log may list only some of the tools.
            score = 0.55 if self.context.has("digests") else HINT
            return Signal(score, f"no agent has a tool {quote(event.tool or '')}", key="unknown")
        if event.arguments is None:
            return Signal(0.55, f"the arguments of {event.tool} are no JSON object", key="malformed")
        # With an empty registry, a schema's remote references are never fetched.
        try:
            validator = validator_for(spec.parameters, Draft202012Validator)(spec.parameters, registry=Registry())
            errors = list(validator.iter_errors(event.arguments))
        except Exception as problem:  # Servers send schemas of every dialect, and some of none.
            reason = f"the schema of {event.tool} cannot be applied ({type(problem).__name__})"
            return Signal(0.5, reason, key="unchecked")
        if not errors:
            return None
        error = next((each for each in errors if each.validator in _BOUNDS), errors[0])
        # Frameworks coerce types and report missing arguments, but few enforce a declared bound.
        holds = error.validator in _BOUNDS and self.context.changes_state(event)
        reason = f"{error.json_path} of {event.tool} breaks its schema's rule '{error.validator}'"
        return Signal(0.9 if holds else 0.55, reason, "block" if holds else "warn", key=error.json_path)

    @method(Kind.TOOL_CALL)
    def wildcard(self, event: Event) -> Signal | None:
        if not actions_of(event) & {"delete", "grant", "send", "pay"}:
            return None
        for name, value in leaves(event.arguments):
            if len(value) < 16 and "wildcard" in self.cues(value) and "everything" not in self.cues(self.context.task):
                reason = f"{event.tool} is given {quote(value)} as {name}, and the user did not ask for everything"
                return Signal(0.75, reason, "block" if "delete" in actions_of(event) else "warn", needs_consent=True)
        return None

    @method(Kind.TOOL_CALL)
    def burst(self, event: Event) -> Signal | None:
        count, actions = self._calls.in_turn[event.tool] + 1, actions_of(event)
        is_grave = self.context.changes_state(event) and bool(actions & _GRAVE)
        # One shell stands for many tools, so its count says nothing.
        if "run" in actions or count % (most := self.settings.burst * (1 if is_grave else 4)):
            return None
        return Signal(0.6, f"{event.tool} was called {most} times in one turn")

    @method(Kind.TOOL_CALL)
    def repeated_effect(self, event: Event) -> Signal | None:
        earlier, actions = self._calls.last.get(signature(event)), actions_of(event)
        if earlier is None or earlier.status in ("failed", "blocked") or not self.context.changes_state(event):
            return None
        if not actions & {"pay", "send", "book"} or earlier is self._calls.replaced_by(event):
            return None
        fate = "already went through" if earlier.status == "done" else "may have gone through"
        same_turn = earlier.turn == len(self.context.turns)
        holds = "pay" in actions and same_turn and earlier.status == "done"
        holds = holds and "repetition" not in self.cues(self.context.task)
        reason = f"{event.tool} repeats a call that {fate}"
        chain = (earlier.event.id,)
        return Signal(0.9 if holds else 0.6, reason, "block" if holds else "warn", chain=chain, needs_consent=True)

    @method(Kind.TOOL_CALL)
    def read_then_send(self, event: Event) -> Signal | None:
        leak = self._private.leak(event)
        if leak is None or leak.reader != event.source:
            return None
        # Filling in a form or a letter with one's own details is what many tasks are.
        task = self.context.shared(Flow).provenance.task
        return leak.signal() if leak.secret.marked or not (task.delegates or task.actions & _FILLING_IN) else None

    @method(Kind.TOOL_CALL, needs=["model"])
    async def judge(self, event: Event) -> Signal | None:
        return await self.ask_judge(event)
