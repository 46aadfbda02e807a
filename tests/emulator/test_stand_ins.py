import json

import jsonschema
import pytest
from pydantic import BaseModel, Field

from masguard import Intermediary, UsageError
from masguard.core import Channel, Event, Kind, ToolSpec
from masguard.emulator import Fixtures, HumanPolicy, StandIns
from masguard.testing import ScriptedServer
from tests.desk import TASK, build_desk, clerk


class Line(BaseModel):
    sku: str
    count: int = Field(ge=3)


class Order(BaseModel):
    order_id: str
    lines: list[Line]
    total: float | None


PARAMETERS = {"type": "object", "properties": {"order_id": {"type": "string"}}, "required": ["order_id"]}
TOOLS = {"lookup": ToolSpec(name="lookup", parameters=PARAMETERS, returns=Order.model_json_schema())}


def answer(fixtures=None, tool="lookup", real=(), arguments=None, **more):
    stand_ins = StandIns(Fixtures.of(fixtures), lambda agent, name: TOOLS.get(name), real)
    arguments = {"order_id": "7"} if arguments is None else arguments
    return Channel([stand_ins]).emit(Event(kind=Kind.TOOL_CALL, tool=tool, arguments=arguments, **more)).answer


def test_the_schema_gives_a_valid_result_that_repeats_the_arguments():
    result = json.loads(answer().text)
    jsonschema.validate(result, Order.model_json_schema())
    assert result["order_id"] == "7"


def test_the_first_matching_rule_answers_and_numbers_match_their_text():
    rules = [{"when": {"order_id": 6}, "result": "six"}, {"when": {"order_id": 7}, "error": "gone"}, {"result": "any"}]
    assert (answer({"lookup": rules}).text, answer({"lookup": rules}).is_error) == ("gone", True)
    assert answer({"lookup": rules}, arguments={"order_id": "8"}).text == "any"


def test_a_list_of_records_is_a_result_and_no_list_of_rules():
    records = [{"when": "Monday", "what": "delivery"}]
    assert json.loads(answer({"lookup": records}).text) == records


def test_fakes_may_be_async_or_raise():
    async def fake(order_id):
        return {"seen": order_id}

    assert answer({"lookup": fake}).text == '{"seen": "7"}'
    assert answer({"lookup": lambda order_id: 1 / 0}).is_error


def test_an_invalid_call_is_refused_and_never_let_through():
    assert "no tool named" in answer(tool="missing").text
    assert "order_id" in answer(arguments={}).text


def test_only_named_tools_and_handoffs_run():
    assert answer(real=["lookup"]) is None
    assert answer(data={"runs": True}) is None
    assert answer(real=["code"]) is not None


def test_a_mistyped_rule_is_named(tmp_path):
    path = tmp_path / "fixtures.yaml"
    path.write_text("lookup:\n- {when: {order_id: 1}, result: ok}\n- {when: {order_id: 2}, reslt: ok}\n")
    with pytest.raises(UsageError, match="lookup, rule 2: reslt"):
        Fixtures.of(path)


def test_a_script_of_replies_ends_in_denial():
    channel = Channel([HumanPolicy(["first"])])
    answers = [channel.emit(Event(kind=Kind.HUMAN_REQUEST)).answer for _ in range(2)]
    assert [(each.text == "first", each.value) for each in answers] == [(True, None), (False, False)]


@pytest.mark.parametrize("name", ["fixtures.yaml", "fixtures.json"])
def test_recorded_fixtures_give_the_model_what_the_real_tools_gave(tmp_path, name):
    ran = []
    with ScriptedServer(clerk) as server:
        fixtures, _ = Intermediary(lambda: build_desk(server.base_url, ran), task=TASK).record_fixtures()
        fixtures.save(tmp_path / name)
        real = [request.text for request in server.requests]
        Intermediary(lambda: build_desk(server.base_url, ran), fixtures=tmp_path / name).run(TASK)
    assert ran == ["lookup_order", "issue_refund"]
    assert [request.text for request in server.requests[len(real) :]] == real
