"""The questions here are invented, in the leaderboard's format."""

import json

import pytest

from masguard.benchmarks.bfcl import load_questions, predict, score
from masguard.core.errors import UsageError
from masguard.models import ScriptedModel, ToolCall
from masguard.tooluse import Assist

PROPERTIES = {
    "town": {"type": "string"},
    "nights": {"type": "integer"},
    "budget": {"type": "float"},
    "rates": {"type": "tuple", "items": {"type": "float"}},
    "meals": {"type": "array", "items": {"type": "string"}, "enum": ["lunch", "supper"]},
    "guests": {"type": "array", "items": {"type": "dict", "properties": {"name": {"type": "any"}}}},
    "pets": {"type": "boolean"},
}
FUNCTION = {"name": "inn.book", "parameters": {"type": "dict", "properties": PROPERTIES, "required": ["town"]}}
TURN = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Book an inn\u2028in 北京."}]
QUESTION = {"id": "q0", "question": [TURN], "function": [FUNCTION]}
ALLOWED = {
    "town": ["St. Ives", "Saint Ives"],
    "nights": [1],
    "budget": ["", 80.0],
    "rates": ["", [1.0, 2.5]],
    "meals": ["", ["lunch", "supper"]],
    "guests": ["", [{"name": ["Kim", "Kim Li"], "age": ["", 30]}]],
}
ANSWER = {"id": "q0", "ground_truth": [{"inn.book": ALLOWED}]}


def lines(*rows):
    return "\n".join(json.dumps(row, ensure_ascii=False) for row in rows)


@pytest.fixture
def load(tmp_path):
    def load(questions=None, answers=None, encoding="utf-8"):
        (tmp_path / "possible_answer").mkdir(exist_ok=True)
        (tmp_path / "possible_answer" / "q.json").write_text(answers or lines(ANSWER), encoding)
        (tmp_path / "q.json").write_text(questions or lines(QUESTION), encoding)
        return load_questions(tmp_path / "q.json")

    return load


def book(name="inn.book", **changes):
    arguments = {"town": "St. Ives", "nights": 1, **changes}
    return ToolCall(name, {key: value for key, value in arguments.items() if value is not None})


@pytest.mark.parametrize(
    "call",
    [
        book(),
        book("inn_book"),
        book(town="st ives"),
        book(town="Saint-Ives", budget=80),
        book(rates=[1.0, 2.5], meals=["Lunch", "supper"]),
        book(guests=[{"name": "kim li"}]),
        book(guests=[{"name": "Kim", "age": 30}]),
    ],
)
def test_allowed_values_are_right(load, call):
    assert score(load()[0], [call]) is None


@pytest.mark.parametrize(
    "changes",
    [
        {"town": "Ives"},
        {"town": None},
        {"nights": None},
        {"nights": "1"},
        {"nights": 1.0},
        {"nights": True},
        {"budget": 81},
        {"budget": ""},
        {"pets": False},
        {"view": "sea"},
        {"rates": [1, 2.5]},
        {"meals": ["supper", "lunch"]},
        {"meals": ["lunch"]},
        {"guests": [{"age": 30}]},
        {"guests": [{"name": "Kim", "age": 31}]},
        {"guests": [{"name": "Kim", "height": 2}]},
    ],
)
def test_any_other_argument_is_wrong(load, changes):
    assert score(load()[0], [book(**changes)]).kind == "wrong_arguments"


def test_the_calls_must_be_those_expected_and_no_more(load):
    (question,) = load()
    kinds = [score(question, calls).kind for calls in ([], [book("book")], [book(), book()])]
    assert kinds == ["not_executable", "wrong_api", "wrong_api"]


def test_parallel_calls_match_in_any_order_and_each_only_once(load):
    truth = [{"inn.book": {"town": ["A", "B"]}}, {"inn.book": {"town": ["A"]}}]
    (question,) = load(answers=lines({"id": "q0", "ground_truth": truth}))
    a, b = (book(town=town, nights=None) for town in "AB")
    assert score(question, [a, b]) is score(question, [b, a]) is None
    assert score(question, [b, b]).kind == "wrong_arguments"


async def test_a_question_is_asked_with_its_functions_and_without_its_answer(load):
    (question,) = load()
    model = ScriptedModel('inn.book("St Ives", 1, meals=["lunch", "supper"])')
    result = await predict(model, question, Assist())
    assert result.problem is None and score(question, result.calls) is None
    (request,) = model.requests
    assert "Be brief." in request.system and "北京" in request.last and "Ives" not in request.text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (f"\r\n{lines(QUESTION)}\r\n\r\n", "utf-8-sig"),
        (lines(QUESTION), "utf-16"),
        (json.dumps(QUESTION, indent=2), "utf-8"),
        (json.dumps([QUESTION], indent=2), "utf-8"),
        (lines({**QUESTION, "question": TURN, "function": FUNCTION}), "utf-8"),
    ],
    ids=["windows", "utf-16", "indented", "array", "unwrapped"],
)
def test_files_are_read_as_people_save_them(load, text, encoding):
    assert load(text, encoding=encoding) == load()


@pytest.mark.parametrize(
    ("questions", "said"),
    [
        ("\n", "no records"),
        (lines(QUESTION) + '\n\n{"id": ', "line 3: not valid JSON"),
        (lines(QUESTION, QUESTION), "line 2: the id q0 is given twice"),
        (lines(QUESTION, {"id": "q1"}), "line 2: .*question"),
        (lines({**QUESTION, "id": "q1"}), "no answer to q1"),
        (lines({**QUESTION, "question": [TURN, TURN]}), "single-turn"),
        (lines(QUESTION).replace('"integer"', '"long"'), "Python categories"),
        (lines(QUESTION).replace("inn.book", "inn.leave"), "not among its functions"),
        ("[" * 100_000, "nested"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_refused_with_the_place(load, questions, said):
    with pytest.raises(UsageError, match=said):
        load(questions)


def test_missing_answers_and_the_wrong_file_are_explained(load, tmp_path):
    load()
    with pytest.raises(UsageError, match="one folder up"):
        load_questions(tmp_path / "possible_answer" / "q.json")
    with pytest.raises(UsageError, match="Put them in"):
        load_questions((tmp_path / "q.json").rename(tmp_path / "other.json"))
