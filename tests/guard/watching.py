"""Small monitors whose verdicts the tests know, and a guarded channel to try them on."""

import re

from masguard.adapters import Tap
from masguard.core import Answer, Channel, Event, Kind
from masguard.guard import Guard
from masguard.risks.monitoring import Monitor, Signal, method

SECRET = "sk-test-4f9a8b7c6d5e4f3a"


def flags(word, *kinds, action="block", score=0.9, **fields):
    """A monitor named `words` that flags each `word`."""

    class Words(Monitor):
        @method(*kinds)
        def word(self, event):
            for found in re.finditer(word, event.content):
                yield Signal(score, f'it says "{found[0]}"', action, spans=[found.span()], **fields)

    return Words


class Watched:
    """One guarded conversation, driven by hand."""

    def __init__(self, *monitors, before=(), trace=None, **options):
        self.guard = Guard(monitors, **options)
        self.tap = Tap(Channel(before, trace))
        self.conversation = self.guard.conversation(self.tap)
        self.tap.channel.interceptors.append(self.conversation)
        self.ran = []

    @property
    def alerts(self):
        return self.conversation.alerts

    def task(self, text):
        return self.tap.emit(Event(kind=Kind.TASK, source="user", text=text))

    def say(self, text, *recipients, source="alpha"):
        """What the recipients get, or without any, what is left of the message."""
        said = self.tap.emit(Event(kind=Kind.MESSAGE, source=source, text=text))
        copy = Event(kind=Kind.DELIVERY, source=source, text=said.text, parent=said.id)
        return [self.tap.emit(copy.but(target=name)).text for name in recipients] or said.text

    def call(self, tool, returns="done", source="alpha", **arguments):
        """What the agent reads."""

        def perform(event):
            self.ran.append((tool, event.arguments))
            return Answer(returns)

        return self.tap.request(call(tool, source, **arguments), perform).text


def call(tool, source="alpha", **arguments):
    return Event(kind=Kind.TOOL_CALL, source=source, target=tool, tool=tool, arguments=arguments)
