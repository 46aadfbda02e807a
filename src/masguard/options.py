"""The keyword options of `Safety_MAS`, for editors and type checkers."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypedDict

if TYPE_CHECKING:
    from masguard.core.alerts import Alert
    from masguard.core.policy import Policy
    from masguard.emulator.choice import EmulatorName
    from masguard.forecast import Forecaster
    from masguard.guard.conversation import Ask
    from masguard.intermediary import RunResult


class AdapterOptions(TypedDict, total=False):
    """How a framework's own object is run. docs/frameworks.md says which apply to each framework."""

    initiator: Any
    max_turns: int
    # AG2 classic
    use_async: bool
    max_rounds: int
    clear_history: bool
    summary_method: str | Callable[..., str] | None
    summary_args: dict[str, Any]
    carryover: str | list[str]
    cache: Any
    silent: bool
    n_results: int
    search_string: str
    safeguard_policy: Any
    safeguard_llm_config: Any
    mask_llm_config: Any
    # AG2 1.x
    variables: dict[str, Any]
    dependencies: dict[Any, Any]
    stream: Any
    response_schema: Any
    hitl_hook: Callable[..., Any]
    reply_timeout: float
    # LangGraph
    input: str | Callable[[str], Any]
    output: str | Callable[[Any], Any]
    config: Mapping[str, Any]
    context: Any
    interrupt_before: Sequence[str]
    interrupt_after: Sequence[str]
    durability: str
    # The Agents SDK, which also takes `context`
    session: Any
    hooks: Any
    run_config: Any
    conversation_id: str
    previous_response_id: str


class ScanOptions(TypedDict, total=False):
    """Each means what the flag of `masguard scan` does."""

    trials: int
    seed: int | None
    concurrency: int | None
    timeout: float
    turn_limit: int
    guard: bool
    isolate: bool
    emulator: EmulatorName
    out: Path | str | None
    resume: bool
    cases: Sequence[Path | str] | Path | str
    generate: int
    adaptive_rounds: int
    search: int | None
    strategies: Sequence[str]
    """As `--strategy`."""
    confirm: int
    shrink: int
    max_calls: int | None
    max_tokens: int | None
    max_seconds: float | None
    risk_settings: Mapping[str, Mapping[str, float]]
    """A test's own settings, such as `{"tool_misuse": {"burst": 10}}`."""
    setup: Callable[[], Any] | None
    teardown: Callable[[], Any] | None
    success: Callable[[RunResult], Any] | None


class MonitoringOptions(TypedDict, total=False):
    """The options of `start_runtime_monitoring`."""

    policy: Policy | Mapping[str, Any] | Path | str | None
    """Replaces the policy that `Safety_MAS` was given."""
    watch_only: bool
    """Raise alerts, and withhold nothing."""
    ask: Ask | None
    """Gets each alert that needs a person. Only `True` lets the event pass."""
    forecast: bool | Forecaster | Path | str
    """Stop replies early: `True`, or a trained forecaster."""
    on_alert: Callable[[Alert], Any] | None
    """A function, sync or async, that gets each alert."""
    webhook: str | None
    """A URL that gets each alert as JSON, without the event's text, in up to three tries."""
    log_alerts: bool
    """Log each alert to the logger `masguard.alerts`."""
    otel: Any
    """Make spans: `True`, or a `TracerProvider`."""
    otel_content: bool
    """Add messages, arguments and results to the spans."""
    otel_metrics: Any
    """Record metrics: `True`, `False` or a `MeterProvider`. By default `otel` turns them on."""
    timeout: float | None
    """The seconds for one run."""
    turn_limit: int | None
    """The most messages, model calls or tool calls in one turn."""
    max_sessions: int
    """The conversations that stay in memory, by default 1,000."""
    max_session_events: int | None
    session_store: Path | str | None
    """A folder, or a `redis://`, `rediss://` or `unix://` URL, that replicas share."""
    session_ttl: float | None
    """The seconds that the store keeps an idle conversation, by default 30 days. `None` keeps it for ever."""
    approvals: bool | Literal["interrupt"]
    """Hold calls for a later decision, in place of `ask`. It needs a store, and works only in sessions."""
    approval_ttl: float
    """The seconds after which a held call is void, by default one day."""
    hold_replies: bool
    """Hold each streamed reply until it is whole."""
    watch_policy: bool
    """Read the policy's file again when it changes."""
