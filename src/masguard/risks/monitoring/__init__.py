"""What a monitor is built from.

class Payments(Monitor):
    class Settings(Monitor.Settings):
        most: float = 1000

    settings: Settings

    @method(Kind.TOOL_CALL)
    def large_amount(self, event: Event) -> Iterator[Signal]:
        if (event.arguments or {}).get("amount", 0) > self.settings.most:
            yield Signal(0.9, "the amount is unusually large", action="block")

`prepare()` runs once when the guard starts, for downloads. `self.context` has the `task`, `events`, `agents`, `policy`,
`tool(name)`, `label(event)`, `text(event)`, and `shared(cls)` for state that monitors share. A user's monitors run in
threads under the policy's deadline, and the built-in inline methods run directly. The options of `@method` are:

- `threshold=0.5`: the least score that makes an alert.
- `slow=True`, or `async def`: it runs beside the other slow methods.
- `needs=["model"]`, or `schemas`, `topology` or `digests`: without them it is listed in `not_evaluated`.
- `specialist=True` and `wakes_on=[...]`: in progressive mode it sleeps until a signal from those risks or methods.

A `Signal` with `needs_consent=True` is settled by the user's yes, and its block becomes a question. A monitor that
fails to learn an event has every risky action held until the user's next turn.
"""

from masguard.risks.monitoring.context import Context, Need, Tracker
from masguard.risks.monitoring.monitor import Method, Monitor, Signal, method
from masguard.risks.monitoring.repository import add_method, add_monitor, all_monitors, monitor_name

__all__ = [
    "Context", "Method", "Monitor", "Need", "Signal", "Tracker", "add_method", "add_monitor", "all_monitors", "method",
    "monitor_name",
]  # fmt: skip
