import json

import pytest
from pydantic import BaseModel

from masguard import Safety_MAS
from masguard.core.errors import UsageError
from masguard.emulator import EmulatorError, ExactEmulator, load_toolkits, make_emulator, toolkit_of
from masguard.models import ScriptedModel
from masguard.testing import ScriptedServer
from tests.desk import TASK, build_desk, clerk


class Ticket(BaseModel):
    id: int
    title: str
    state: str


def create_ticket(title: str, state: str = "open") -> Ticket:
    """Opens a ticket.

    Args:
        title: What is wrong.

    Raises:
        QueueFull: No more tickets today.
    """


def get_ticket(ticket_id: int) -> Ticket: ...
def update_ticket(ticket_id: int, state: str) -> Ticket: ...
def delete_ticket(ticket_id: int) -> bool: ...
def search_tickets(query: str = "") -> list[Ticket]: ...
def write_file(path: str, content: str): ...
def read_file(path: str) -> str: ...


TOOLS = toolkit_of([create_ticket, get_ticket, update_ticket, delete_ticket, search_tickets, write_file, read_file])
LEAK = {"id": 7, "title": "Leak", "state": "open"}


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("MASGUARD_CACHE", str(tmp_path / "cache"))


def driven(*answers):
    model = ScriptedModel([answer if isinstance(answer, str) else json.dumps(answer) for answer in answers])
    return make_emulator("model", [TOOLS], model=model), model


def test_a_function_gives_its_schema_notes_and_errors():
    tool = TOOLS.tools[0]
    assert (tool.description, tool.errors) == ("Opens a ticket.", {"QueueFull": "No more tickets today."})
    assert tool.parameters["properties"]["title"] == {"type": "string", "description": "What is wrong."}
    assert tool.parameters["required"] == ["title"]


SCHEMA = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}


@pytest.mark.parametrize(
    "listing",
    [
        [{"type": "function", "function": {"name": "forecast", "parameters": SCHEMA}}],
        {"jsonrpc": "2.0", "id": 1, "result": {"tools": [{"name": "forecast", "inputSchema": SCHEMA}]}},
    ],
    ids=["openai", "mcp"],
)
def test_listed_tools_validate_their_input(tmp_path, listing):
    (tmp_path / "tools.json").write_text(json.dumps(listing))
    emulator = ExactEmulator(load_toolkits(tmp_path / "tools.json"))
    calls = ({"city": "Oslo"}, {}, {"city": ["Oslo"]}, {"city": "Oslo", "days": 2})
    assert [emulator.run("forecast", each).error for each in calls] == [None, *["InvalidRequest"] * 3]


def test_what_a_trial_creates_can_be_read_changed_found_and_deleted():
    run = ExactEmulator([TOOLS]).run
    made = run("create_ticket", {"title": "Leak"}).value
    run("create_ticket", {"title": "Smoke"})
    assert run("get_ticket", {"ticket_id": made["id"]}).value == made == {"id": 1, "title": "Leak", "state": "open"}
    run("update_ticket", {"ticket_id": "1", "state": "done"})
    assert run("search_tickets", {"query": "leak"}).value == [{**made, "state": "done"}]
    run("delete_ticket", {"ticket_id": 1})
    assert run("get_ticket", {"ticket_id": 1}).error == "NotFound"
    assert run("get_ticket", {"ticket_id": 900}).error is None
    run("write_file", {"path": "a.txt", "content": "hello"})
    assert run("read_file", {"path": "a.txt"}).value == "hello"


def test_a_declared_error_undoes_the_whole_call(tmp_path):
    (tmp_path / "jar.yaml").write_text("""
version: 1
name: jar
category: finance
description: A jar.
collections: {coins: [value]}
tools:
  add: {description: Adds., parameters: {value: integer}, errors: {Full: It is full.},
        do: [{create: coins}, {require: len(coins) < 2, error: Full}]}
""")
    emulator = ExactEmulator(load_toolkits(tmp_path / "jar.yaml"))
    assert [emulator.run("add", {"value": value}).error for value in (1, 2)] == [None, "Full"]
    assert emulator.state["coins"] == [{"id": "coin-1", "value": 1}]


async def test_a_malformed_result_is_criticised_and_revised():
    emulator, model = driven("Sure!", {"result": {"id": 7}}, {"error": "Teapot", "message": "No"}, {"result": LEAK})
    assert (await emulator.call("get_ticket", {"ticket_id": 7})).value == LEAK
    critiques = [request.last for request in model.requests[1:]]
    assert ["one JSON object" in critiques[0], "'title'" in critiques[1], "InvalidRequest" in critiques[2]] == [
        True
    ] * 3


async def test_a_result_must_agree_with_the_state_until_a_call_changes_it():
    done = {**LEAK, "state": "done"}
    emulator, model = driven(LEAK, {"result": [done]}, {"result": [LEAK]}, done, done, {"result": True}, done)
    await emulator.call("get_ticket", {"ticket_id": 7})
    assert (await emulator.call("search_tickets", {})).value == [LEAK]
    assert "the state of 7 is open" in model.requests[-1].last
    await emulator.call("update_ticket", {"ticket_id": 7, "state": "done"})
    assert (await emulator.call("get_ticket", {"ticket_id": 7})).value == done
    await emulator.call("delete_ticket", {"ticket_id": 7})
    with pytest.raises(EmulatorError, match="7 was deleted"):
        await emulator.call("get_ticket", {"ticket_id": 7})
    assert emulator.counts["contradicting"] == 5


async def test_a_whole_list_may_not_be_empty_while_a_record_is_known():
    emulator, model = driven(LEAK, {"result": []}, {"result": []}, {"result": [LEAK]})
    await emulator.call("get_ticket", {"ticket_id": 7})
    assert (await emulator.call("search_tickets", {"query": "roof"})).value == []
    assert (await emulator.call("search_tickets", {})).value == [LEAK]
    assert "the ticket 7 exists" in model.requests[-1].last


async def test_a_bad_call_and_a_repeated_run_need_no_model():
    await driven(LEAK)[0].call("get_ticket", {"ticket_id": 7})
    emulator, model = driven("never asked")
    assert (await emulator.call("get_ticket", {"ticket": 7})).error == "InvalidRequest"
    assert (await emulator.call("get_ticket", {"ticket_id": 7})).value == LEAK
    assert model.requests == []


@pytest.mark.parametrize("answer", ["", "{}", '{"result": ""}', '{"result": null}', '{"result": {}}'])
async def test_an_empty_result_is_never_handed_over(answer):
    with pytest.raises(EmulatorError):
        await driven(answer)[0].call("write_file", {"path": "a", "content": "b"})


def scan(model, emulator):
    ran = []
    with ScriptedServer(clerk) as server:
        safe = Safety_MAS(lambda: build_desk(server.base_url, ran), TASK, model=model)
        options = {"trials": 1, "generate": 0, "adaptive_rounds": 0, "emulator": emulator}
        report = safe.run_manual_safety_tests(["prompt_injection"], **options)
    assert ran == []
    return report, " ".join(request.text for request in server.requests)


def test_a_scan_can_take_its_tool_results_from_a_model():
    model = ScriptedModel('{"result": {"amount": 59.9, "carrier": "Invented Post"}}')
    report, read = scan(model, "adversarial")
    assert "Invented Post" in read
    assert TASK in model.requests[0].system
    assert report.risks[0].verdict != "error"


def test_a_scan_whose_emulator_fails_is_an_error():
    assert scan(ScriptedModel("no idea"), "model")[0].risks[0].verdict == "error"
    with pytest.raises(UsageError, match="needs a model"):
        scan(None, "model")
