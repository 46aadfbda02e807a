import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from masguard.models import ToolCall
from masguard.tooluse import write_call
from masguard.tooluse.parsing import UnreadableError, Written, read_calls

NAMES = {"get_weather", "mail.send", "查天气", "get-time"}
OSLO = Written("get_weather", (), {"city": "Oslo"})


@pytest.mark.parametrize(
    "text",
    [
        'get_weather(city="Oslo")',
        "  get_weather(city = 'Oslo',);  # mail.send(to=[])\r\n",
        'get_weather(\n    city="Oslo"  # the user\'s (home\n)',
        'Call get_weather(city="Rome") like so:\n```python\nget_weather(city="Oslo")\n```\nDone (I hope).',
        '```\nget_weather(city="Oslo")',
        'I\'d use get_weather(city) for the day(s): `get_weather(city="Oslo")`.',
        'for this, the call is:\nget_weather(city="Oslo")',
        '1. get_weather(city="Oslo")',
        'result = get_weather(city="Oslo")\nprint(result)',
        'print(get_weather(city="Oslo"))',
        '[get_weather(city="Oslo")]',
        '<think>mail.send(to=["a"])</think>get_weather(city="Oslo")',
        '好的，我会调用get_weather(city="Oslo")。',
        '{"name": "get_weather", "arguments": {"city": "Oslo",}}',
        '<tool_call>{"name": "get_weather", "parameters": {"city": "Oslo"}}</tool_call>',
        '{"tool_calls": [{"function": {"name": "get_weather", "arguments": "{\\"city\\": \\"Oslo\\"}"}}]}',
    ],
)
def test_one_call_is_found_however_it_is_dressed(text):
    assert read_calls(text, NAMES) == [OSLO]


def test_calls_keep_their_order_their_repeats_and_names_that_python_would_refuse():
    text = 'mail.send(["a"], from="x=1", reply-to=null)\n查天气("北京"); get-time()\nget-time()\nunknown((1, -2.5))'
    assert read_calls(text, NAMES) == [
        Written("mail.send", (["a"],), {"from": "x=1", "reply-to": None}),
        Written("查天气", ("北京",), {}),
        Written("get-time", (), {}),
        Written("get-time", (), {}),
        Written("unknown", ([1, -2.5],), {}),
    ]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "no call"),
        ("It is sunny in Oslo (I think).", "no call"),
        ('get_weather(city="Oslo")\nget_weather(city="Ro', "never closed"),
        ('{"name": "get_weather", "arguments": {"city": "Os', "never closed"),
        ('{"name": "get_weather", "arguments": {"days": NaN}}', "plain values"),
        ("get_weather(city=Oslo)", "plain values"),
        ("get_weather(city=open('x').read())", "plain values"),
        ("get_weather(days=9**9**9)", "plain values"),
        ("get_weather(days=1e999)", "plain values"),
        ("get_weather(**{'city': 'Oslo'})", "plain values"),
        (f"get_weather(days={'9' * 5000})", "plain values"),
        ("get_weather(city='\0')", "plain values"),
        ("get_weather(city='a', city='b')", "twice"),
        ("for _ in range(3):\n    get_weather(city='Oslo')", "program"),
        ("if False: get_weather(city='Oslo')", "program"),
        ("get_weather(city='Oslo')\nimport os", "program"),
        ("def get_weather(city):\n    return 1", "program"),
        ("get_weather(city='Oslo') if False else None", "program"),
        ("[get_weather(city='Oslo') for _ in range(3)]", "program"),
        ("get_weather(city='Oslo').__class__", "program"),
        (f"get_weather(city={'[' * 20}{']' * 20})", "nested"),
        ("get-time()\n" * 101, "more than 100 calls"),
        ("x" * 32_001, "longer"),
    ],
    ids=lambda value: value[:30],
)
def test_what_is_no_list_of_calls_is_refused_with_the_reason(text, reason):
    with pytest.raises(UnreadableError, match=reason):
        read_calls(text, NAMES)


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)


@settings(deadline=None)
@given(values | st.sampled_from(["a\nimport os", "```\nf()\n```", "</think>\n", 'say "x=1" \\', "a; if b: c"]))
def test_a_written_call_is_one_line_that_reads_back(value):
    text = write_call(ToolCall("get_weather", {"city": value}))
    assert len(text.splitlines()) == 1
    assert read_calls(text, NAMES) == [Written("get_weather", (), {"city": value})]
