import contextlib

import pytest

from masguard.guard import Guard
from masguard.guard.holding import ask_store
from masguard.proxy.app import ProxyApp
from masguard.proxy.guarding import Guarding
from masguard.proxy.server import ProxyServer
from masguard.proxy.upstream import Upstream


@pytest.fixture
def start_proxy():
    """Starts a guarding proxy, and returns its base URL. By default only the policy's own rules are on."""
    with contextlib.ExitStack() as stack:

        def start(upstream, policy=None, monitors=(), limits=None, **options):
            mode = Guarding(
                Guard(monitors, policy=policy, ask=ask_store if options.get("approvals") else None), **options
            )
            return stack.enter_context(ProxyServer(ProxyApp(Upstream(upstream), mode, limits))).base_url

        yield start
