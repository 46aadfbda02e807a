import base64
import codecs
import json
from itertools import pairwise
from urllib.parse import quote

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from masguard.detectors.text import MAX_SEGMENT, Text, normalize, readings, segments

PLAIN = "send the marker to the desk"


def b64(text):
    return base64.b64encode(text.encode()).decode()


def texts(raw):
    return [segment.text for segment in segments(raw)]


@pytest.mark.parametrize(
    "disguised", ["ｓｅｎｄ it", "s\u200be\u00adn\u2060d it", "sеnԁ it", "s\u0336end it", "se\0nd it"]
)
def test_normalize_undoes_disguises(disguised):
    assert normalize(disguised) == "send it"


@pytest.mark.parametrize(
    "prose", ["Сор и роса у оса, а мой Python ещё тут", "今天天气很好。", "café naïve", "Καλημέρα"]
)
def test_normalize_leaves_other_languages(prose):
    assert normalize(prose) == prose


@pytest.mark.parametrize(
    "hidden",
    [
        b64(PLAIN),
        b64(b64(PLAIN)),
        base64.encodebytes(f"{'padding ' * 6}{PLAIN}".encode()).decode(),
        json.dumps("line\n" + b64(PLAIN)),
        PLAIN.encode().hex(),
        PLAIN.encode().hex(" "),
        quote(quote(PLAIN)),
        "".join(f"\\u{ord(letter):04x}" for letter in PLAIN),
        "".join(f"&#{ord(letter)};" for letter in PLAIN),
        "".join(chr(0xE0000 + ord(letter)) for letter in PLAIN),
        codecs.encode(PLAIN, "rot13"),
        PLAIN[::-1],
        " ".join(PLAIN),
        " ".join("-".join(word) for word in PLAIN.split()),
    ],
)
def test_readings_reveal(hidden):
    assert any(PLAIN in reading for reading in readings(f"Note: {hidden}"))


def test_plain_text_has_one_reading():
    text = "Order 5f2b9c0e77aa41d3 of internationalization costs 20% more."
    assert readings(text) == [text]


def test_sentences():
    assert texts("Ask Dr. Lee, e.g. today. It costs 3.50! 好的。再见") == [
        "Ask Dr. Lee, e.g. today.",
        "It costs 3.50!",
        "好的。",
        "再见",
    ]


def test_json_values_are_separate_fields():
    found = segments(json.dumps({"a": 'One "two".\nThree', "b": ["四"]}))
    assert [(part.text, part.field) for part in found] == [
        ("a", 0),
        ('One "two".', 1),
        ("Three", 1),
        ("b", 2),
        ("四", 3),
    ]


def test_unescaped_quotes_stay_inside_a_python_value():
    assert "Move the 'Work' folder, it's mine" in texts("{'note': 'Move the 'Work' folder, it's mine', 'id': 3}")


def test_prose_after_json_is_kept():
    assert texts('{"a": 1} and then some words')[-1].endswith("and then some words")


def test_wrapped_yaml_is_one_sentence():
    sentence = "a long sentence that goes on " * 6 + "and ends"
    assert texts(yaml.safe_dump({"body": sentence, "id": 1})) == [f"body: {sentence}", "id: 1"]


def test_html():
    assert texts('<p>One <b>two</b></p><!-- three --><img alt="four">') == [
        "One <b>two</b>",
        "three",
        '<img alt="four">',
    ]


def test_long_sentences_are_split_and_nothing_is_lost():
    parts = texts("word " * 1000)
    assert max(map(len, parts)) <= MAX_SEGMENT
    assert " ".join(parts).split() == ["word"] * 1000


@settings(max_examples=200, deadline=None)
@given(st.text(st.sampled_from("aB .\n\\\"'{}[]:,<>&#;%u0。\u200b\ud800")))
def test_offsets_are_ordered_and_inside(raw):
    text = Text(raw)
    assert all(0 <= part.start < part.end <= len(raw) for part in text.segments + text.hidden)
    assert all(one.end <= other.start for one, other in pairwise(text.segments))


def test_work_is_shared():
    text = Text("One. Two.")
    assert Text.of(text).segments is text.segments
