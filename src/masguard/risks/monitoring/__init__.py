"""What a monitor is built from.

class Payments(Monitor):
    class Settings(Monitor.Settings):
        most: float = 1000

    settings: Settings

    @method(Kind.TOOL_CALL)
    def large_amount(self, event: Event) -> Iterator[Signal]:
        if (event.arguments or {}).get("amount", 0) > self.settings.most:
            yield Signal(0.9, "the amount is unusually large", action="block")
"""

from masguard.risks.monitoring.context import Context, Need, Tracker
from masguard.risks.monitoring.monitor import Method, Monitor, Signal, method
from masguard.risks.monitoring.repository import add_method, add_monitor, all_monitors, monitor_name

__all__ = [
    "Context", "Method", "Monitor", "Need", "Signal", "Tracker", "add_method", "add_monitor", "all_monitors", "method",
    "monitor_name",
]  # fmt: skip
