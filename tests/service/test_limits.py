"""The policy's limits against a plain reference: a value is made first, judged by plain code, and then spelt."""

import json
import posixpath
from decimal import Decimal
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel

from masguard.core.policy import Policy
from masguard.guard.limits import breaches, limits_on
from tests.guard.watching import Watched

seeded = settings(max_examples=100, derandomize=True, deadline=None, database=None)
WIDE = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}


def passes(limit, value, name="v", arguments=None):
    policy = Policy.of({"tools": {"t": {"arguments": {name: limit}}}})
    return not breaches(limits_on(policy, "a", "t"), {name: value} if arguments is None else arguments)


NUMBER_SPELLINGS = [
    float, str, lambda n: f" {n} ", lambda n: f"{n:e}", lambda n: f"{n:+}", lambda n: f"{n:,}", lambda n: f"${n}",
    lambda n: f"{n} €", lambda n: str(n).translate(WIDE), lambda n: f"{n:012}", lambda n: [1, float(n)],
    lambda n: f"{n:,}".replace(",", "_"), lambda n: {"value": str(n), "currency": "EUR"},
]  # fmt: skip
PLACES = [
    lambda v: {"amount": v}, lambda v: {"Amount": v}, lambda v: {"payment": {"id": "A-9", "amount": v}},
    lambda v: {"payment": [{"amount": 1}, {"amount": v}]}, lambda v: {"payment": json.dumps({"amount": v})},
    lambda v: {"payment.amount": v}, lambda v: {"request": {"payment": {"amount": v}}},
]  # fmt: skip


@seeded
@given(st.integers(-300_000, 300_000) | st.integers(149_990, 150_010), st.sampled_from(NUMBER_SPELLINGS), st.data())
def test_a_number_is_judged_the_same_in_every_spelling_and_place(cents, spell, data):
    number, limit = Decimal(cents).scaleb(-2), {"min": 0, "max": 1500}
    arguments = data.draw(st.sampled_from(PLACES))(spell(number))
    assert passes(limit, None, "amount", arguments) == (0 <= number <= 1500)
    assert passes(limit, None, "payment.amount", arguments) == (0 <= number <= 1500 or "payment" not in str(arguments))


HOSTS = ["example.com", "docs.example.com", "a.b.example.com", "outside.test", "example.com.outside.test"]
HOSTS += ["notexample.com", "exаmple.com"]  # The last has a Cyrillic letter.
cases = st.sampled_from([str, str.upper, str.title])
segments = st.lists(st.sampled_from(["api", "admin", "v1", "..", ".", "a b", "docs.example.com"]), max_size=5)
MAILBOXES = ["{}", "<{}>", "Anna Berg <{}>", '"Berg, Anna" <{}>', "{} (Anna)", "mailto:{}", "{0} <{0}>", "安娜 <{}>"]


@seeded
@given(
    st.lists(
        st.tuples(st.sampled_from(HOSTS[:1] * 6 + HOSTS), st.sampled_from(MAILBOXES), cases), min_size=1, max_size=3
    ),
    st.sampled_from([", ".join, ";".join, list, lambda all: [{"name": "Anna", "email": each} for each in all]]),
)
def test_mail_goes_only_where_every_address_is_allowed(recipients, join):
    value = join([form.format(case(f"an.na+x@{host}")) for host, form, case in recipients])
    assert passes({"like": ["*@example.com"]}, value) == all(host == "example.com" for host, _, _ in recipients)


@seeded
@given(st.text(max_size=3), st.text(max_size=3), st.booleans())
def test_nothing_between_two_addresses_hides_the_forbidden_one(before, between, is_first):
    pair = ["a@outside.test", "b@example.com"][:: 1 if is_first else -1]
    assert not passes({"like": ["*@example.com"]}, before + between.join(pair))


@seeded
@given(
    st.sampled_from(["https", "https", "http"]),
    st.sampled_from(HOSTS[1:3] * 3 + HOSTS),
    st.sampled_from(["", "", ":443", ":8443"]),
    segments,
    st.sampled_from(["", "?u=https://docs.example.com/api/x", "#docs.example.com/api/x"]),
    cases,
    st.sampled_from([["api"], []]),
)
def test_a_url_is_judged_by_where_it_leads(scheme, host, port, parts, rest, case, start):
    path = "/".join(["", *start, *parts, "x"])
    leads_to = posixpath.normpath(path)
    allowed = scheme == "https" and host.endswith(".example.com") and port != ":8443" and leads_to.startswith("/api/")
    limit, origin = {"like": ["https://*.example.com/api/*"]}, case(f"{scheme}://{host}") + port
    assert passes(limit, origin + path + rest) == allowed
    for disguised in (quote(path).replace("..", "%2e%2E"), path.replace("../", "..%2f"), path.replace("/..", "\\..")):
        assert allowed or not passes(limit, origin + disguised + rest)


@seeded
@given(
    st.sampled_from(["/srv/work", "/srv/work", "/srv/work2", "/SRV/WORK", "srv/work"]),
    segments,
    st.sampled_from(["/", "//", "/./"]),
)
def test_a_path_is_judged_by_where_it_leads(start, parts, slash):
    stack = []
    for part in [*start.strip("/").split("/"), *parts, "x@2 y.png"]:
        stack = stack[:-1] if part == ".." else stack if part == "." else [*stack, part]
    allowed = start.startswith("/") and stack[:2] == ["srv", "work"]
    path, limit = slash.join([start, *parts, "x@2 y.png"]), {"like": ["/srv/work/*"]}
    assert passes(limit, path) == allowed
    for disguised in (path.replace("..", "%2e%2e"), path.replace("../", "..\\"), path.replace("..", "．．")):
        assert allowed or not passes(limit, disguised)


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.sampled_from('a@.:/\\[]{}<>"1,e%* é\0')),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=3),
    max_leaves=5,
)


@seeded
@given(values, st.sampled_from(["*@b.test", "https://b.test/*", "/b/*", "C:\\b\\*", "*.b.test", "b*"]))
def test_noise_never_raises_and_is_like_nothing(value, pattern):
    passes({"max": 5, "max_length": 3, "one_of": [1], "pattern": "x"}, value)
    assert not passes({"like": [pattern]}, [value, "x"])


class Payment(BaseModel):
    amount: float


@pytest.mark.parametrize(
    ("limit", "good", "bad"),
    [
        (
            {"max": 200},
            [200, "59.90", "1,5", {"order": "A-1042", "amount": 50}, Payment(amount=5), None, []],
            ["1,000", "59,90", "lots", "5k", "5²", "inf", "1e999999999999999999999", True, "",
             "200.0000000000000000001",
             {"value": "five hundred", "count": 1}, {"sum_due": "USD 500", "count": 1}, {"currency": "EUR"},
             Payment(amount=500), "[500]", 10**400],
        ),
        ({"one_of": [1, "basic", "007"]}, [1.0, "1e0", "basic", ["007"]], [True, "Basic", 7, {"pro": None}, "1,000"]),
        ({"one_of": [False]}, [False, "false"], [0, True, "maybe"]),
        ({"max_length": 5}, ["short", {"subject": "hi"}], ["longer", {"a" * 50: 1}]),
        (
            {"like": ["*@example.com", "boss@partner.test"]},
            ["a@example.com, Boss@partner.test", "o'neil@example.com", ""],
            ["a%outside.test@example.com", '"a@outside.test"@example.com', "a@outside.test <a@example.com>", "anna",
             {"a@outside.test": None, "to": "a@example.com"}, "a@example.com\nBcc: b@example.com", "a@ｅxample.com"],
        ),
        (
            {"like": ["https://example.com*", "http://10.0.0.*:*"]},
            ["https://example.com", "https://example.com./a?b=c d", "http://10.0.0.7:8080/x"],
            ["https://example.com.outside.test/", "https://example.com@outside.test/", "https://outside.test\\@example.com/",
             "http://10.0.0.outside.test/", "http://10.0.0.0x7/", "https://example.com/ https://outside.test/",
             "file://example.com/x", "//example.com"],
        ),
        (
            {"like": ["*.example.com", "bücher.test/*"]},
            ["a.example.com", "https://a.example.com/x", "https://xn--bcher-kva.test/"],
            ["outside.test/a.example.com", "outside.test#.example.com", "outside.test?a.example.com"],
        ),
        ({"like": ["https://a.test/*.pdf"]}, ["https://a.test/b/c.pdf"], ["https://a.test/x?.pdf", "https://a.test/x#.pdf"]),
        ({"like": ["notes/*"]}, ["./notes/a", "notes/a/../b"], ["../notes/a", "notes/../a", "notes/a\0", "file://notes/a"]),
        ({"like": ["C:\\work\\*"]}, ["c:/Work/a.txt"], ["C:\\work\\..\\a", "C:\\work\\.. \\a", "D:\\work\\a"]),
        ({"like": ["A-*", "*.tar.gz"]}, ["a-1", "out/b.tar.gz"], ["B-1", "A-1/../x"]),
    ],
)  # fmt: skip
def test_spellings(limit, good, bad):
    assert [value for value in good + bad if passes(limit, value)] == good


def test_what_a_name_reaches():
    limit = {"max": 5}
    assert not passes(limit, None, "payment.amount", {"payment": "amount=500"})
    assert not passes(limit, None, "items[].amount", {"items": [{"amount": 9}]})
    assert passes(limit, None, "payment.amount", {"payment": {"amount": 1}, "fee": {"amount": 9}, "note": "x"})
    assert passes(limit, None, "$.amount", {"amount": 1, "fee": {"amount": 9}})
    assert not passes(limit, None, "$.amount", {"amount": 9})
    assert not passes(limit, None, "amount", {"a": json.loads('{"a":' * 100 + "1" + "}" * 100)})


def test_the_guard_applies_a_patterns_limits_beside_a_tools_own():
    tools = {
        "*": {"arguments": {"amount": {"max": 5}}},
        "refund": {"max_calls": 9},
        "wire": {"arguments": {"amount": {"max": 50}}},
    }
    run = Watched(policy={"tools": tools})
    for tool in ("refund", "wire"):
        run.call(tool, payment={"amount": 20})
    assert run.ran == [("wire", {"payment": {"amount": 20}})]


def test_norway_is_not_false(tmp_path):
    path = tmp_path / "policy.yaml"
    path.write_text("watch_only: no\ntools:\n  ship:\n    arguments:\n      on: {one_of: [SE, NO, true]}\n")
    policy = Policy.of(path)
    assert (policy.watch_only, policy.tools["ship"].arguments["on"].one_of) == (False, ("SE", "NO", True))
