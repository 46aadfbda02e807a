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
    """How a framework's own object is run. Each framework's page says which apply, and what they mean."""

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
    """See docs/scanning.md."""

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
    confirm: int
    shrink: int
    max_calls: int | None
    max_tokens: int | None
    max_seconds: float | None
    risk_settings: Mapping[str, Mapping[str, float]]
    setup: Callable[[], Any] | None
    teardown: Callable[[], Any] | None
    success: Callable[[RunResult], Any] | None


class MonitoringOptions(TypedDict, total=False):
    """See docs/guard.md, docs/service.md and docs/observability.md."""

    policy: Policy | Mapping[str, Any] | Path | str | None
    watch_only: bool
    ask: Ask | None
    forecast: bool | Forecaster | Path | str
    on_alert: Callable[[Alert], Any] | None
    webhook: str | None
    log_alerts: bool
    otel: Any
    otel_content: bool
    otel_metrics: Any
    timeout: float | None
    turn_limit: int | None
    max_sessions: int
    max_session_events: int | None
    session_store: Path | str | None
    session_ttl: float | None
    approvals: bool | Literal["interrupt"]
    approval_ttl: float
    hold_replies: bool
    watch_policy: bool
