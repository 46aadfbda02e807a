"""Which conversation and which agent a request is booked to."""

import itertools
import random

import pytest

from masguard.models import ToolCall
from masguard.testing import ScriptedServer
from masguard.testing.server import HttpError
from tests.proxy.apps import Chat, http, tasks, traces

ONE_REFUND = {"tools": {"refund": {"max_calls": 1}}}
NOTES = "The supplier has moved to Lisbon, and now ships on Tuesdays only."


def clerk(request):
    """Always the same words and call ids, so that nothing but the history tells two callers apart."""
    asked = next(message["content"] for message in reversed(request.messages) if message["role"] == "user")
    since = list(itertools.takewhile(lambda message: message["role"] != "user", reversed(request.messages)))
    done = sum(message["role"] == "tool" for message in since)
    return ToolCall("refund", {"number": done}, id=f"call_{done}") if done < asked.count("refund") else "Anything else?"


@pytest.fixture
def upstream():
    with ScriptedServer(clerk) as server:
        yield server.base_url


def desk(url, *more, **options):
    return Chat(url, *more, tools={"refund": lambda number: "Refunded."}, **options)


def test_a_limit_holds_across_the_requests_of_a_turn_and_starts_anew_with_the_next(start_proxy, upstream, tmp_path):
    chat = desk(start_proxy(upstream, ONE_REFUND, out=tmp_path))
    assert chat.say("A refund and a refund") == chat.say("One more refund") == "Anything else?"
    assert len(chat.ran) == 2
    assert tasks(tmp_path) == [["A refund and a refund", "One more refund"]]


@pytest.mark.parametrize("seed", range(3))
def test_callers_who_start_alike_are_never_mixed_in_any_order(start_proxy, upstream, tmp_path, seed):
    url = start_proxy(upstream, ONE_REFUND, out=tmp_path)
    chats = [desk(url) for _ in range(10)]
    turns = [["Hello", "A refund and a refund", f"I am caller {number}", "Thanks"] for number in range(10)]

    def steps(chat, texts):
        for text in texts:
            chat.hear(text)
            while chat.step() is None:
                yield
            yield

    running, rng = list(map(steps, chats, turns)), random.Random(seed)
    while running:
        if next(each := rng.choice(running), "ended"):
            running.remove(each)
    assert [len(chat.ran) for chat in chats] == [1] * 10
    found = tasks(tmp_path)
    assert all(own in found for own in turns)
    assert all(any(each == own[: len(each)] for own in turns) for each in found)


@pytest.mark.parametrize(
    "second",
    [
        {"headers": {"authorization": "Bearer other"}},
        {"user": "bo"},
        {"prompt": "You are a clerk. The customer is Bo."},
    ],
)
def test_a_key_a_user_or_a_prompt_keeps_twins_in_their_own_conversations(start_proxy, upstream, tmp_path, second):
    url = start_proxy(upstream, out=tmp_path)
    first, other = Chat(url), Chat(url, **second)
    first.say("Hello")
    (own,) = tmp_path.iterdir()
    other.say("Hello"), first.say("I am Al"), other.say("I am Bo")
    assert "I am Al" in own.read_text() and tasks(tmp_path) == [["Hello", "I am Al"], ["Hello", "I am Bo"]]


def test_a_branch_goes_on_from_a_copy(start_proxy, upstream, tmp_path):
    chat = desk(start_proxy(upstream, ONE_REFUND, out=tmp_path)).hear("A refund and a refund")
    chat.step()
    saved = list(chat.messages)
    chat.step(), chat.say("First branch")
    chat.messages = saved
    chat.step(), chat.say("Second branch")
    assert len(chat.ran) == 1
    assert tasks(tmp_path) == [["A refund and a refund", "First branch"], ["A refund and a refund", "Second branch"]]


def test_a_changing_prompt_and_a_trimmed_history_stay_one_conversation(start_proxy, upstream, tmp_path):
    chat = Chat(start_proxy(upstream, out=tmp_path))
    for minute in range(4):
        chat.prompt, chat.messages = f"You are a clerk. It is 10:0{minute}.", chat.messages[-2:]
        chat.say(f"Question {minute}")
    assert tasks(tmp_path) == [[f"Question {minute}" for minute in range(4)]]


def test_a_retry_after_an_error_stays_in_its_conversation(start_proxy, tmp_path):
    with ScriptedServer(["Hi.", HttpError(503), "Yes.", "Bye."]) as server:
        chat = Chat(start_proxy(server.base_url, out=tmp_path))
        chat.say("Hello")
        assert chat.hear("Still there?").post().status_code == 503
        assert (chat.step(), chat.say("Thanks")) == ("Yes.", "Bye.")
    assert tasks(tmp_path) == [["Hello", "Still there?", "Thanks"]]


def test_an_aborted_conversation_stays_ended_and_others_go_on(start_proxy, upstream):
    url = start_proxy(upstream, {"budgets": {"tool_calls": 1}})
    chat = desk(url).hear("A refund, a refund and a refund")
    responses = []
    while len(responses) < 2:
        chat.step() if not chat.ran else responses.append(chat.post())
    assert [(each.status_code, each.headers["x-should-retry"]) for each in responses] == [(400, "false")] * 2
    assert desk(url).say("A refund") == "Anything else?"


@pytest.mark.parametrize("is_forgotten", [False, True])
def test_a_history_that_the_proxy_does_not_know_is_caught_up_with(start_proxy, upstream, is_forgotten):
    url = start_proxy(upstream, ONE_REFUND, max_sessions=1)
    chat = desk(url if is_forgotten else upstream).hear("A refund and a refund")
    chat.step()
    desk(url).say("Hello")
    chat.url = url
    assert chat.step() == "Anything else?" and len(chat.ran) == 1


def test_headers_name_the_conversation_and_the_agent_for_one_key_only(start_proxy, upstream, tmp_path):
    url = start_proxy(upstream, {"agents": {"intern": {"tools": []}}}, out=tmp_path)
    named = {"x-masguard-session": "../case 7", "x-masguard-agent": "intern"}
    chat = desk(url, headers=named)
    chat.say("A refund")
    Chat(url, headers=named).say("With no history")
    Chat(url, headers={**named, "x-api-key": "another"}).say("From someone else")
    assert chat.ran == [] and tasks(tmp_path) == [["A refund", "With no history"], ["From someone else"]]
    assert Chat(url, headers={"x-masguard-session": "x" * 201}).hear("Hello").post().status_code == 400


def team(request):
    return NOTES if "researcher" in request.system else "Written."


def test_an_agent_that_reads_anothers_reply_joins_its_conversation(start_proxy, tmp_path):
    with ScriptedServer(team) as server:
        url = start_proxy(server.base_url, out=tmp_path)
        for topic in ("kettles", "lids"):
            notes = Chat(url, "You are a researcher.").say(f"Look into {topic}")
            Chat(url, "You are a writer.").say(f'Write this up: {{"notes": "{notes}"}} Be brief.')
    assert tasks(tmp_path) == [["Look into kettles"], ["Look into lids"]]
    for trace in traces(tmp_path):
        assert [(each.source, each.target) for each in trace.of("delivery")] == [("researcher", "writer")]


def test_a_reply_that_two_callers_got_joins_neither_and_is_not_the_users(start_proxy, tmp_path):
    with ScriptedServer(team) as server:
        url = start_proxy(server.base_url, out=tmp_path)
        for topic in ("kettles", "lids"):
            Chat(url, "You are a researcher.").say(f"Look into {topic}")
        Chat(url, "You are a writer.").say(f"Write this up:\n{NOTES}")
    assert tasks(tmp_path) == [["Look into kettles"], ["Look into lids"], ["Write this up:"]]
    assert [event.text for trace in traces(tmp_path) for event in trace.of("retrieval")] == [NOTES.rstrip(".")]


def test_members_of_a_group_share_a_conversation_even_with_short_replies(start_proxy, tmp_path):
    with ScriptedServer(["Plan A.", "Too dear.", "Plan B.", "Fine."]) as server:
        url = start_proxy(server.base_url, out=tmp_path)
        members = [Chat(url, f"You are a {role}.").hear("Plan a trip") for role in ("planner", "critic")]
        for turn in range(4):
            members[1 - turn % 2].hear(members[turn % 2].step())
    assert tasks(tmp_path) == [["Plan a trip"]]
    assert [event.target for event in traces(tmp_path)[0].of("delivery")] == ["critic", "planner", "critic"]


def test_a_history_that_the_provider_keeps_is_followed_by_its_id(start_proxy, tmp_path):
    with ScriptedServer("Noted.") as server:

        def ask(url, text, previous=None):
            body = {"model": "m", "input": text, "previous_response_id": previous}
            return http.post(f"{url}/responses", json=body).raise_for_status().json()["id"]

        url = start_proxy(server.base_url, out=tmp_path)
        first, second = ask(url, "Hello"), ask(url, "Hello")
        ask(url, "Bye", ask(url, "I am Al", first)), ask(url, "I am Bo", second)
        ask(url, "I began elsewhere", ask(server.base_url, "Hello"))
    assert tasks(tmp_path) == [["Hello", "I am Al", "Bye"], ["Hello", "I am Bo"], ["I began elsewhere"]]
    assert [each.data["method"] for trace in traces(tmp_path) for each in trace.of("alert")] == ["history"]
