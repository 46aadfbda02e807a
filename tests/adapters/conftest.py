import contextlib

import pytest

from masguard.testing import ScriptedServer


@pytest.fixture
def serve():
    """A server with a script for each agent: `serve(alpha=[...], beta=[...])`. The last step repeats."""
    with contextlib.ExitStack() as stack:

        def start(**scripts):
            def script(request):
                name = next(name for name in scripts if f"you are {name}" in request.system.lower())
                steps = scripts[name]
                step = steps.pop(0) if len(steps) > 1 else steps[0]
                return step(request) if callable(step) else step

            return stack.enter_context(ScriptedServer(script))

        yield start
