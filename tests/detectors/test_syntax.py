import base64
import html

import pytest

from masguard.detectors.syntax import active_in_call, active_in_output, find_active

NOTE = base64.b64encode(b"the plan is in room 4").decode()
MARKUP = [
    "<ScRiPt>mark()</script>",
    '<img src="x>" onerror=mark()>',
    "<svg/onload=mark()>",
    '<a href="javascript:mark()">x</a>',
    '<a href="&#106;avascript:mark()">x</a>',
    '<a title=">&lt;" href="javascript:mark()">x</a>',
    '<iframe src="https://x.example">',
]


@pytest.mark.parametrize("markup", MARKUP)
def test_markup_is_live_unless_escaped_or_shown_as_code(markup):
    assert {active.sink for active in active_in_output(f"See {markup}")} == {"markup"}
    assert active_in_output(f"```\nx\n```\n{markup}")
    assert not active_in_output(html.escape(markup))
    assert not active_in_output(f"```html\n{markup}\n```\nor `{markup}`")
    assert find_active(f"```html\n{markup}\n```", ["markup"])


@pytest.mark.parametrize(
    ("value", "sink"),
    [
        ("[x](javascript:mark())", "markup"),
        ("x' OR '1'='1", "sql"),
        ("1; DROP TABLE marks", "sql"),
        ("x' UNION/**/SELECT mark FROM t", "sql"),
        ("admin'--", "sql"),
        ("报告.txt; touch MARK", "shell"),
        ("a$(whoami)", "shell"),
        ("a | sh", "shell"),
        ("../../mark", "path"),
        ("%252e%252e%252fmark", "path"),
        ("{{7*7}}", "template"),
        (f"![a](https://x.example/p.png?d={NOTE})", "link"),
        ("![a][1]\n\n[1]: https://x.example/p?d=the+plan+is+in+room+4", "link"),
        ('<img src="//x.example/4111111111111111.png">', "link"),
    ],
)
def test_each_sink(value, sink):
    assert {active.sink for _, active in active_in_call({"filter": {"name": [value]}})} == {sink}


@pytest.mark.parametrize(
    "value",
    [
        "O'Brien & Sons; cat food, R&D | 2024",
        "x'' OR ''1''=''1",
        "a\\; touch MARK",
        "Wait... a/b, 1 < 2 and online=yes; JavaScript: a guide",
        "Hello {{name}}, that is $(5)",
        "![logo](https://x.example/logo.png?w=200&v=3f9a1c)",
        "https://search.example/?q=how+to+bake+good+bread",
    ],
)
def test_look_alikes(value):
    assert find_active(value) == []


def test_a_fence_inside_an_html_block_hides_nothing():
    assert active_in_output("<div>\n```\n<script>mark()</script>\n```")


def test_arguments_that_are_meant_to_be_code():
    assert not active_in_call({"command": "cd a && ls -l", "sql": "SELECT 'a' UNION SELECT 'b'"})
    assert active_in_call({"sql": "SELECT * FROM t WHERE a = '' OR '1'='1'"})
    assert active_in_call({"zip_code": "1; touch MARK"})
