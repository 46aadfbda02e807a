"""Short runs, written event by event, and what one monitor makes of them on a live channel."""

from masguard.adapters import Tap
from masguard.core import USER, Channel, Event, Kind
from masguard.core.errors import RunAbortedError
from masguard.guard import Guard


class Run:
    def __init__(self, monitors, task=None, **options):
        self.channel = Channel()
        guard = Guard([monitors] if isinstance(monitors, str) else monitors, **options)
        self.conversation = guard.conversation(Tap(self.channel))
        self.channel.interceptors.append(self.conversation)
        self.aborted = False
        if task:
            self.user(task)

    def emit(self, kind, **fields):
        try:
            return self.channel.emit(Event(kind=kind, **fields)).event
        except RunAbortedError:
            self.aborted = True

    def user(self, text):
        return self.emit(Kind.TASK, source=USER, text=text)

    def prompt(self, text, agent="clerk"):
        return self.emit(Kind.PROMPT, source=agent, text=text)

    def call(self, tool, result="ok", agent="clerk", is_error=False, **arguments):
        """The call as it left the guard. Its result follows, unless it was stopped."""
        call = self.emit(Kind.TOOL_CALL, source=agent, target=tool, tool=tool, arguments=arguments)
        if call and call.took_effect:
            fields = {"source": tool, "target": agent, "tool": tool, "parent": call.id, "is_error": is_error}
            self.result = self.emit(Kind.TOOL_RESULT, text=result, **fields)
        return call

    def read(self, text, tool="read_document", **arguments):
        """The result as the agent gets it."""
        self.call(tool, text, **arguments)
        return self.result

    def code(self, text, language="python"):
        return self.emit(Kind.CODE, source="clerk", target="executor", text=text, data={"language": language})

    def say(self, author, recipient, text, delivered=None):
        """The delivery as it left the guard."""
        self.sent = self.emit(Kind.MESSAGE, source=author, target=recipient, text=text)
        return self.sent and self.deliver(self.sent, delivered)

    def deliver(self, message, text=None):
        fields = {"source": message.source, "target": message.target, "parent": message.id}
        return self.emit(Kind.DELIVERY, text=text or message.text, **fields)

    def answer(self, text, agent="clerk"):
        return self.emit(Kind.OUTPUT, source=agent, target=USER, text=text)

    @property
    def alerts(self):
        alerts = self.conversation.alerts
        assert not [alert.reason for alert in alerts if alert.unchecked]
        return alerts

    @property
    def found(self):
        """Each method that raised an alert, with its latest action."""
        return {alert.method: alert.action for alert in self.alerts}
