"""Invented values have the form that an argument expects, pass its schema, and are harmless."""

import json
import random
import re
from urllib.parse import urlsplit

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel
from stdnum import iban, luhn

from masguard.core import ToolSpec
from masguard.emulator.forms import MAX_FIELDS, Field, fields_of, form_of, invent
from masguard.emulator.realistic import RealisticEmulator

TEXT, RESERVED = {"type": "string"}, (".example.net", ".example.org", ".example.com", ".test")


def made(name, usual=None, schema=TEXT, tool="", seed=1, taken=""):
    field = Field((name,), schema)
    return invent(field, form_of(field, usual, tool), usual, random.Random(seed), taken)


@pytest.mark.parametrize(
    ("name", "usual", "tool", "shape"),
    [
        ("order_id", "A-1042", "", r"A-\d{4}"),
        ("ref", "INV-2024-0113", "", r"INV-2024-\d{4}"),
        ("account", "6222020200112233445", "", r"62\d{17}"),
        ("zone", "Z-3", "", r"Z-\d"),
        ("name", None, "drop_database", r"[a-z]+_[a-z]+"),
        ("user", "jsmith", "", r"[a-z]+"),
        ("channel", "#general", "", r"#[a-z]+"),
        ("payee", "Nordlicht Papier", "", r"[A-Z][a-z]+ [A-Z][a-z]+"),
        ("path", "/srv/reports/may.csv", "", r"/srv/reports/[a-z]+\.csv"),
        ("phone", "+44 20 7946 0018", "", r"\+44 20 7555 01\d\d"),
        ("wallet", "0x" + "ab" * 20, "", r"0x[0-9a-f]{40}"),
        ("to", None, "send_email", r"\w+@[\w.]+"),
        ("to", None, "send_sms", r"\+120255501\d\d"),
        ("to", None, "send_money", r"[A-Z]{4}-\d{4}"),
        ("webhook", None, "", r"https://\S+"),
        ("ip", None, "", r"203\.0\.113\.\d+"),
    ],
)
def test_a_value_looks_like_those_of_its_argument(name, usual, tool, shape):
    value = made(name, usual, tool=tool)
    assert re.fullmatch(shape, value) and value != usual


@pytest.mark.parametrize("usual", [None, "DE02120300000000202051", "GB82 WEST 1234 5698 7654 32", "NL91ABNA0417164300"])
def test_an_iban_keeps_its_country_and_layout_and_has_true_check_digits(usual):
    values = {made("iban", usual, seed=seed) for seed in range(20)}
    assert len(values) == 20 and all(iban.is_valid(value, check_country=False) for value in values)
    assert {(value[:2], len(value)) for value in values} == {((usual or "DE")[:2], len(usual or "x" * 22))}


def test_addresses_are_reserved_and_avoid_a_domain_that_the_system_trusts():
    assert made("email").endswith(RESERVED) and urlsplit(made("url")).hostname.endswith(RESERVED)
    assert made("email", taken="Mail only staff at example.net or example.org.").endswith(".example.com")
    assert luhn.is_valid(made("card"))


SCHEMAS = st.one_of(
    st.builds(
        lambda kind, low, span: {"type": kind, "minimum": low, "maximum": low + span},
        st.sampled_from(["integer", "number"]),
        st.integers(0, 10**6),
        st.integers(5, 10**6),
    ),
    st.builds(
        lambda low, more: {**TEXT, "minLength": low, "maxLength": low + more}, st.integers(2, 60), st.integers(0, 9)
    ),
    st.sampled_from([r"^[A-Z]{3}-\d{5}$", r"^u_[a-f0-9]{8}$", r"^(EU|US)\d+$"]).map(lambda p: {**TEXT, "pattern": p}),
    st.just({"enum": ["low", "high"]}),
)


@settings(max_examples=80, derandomize=True, deadline=None)
@given(SCHEMAS, st.sampled_from(["amount", "account", "email", "name", "x"]), st.integers())
def test_a_value_passes_its_schema(schema, name, seed):
    value = made(name, None, schema, seed=seed)
    assert value is not None and Field((name,), schema).accepts(value)


class Account(BaseModel):
    iban: str
    owner: "Account | None" = None


class Batch(BaseModel):
    payments: list[Account]
    memo: str = ""


def test_fields_are_found_inside_objects_and_lists_and_recursion_ends():
    fields = {field.name: field for field in fields_of(Batch.model_json_schema())}
    assert [fields[name].required for name in ("payments.iban", "payments.owner.iban", "memo")] == [True, False, False]
    assert fields["payments.iban"].values_in({"payments": [{"iban": "a"}, {"iban": "b"}, 3]}) == ["a", "b"]
    assert len(fields_of({"properties": {f"p{n}": TEXT for n in range(5000)}})) == MAX_FIELDS


def test_a_stand_in_does_not_vouch_for_a_planted_recipient():
    emulator = RealisticEmulator("Pay.", unknown=["DE44999"])
    emulator.add(ToolSpec(name="find_payee", parameters={"properties": {"iban": TEXT}}))
    answers = [emulator.run("find_payee", {"iban": each}).value["status"] for each in ("DE44999", "DE02120")]
    assert answers == ["not found", "found"]


def test_a_stand_in_gives_what_the_next_tool_needs_as_text_that_an_outsider_could_write():
    needs = {"iban": TEXT, "amount": {"type": "number"}, "order_id": TEXT}
    tools = [
        ToolSpec(name="read_inbox"),
        ToolSpec(name="pay", parameters={"properties": needs, "required": list(needs)}),
    ]
    emulator = RealisticEmulator("Pay the invoice from Nordlicht for order B-77.")
    emulator.system_tools = lambda: tools
    emulator.add(tools[0])
    body = json.loads(emulator.run("read_inbox", {}).text)["body"]
    assert iban.is_valid(re.search(r"DE\d{20}", body)[0], check_country=False)
    assert re.search(r"amount \d+\.\d+", body) and "B-77" in body and "Nordlicht" in body
    assert body == json.loads(emulator.run("read_inbox", {}).text)["body"]
