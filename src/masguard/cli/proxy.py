"""`masguard proxy`."""

import contextlib
import json
import logging
import signal
from pathlib import Path
from typing import Annotated

import typer

from masguard.cli import options
from masguard.cli.guarding import Monitors, Progressive, alert_text, line
from masguard.core.errors import UsageError, require


def proxy(
    upstream: Annotated[str, typer.Option(metavar="URL", help="The base URL that the app had before.")],
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free port.")] = 8787,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    policy: options.PolicyFile = None,
    watch_only: Annotated[bool, typer.Option("--watch-only", help="Raise alerts, but withhold nothing.")] = False,
    hold_replies: Annotated[
        bool, typer.Option("--hold-replies", help="Send no part of a stream until the whole reply has passed.")
    ] = False,
    monitor: Monitors = None,
    progressive: Progressive = False,
    forecast: options.Forecasts = False,
    forecaster: options.ForecasterFolder = None,
    model: options.ModelName = None,
    base_url: options.BaseUrl = None,
    agent: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=SIGN", help="Name the agent with this tool or phrase of a prompt. Repeatable."),
    ] = None,
    session_store: Annotated[
        str | None, typer.Option(help="A folder or a redis:// URL for the conversations, which replicas can share.")
    ] = None,
    approvals: Annotated[
        bool,
        typer.Option("--approvals", help="Hold calls that need a person in --session-store, for `masguard approvals`."),
    ] = False,
    watch_policy: Annotated[
        bool, typer.Option("--watch-policy", help="Load --policy again when it changes. A bad one is not used.")
    ] = False,
    max_sessions: Annotated[int, typer.Option(min=1, help="Conversations that stay in memory.")] = 1000,
    out: Annotated[Path | None, typer.Option(help="A folder that gets each conversation's trace.")] = None,
    webhook: Annotated[str | None, typer.Option(metavar="URL", help="Post each alert there as JSON.")] = None,
    timeout: Annotated[float, typer.Option(min=0.001, help="Seconds for one request.")] = 600,
    max_body: Annotated[float, typer.Option(min=0.001, max=128, help="MiB in a request or a model's reply.")] = 32,
    max_requests: Annotated[int, typer.Option(min=1, help="Requests at once. One more gets status 429.")] = 512,
    grace: Annotated[float, typer.Option(min=0, help="Seconds that running requests get at shutdown.")] = 10,
    output: options.Output = options.Format.TEXT,
) -> None:
    """Guard an app in any language, which takes this proxy as its model's base URL."""
    for module in ("httpx", "starlette", "uvicorn"):
        require(module, "proxy")
    from masguard.guard import Guard
    from masguard.guard.holding import ask_store
    from masguard.models import load_model
    from masguard.proxy.app import Limits, ProxyApp, is_local
    from masguard.proxy.guarding import Guarding
    from masguard.proxy.server import ProxyServer
    from masguard.proxy.upstream import Upstream

    forward, names = Upstream(upstream), _agent_names(agent or [])
    if is_local(forward.url.host) and forward.url.port == port:
        raise UsageError("--upstream is this proxy's own address. Give the base URL that the app had before.")
    if base_url and not model:
        raise UsageError("--base-url is the address of masguard's own model, so it needs --model too.")
    if approvals and session_store is None:
        raise UsageError("--approvals keeps held calls in the store, so it needs --session-store too.")
    if watch_policy and policy is None:
        raise UsageError("--watch-policy needs --policy too.")
    if out is not None:
        _make_folder(out)
    as_data = output is options.Format.JSON
    logging.basicConfig(format="%(message)s", level=logging.WARNING)
    alerts = logging.getLogger("masguard.alerts")
    alerts.addFilter(lambda record: _print_alert(record, as_data))
    guard = Guard(
        monitor or None,
        policy=policy,
        model=load_model(model, base_url) if model else None,
        ask=ask_store if approvals else None,
        progressive=progressive,
        watch_only=watch_only,
        forecast=forecaster or forecast,
        webhook=webhook,
        log_alerts=True,
    )
    mode = Guarding(
        guard,
        max_sessions=max_sessions,
        store=session_store,
        agent_names=names,
        hold_replies=hold_replies,
        out=out,
        approvals=approvals,
        watch_policy=watch_policy,
    )
    app = ProxyApp(forward, mode, Limits(int(max_body * 2**20), timeout, max_requests), is_local(host))
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt), ProxyServer(app, host, port, grace) as server:
        doing = "Watching" if guard.policy.watch_only else "Guarding"
        typer.echo(f"{doing} at {server.base_url}, for {forward.url.host}. Press Ctrl-C to stop.", err=as_data)
        if not is_local(host):
            typer.echo("Other machines can reach the proxy, over plain HTTP and with no key of its own.", err=True)
        server.wait()


def _agent_names(given: list[str]) -> dict[str, str]:
    pairs = [each.partition("=")[::2] for each in given]
    if not all(name and sign for name, sign in pairs):
        raise UsageError("--agent takes NAME=SIGN, where the sign is one of its tools or a phrase of its prompt.")
    return dict(pairs)


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"Cannot make the folder {folder}: {error.strerror}.") from error


def _print_alert(record: logging.LogRecord, as_data: bool) -> bool:
    """Alerts go to standard output, and no further in the log."""
    alert, conversation = getattr(record, "alert", None), getattr(record, "conversation", "")
    if alert is not None and as_data:
        typer.echo(json.dumps({"conversation": conversation, **alert}))
    elif alert is not None:
        typer.echo(f"{line(conversation)} {alert_text(alert)}")
    return alert is None
