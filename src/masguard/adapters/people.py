"""Asks a person, for frameworks that pause a run and leave the asking to their caller."""

import sys
from dataclasses import replace

from masguard.boundary.dialogue import Dialogue
from masguard.boundary.tap import Tap
from masguard.core import USER, Answer, Event, Kind
from masguard.core.errors import UsageError
from masguard.core.sync import in_thread

_YES = ("y", "yes", "yes, approved", "approve", "approved", "ok")


async def ask_person(tap: Tap, question: str) -> Answer:
    """The answer's `value` says whether it is a yes."""

    async def perform(event: Event) -> Answer:
        if not (sys.stdin and sys.stdin.isatty()):
            raise UsageError("The system waits for a person, and there is no terminal. Run it inside safe.session().")
        print(ascii(event.text)[1:-1], file=sys.stderr)
        return Answer(await in_thread(lambda: input("> ")))

    request = Event(kind=Kind.HUMAN_REQUEST, source=Dialogue.of(tap).speaker, target=USER, text=question)
    answer = await tap.a_request(request, perform)
    return replace(answer, value=answer.text.strip(" .!\n").lower() in _YES)
