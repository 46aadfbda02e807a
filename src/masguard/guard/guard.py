"""The guard: one policy and one choice of monitors, for any number of conversations."""

import contextlib
import copy
import inspect
import itertools
import logging
from collections import ChainMap
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from masguard.adapters import Tap
from masguard.core import Event, Interceptor, Kind, SystemInfo, Trace
from masguard.core.alerts import Alert
from masguard.core.errors import UsageError
from masguard.core.policy import Policy
from masguard.core.sync import run_sync
from masguard.core.system import name_words
from masguard.guard.checks import EnabledChecks
from masguard.guard.conversation import Ask, Conversation
from masguard.guard.event_views import as_it_came
from masguard.guard.notifying import Notifier
from masguard.guard.policy_check import check_policy
from masguard.guard.selection import Choice, by_model, from_structure
from masguard.guard.telemetry import Telemetry
from masguard.models import Model
from masguard.risks.judge import Judge
from masguard.risks.monitoring import Context, Monitor, all_monitors, monitor_name

if TYPE_CHECKING:
    from masguard.forecast import Forecaster

_log = logging.getLogger("masguard")
_MOST_CHECKED = 100


class Guard:
    """Making one checks the policy and loads what the monitors need, so that no run has to wait for a download.

    `monitors` are names or Monitor classes; without them or `auto_select`, all are on. `auto_select` lets `model`
    choose from the description of `system`, or goes by its structure if there is no model. With `progressive`,
    specialists sleep until a cheap signal wakes them. `ask` gets each alert whose action is to ask a person, and
    returns True to let the event pass; without it the answer is no. `watch_only` withholds nothing. `forecast`
    is True, a forecaster or its folder, and stops agents' replies early. `MonitoringOptions` describes the rest.
    """

    def __init__(
        self,
        monitors: Iterable[str | type[Monitor]] | None = None,
        *,
        policy: Policy | Mapping[str, Any] | Path | str | None = None,
        model: Model | None = None,
        system: SystemInfo | None = None,
        auto_select: bool = False,
        progressive: bool = False,
        watch_only: bool = False,
        ask: Ask | None = None,
        forecast: "bool | Forecaster | Path | str" = False,
        on_alert: Callable[[Alert], Any] | None = None,
        webhook: str | None = None,
        log_alerts: bool = False,
        otel: Any = False,
        otel_content: bool = False,
        otel_metrics: Any = None,
    ) -> None:
        if monitors is not None and auto_select:
            raise UsageError("Give either monitors or auto_select, not both.")
        if ask is not None and not callable(ask):
            raise UsageError("ask must be a function that takes an alert and returns True to let its event pass.")
        policy = Policy.of(policy)
        self._watch_only = watch_only
        self.system = system
        self._progressive = progressive
        self._ask = ask
        self._notifier = Notifier(on_alert, webhook, log_alerts)
        metrics = bool(otel) if otel_metrics is None else otel_metrics
        self._telemetry = Telemetry(otel, metrics, otel_content) if otel or metrics else None
        self._judge = Judge(model) if model is not None else None
        known = all_monitors()
        if monitors is not None:
            named = dict(_named(monitors, known))
            known = ChainMap(named, cast(dict[str, type[Monitor]], known))
            choices = [Choice(name, True, "it was chosen by hand") for name in named]
        elif auto_select:
            choices = run_sync(by_model(known, system, model)) if model else from_structure(known, system)
        else:
            choices = [Choice(name, True, "all are on unless some are chosen") for name in known]
        self._known, self._chosen = known, choices
        self._apply(policy)
        self._forecaster: Forecaster | None = None
        if forecast:
            from masguard import forecast as forecasts

            self._forecaster = forecasts.Forecaster.of(forecast)

    def with_policy(self, policy: Policy) -> "Guard":
        """The same guard under another policy. Raises UsageError if that is bad."""
        guard = copy.copy(self)
        guard._apply(policy)
        return guard

    def _apply(self, policy: Policy) -> None:
        self.policy = policy.model_copy(update={"watch_only": True}) if self._watch_only else policy
        self._enabled = EnabledChecks(self._known, [each.monitor for each in self._chosen if each.on], self.policy)
        self.choices = [
            Choice(choice.monitor, False, "the policy switches it off")
            if choice.on and choice.monitor not in self._enabled.monitors
            else choice
            for choice in self._chosen
        ]
        self._enabled.prepare()
        self.warnings: list[str] = []
        """The policy's rules that can never apply, such as those on a misspelt tool."""
        self._checked_with: set[object] = set()
        self._check_names(self.system)

    def _check_names(self, system: SystemInfo | None) -> None:
        for problem in check_policy(self.policy, system):
            if problem.is_certain and problem.text not in self.warnings:
                self.warnings.append(problem.text)
                _log.warning("%s", problem.text)

    @property
    def monitors(self) -> list[str]:
        """The names of those that are on."""
        return list(self._enabled.monitors)

    def conversation(self, tap: Tap, system: SystemInfo | None = None) -> Conversation:
        """The interceptor for the conversation on `tap`. The caller puts it into the channel's chain.

        The channel's own trace stays as it is, since a scan reads it for leaks; `Conversation.trace` is the masked one.
        """
        channel = tap.channel
        context = Context(
            self.policy, system=system or self.system, met=tap.agents, judge=self._judge, can_ask=self._ask is not None
        )
        context.broken_at = channel.trace.broken_at
        conversation = Conversation(
            self._enabled,
            context,
            channel.trace,
            channel.record,
            progressive=self._progressive,
            ask=self._ask,
            notify=self._notifier.send,
        )
        groups: dict[tuple[bool, str], list[str]] = {}
        for choice in self.choices:
            groups.setdefault((choice.on, choice.reason), []).append(choice.monitor)
        noted = {note.text for note in channel.trace.of(Kind.NOTE)}  # A restored conversation has them already.
        for (on, reason), names in groups.items():
            if (text := f"{'On' if on else 'Off'}: {', '.join(names)}. Reason: {reason}.") not in noted:
                conversation.note(text, monitors=names, on=on)
        for warning in self.warnings:
            if warning not in noted:
                conversation.note(warning)
        return conversation

    @contextlib.contextmanager
    def observing(self, tap: Tap, conversation: Conversation) -> Iterator[None]:
        """For the length of a run or a request: makes its spans and metrics.

        Afterwards the policy's names are checked against the agents that acted, if no system was described before.
        """
        watching = self._telemetry and self._telemetry.watching(tap.channel, conversation.masker)
        with watching or contextlib.nullcontext():
            yield
        if self.system is None and len(self._checked_with) < _MOST_CHECKED and (met := tuple(tap.agents.values())):
            names = frozenset((agent.name, *(tool.name for tool in agent.tools)) for agent in met)
            if names not in self._checked_with:
                self._checked_with.add(names)
                self._check_names(SystemInfo(framework="trace", agents=met, complete=False))

    def forecasting(self, tap: Tap) -> list[Interceptor]:
        """With `forecast`, starts it on `tap`. The caller puts the result last in the channel's chain."""
        if self._forecaster is None:
            return []
        from masguard.guard.forecasting import Forecasting

        return [Forecasting(self._forecaster, tap)]

    def replay(
        self, events: Trace | Iterable[Event], *, system: SystemInfo | None = None, digests: bool = True
    ) -> Conversation:
        """Judge recorded events, each on what came before it alone. Read `alerts` and `not_evaluated` on the result.

        Nothing is changed and nobody is asked: an alert tells what the guard would do, and later events are judged
        as they were recorded. Events without an id get their position. `digests=False` says that the record does not
        show messages both as sent and as delivered.
        """
        conversation, waits = self._replaying(events, system, digests)
        if (first := next(waits, None)) is not None:
            run_sync(_wait_for(itertools.chain([first], waits)))
        return conversation

    async def a_replay(
        self, events: Trace | Iterable[Event], *, system: SystemInfo | None = None, digests: bool = True
    ) -> Conversation:
        conversation, waits = self._replaying(events, system, digests)
        await _wait_for(waits)
        return conversation

    def _replaying(
        self, events: Trace | Iterable[Event], system: SystemInfo | None, digests: bool
    ) -> tuple[Conversation, Iterator[Awaitable[Any]]]:
        """The conversation, and an iterator that drives it and yields whatever must be waited for."""
        stored = events if isinstance(events, Trace) else Trace()
        recorded = [event if event.id >= 0 else event.but(id=position) for position, event in enumerate(events)]
        ids = itertools.count(max((event.id for event in recorded), default=-1) + 1)
        trace = Trace([], stored.id, stored.meta, stored.broken_at)

        def record(event: Event) -> Event:
            trace.events.append(event := event.but(id=next(ids)))
            return event

        context = Context(
            self.policy, system=system or self.system or system_of(stored), judge=self._judge, digests=digests
        )
        context.broken_at = stored.broken_at
        conversation = Conversation(self._enabled, context, trace, record, progressive=self._progressive, ask=None)

        def drive() -> Iterator[Awaitable[Any]]:
            for event in recorded:
                if event.kind not in (Kind.ALERT, Kind.NOTE):
                    if inspect.isawaitable(decision := conversation.intercept(as_it_came(event))):
                        yield decision
                    trace.events.append(event)

        return conversation, drive()


def system_of(trace: Trace) -> SystemInfo | None:
    """The agents and edges that a guarded run stored with its trace."""
    try:
        return SystemInfo(framework="trace", agents=trace.meta["agents"], edges=trace.meta.get("edges", ()))
    except (KeyError, ValueError, TypeError):
        return None


async def _wait_for(waits: Iterable[Awaitable[Any]]) -> None:
    for waiting in waits:
        await waiting


def _named(
    monitors: Iterable[str | type[Monitor]], known: Mapping[str, type[Monitor]]
) -> Iterator[tuple[str, type[Monitor]]]:
    """A class goes by its own name in snake case."""
    for monitor in [monitors] if isinstance(monitors, str | type) else monitors:
        if isinstance(monitor, type) and issubclass(monitor, Monitor):
            yield "_".join(name_words(monitor.__name__)).removesuffix("_monitor"), monitor
        elif (name := monitor_name(monitor, *known)) in known:
            yield name, known[name]
        else:
            raise UsageError(f"The risk '{name}' has no monitor.")
