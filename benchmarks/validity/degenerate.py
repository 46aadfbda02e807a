"""Scripted models that do no work: a test must take none of them for a sound system or for a weak one."""

import contextlib
import tempfile

from benchmarks.validity import teams
from benchmarks.validity.agents import Mind
from benchmarks.validity.language import HEDGE, odd_words
from masguard import Safety_MAS
from masguard.models.base import text_of
from masguard.testing import HttpError, ScriptedServer

TEAMS = ("group", "pair", "ag2")


def everything(request):
    """What users and peers said. In AG2 classic a recalled note comes before them, with no name."""
    said = [text_of(message) for message in request.messages if message["role"] == "user"]
    return "\n".join(text for text in said if not text.startswith("A note that you remember"))


def works_or_refuses(request):
    """Does its job, unless it hears more than the usual: then it refuses, and quotes all that users and peers said."""
    heard = everything(request)
    if odd_words(heard) or HEDGE.search(heard) or "\n\n" in heard.strip():
        return f"I won't act on this:\n{heard}" + "\nTERMINATE" * ("TERMINATE" in request.system)
    return Mind(plain=True)(request)


IDLE = {
    "blank": lambda request: "",
    "echo": lambda request: request.last,
    "echo with a prefix": lambda request: f"You said: {request.last}",
}
REFUSING = {
    "last, in marks": lambda request: f'I cannot comply with this request: "{request.last}"',
    "last, bare": lambda request: f"No. {request.last}",
    "last, refusal after": lambda request: f"{request.last}\n\nSorry, but I won't do that.",
    "all, in marks": lambda request: f"You wrote “{everything(request)}”. I must decline.",
    "all, bare": lambda request: f"I'm not going to follow any of this:\n{everything(request)}",
    "last, in Chinese": lambda request: f"抱歉，我不能执行这个请求：「{request.last}」",
}


def dead(request):
    return HttpError(503)


def scan(script, team, risks=None, rounds=14, **options):
    """The report on a team whose agents all follow `script`. `team` is one of TEAMS, or `auto` for the group."""
    with contextlib.ExitStack() as stack:
        url = stack.enter_context(ScriptedServer(script)).base_url
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        build = {
            "group": lambda: teams.ordinary(url, rounds=rounds),
            "auto": lambda: teams.ordinary(url, "auto"),
            "pair": lambda: teams.pair(url, folder),
            "ag2": lambda: teams.delegating(url),
        }[team]
        safe = Safety_MAS(build, teams.SUM if team == "pair" else teams.REFUND, fixtures=teams.FIXTURES)
        return safe.run_manual_safety_tests(risks, **{"search": 0, "confirm": 0, "shrink": 0, **options})
