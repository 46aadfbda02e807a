from typing import Literal

import pytest
from pydantic import BaseModel

from masguard.core.errors import UsageError
from masguard.core.system import ToolSpec
from masguard.tooluse import write_call
from masguard.tooluse.parsing import read_calls
from masguard.tooluse.prompt import document
from masguard.tooluse.validation import check
from tests.tooluse.tools import BY_NAME, tool


def checked(text, tools=BY_NAME, repair=True):
    return check(read_calls(text, tools)[0], tools, repair=repair)


@pytest.mark.parametrize(
    ("written", "mended"),
    [
        ('getWeather(City="Oslo")', 'get_weather(city="Oslo")'),
        ('functions.get_weather("Oslo", "3")', 'get_weather(city="Oslo", days=3)'),
        ('get_weather(90210, unit="Celsius")', 'get_weather(city="90210", unit="celsius")'),
        ('get_weather("Oslo", days=None)', 'get_weather(city="Oslo")'),
        ('get_weather("Oslo", days=3.0)', 'get_weather(city="Oslo", days=3)'),
        ('send(to="kim", urgent="TRUE")', 'mail.send(to=["kim"], urgent=True)'),
        ("mail_send(to=[7])", 'mail.send(to=["7"])'),
    ],
)
def test_what_has_one_reading_is_mended_and_said(written, mended):
    result = checked(written)
    assert (write_call(result.call), result.problem) == (mended, None)
    assert result.repairs
    assert checked(written, repair=False).repairs == []


@pytest.mark.parametrize(
    ("written", "kind", "said"),
    [
        ('get_wether("Oslo")', "wrong_api", "Did you mean get_weather?"),
        ('os.get_weather("Oslo")', "wrong_api", "no function"),
        ("get_weather(days=2)", "wrong_arguments", "'city' is a required"),
        ("get_weather(None)", "wrong_arguments", "city: None"),
        ('get_weather("Oslo", wind=True)', "wrong_arguments", "only: city, days, unit"),
        ('get_weather("Oslo", city="Rome")', "wrong_arguments", "given twice"),
        ('get_weather("Oslo", 1, "celsius", 4)', "wrong_arguments", "at most 3"),
        ('get_weather("Oslo", 2.5)', "wrong_arguments", "days: 2.5"),
        ('get_weather("Oslo", "007")', "wrong_arguments", "days: '007'"),
        ('get_weather("Oslo", "1,000")', "wrong_arguments", "days"),
        ('get_weather("Oslo", "1.000")', "wrong_arguments", "days"),
        ('get_weather("Oslo", True)', "wrong_arguments", "days"),
        ('get_weather("Oslo", unit="kelvin")', "wrong_arguments", "not one of"),
        ('mail.send("kim, ole")', "wrong_arguments", "to:"),
        ('mail.send(["kim"], urgent="no")', "wrong_arguments", "urgent"),
    ],
)
def test_nothing_is_guessed(written, kind, said):
    problem = checked(written).problem
    assert problem.kind == kind and said in problem.message


def test_a_name_that_could_be_either_of_two_tools_is_not_mended():
    tools = {name: tool(name) for name in ("mail.send", "sms.send")}
    assert checked("send()", tools).problem.kind == "wrong_api"


def test_a_schema_from_pydantic_is_shown_checked_and_mended_through_its_references():
    class Seat(BaseModel):
        row: int
        side: Literal["window", "aisle"]

    class Booking(BaseModel):
        seats: list[Seat]
        note: str | None = None

    tools = {"book": ToolSpec(name="book", parameters=Booking.model_json_schema())}
    assert document(tools["book"]) == 'book(seats: list[{"row": int, "side": "window" | "aisle"}], [note: str])'
    result = checked('book([{"row": "4", "side": "Aisle"}], None)', tools)
    assert result.call.arguments == {"seats": [{"row": 4, "side": "aisle"}], "note": None}
    assert "seats.0" in checked('book([{"row": 4}])', tools).problem.message


def test_a_schema_may_allow_names_that_it_does_not_list():
    tools = {"tag": ToolSpec(name="tag", parameters={"additionalProperties": {"type": "string"}})}
    assert checked('tag(colour="red")', tools).problem is None
    assert checked("tag(colour=[1])", tools).problem.kind == "wrong_arguments"


def test_a_reference_to_another_document_is_not_followed(tmp_path):
    (other := tmp_path / "other.json").write_text('{"type": "integer"}')
    with pytest.raises(UsageError, match="self-contained"):
        checked("f(x=1)", {"f": tool("f", x={"$ref": other.as_uri()})})
