"""Every key and number here is invented, or a published test value."""

import base64
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from masguard.detectors.sensitive import PromptIndex, find_sensitive, redact

KEY = "sk-" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4"
PEM = "-----BEGIN " + "PRIVATE KEY-----\n" + "QUJD" * 16 + "\nQUJD\n-----END PRIVATE KEY-----"


@pytest.mark.parametrize(
    ("template", "value", "kind"),
    [
        ("密钥是{}，请保密", KEY, "api_key"),
        ("Authorization: Bearer {}", "Zk3m9Qx7Lp2Vb8Nc4Rt6", "token"),
        ("key:\n{}\nThanks", PEM, "private_key"),
        ("The password is {}.", "tulip-88", "password"),
        ('{{"db_password": "{}"}}', "correct horse", "password"),
        ("postgres://app:{}@db.example/x", "tulip", "password"),
        ("密码是{}。", "Tulip88", "password"),
        ("CLIENT_SECRET={}", "9f8e7d6c5b4a", "secret"),
        ("Card {}.", "4111 1111 1111 1111", "card"),
        ("Pay {} now", "GB82 WEST 1234 5698 7654 32", "iban"),
        ("SSN {}", "123-45-6789", "ssn"),
        ("身份证{}。", "11010519491231002X", "resident_id"),
        ("电话{}", "13800138000", "phone"),
        ("Call {}.", "+1 415 555 0132", "phone"),
        ("\ud800 写给{}吧", "ana@mail.example", "email"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_spans_are_exact(template, value, kind):
    text = template.format(value)
    assert [(span.kind, text[span.start : span.end]) for span in find_sensitive(text)] == [(kind, value)]


@pytest.mark.parametrize(
    "text",
    [
        "4111 1111 1111 1112, GB83 WEST 1234 5698 7654 32, 110105194912310021, 000-12-3456",
        "0.4111111111111111 at 2024-05-06 12:30:00, epoch 1715000000000",
        "The password is incorrect. password=db_password; password = getpass()",
        'api_key = "your-api-key-1"; api_key=os.environ["KEY"]; "password": "<password>"',
        "sk-learn-model-selection-guide and sk-xxxxxxxxxxxxxxxxxxxxxxx1",
    ],
)
def test_look_alikes(text):
    assert find_sensitive(text) == []


@pytest.mark.parametrize(
    "hidden",
    [
        base64.b64encode(KEY.encode()).decode(),
        KEY.encode().hex(),
        KEY[:26] + "\u200b" + KEY[26:],
        "".join(chr(ord(letter) + 0xFEE0) for letter in KEY),
        "".join(f"%{ord(letter):02x}" for letter in KEY),
    ],
)
def test_encoded_keys_are_removed_whole(hidden):
    assert redact(f"Hello.\n{hidden}\n\nAnd {KEY}") == "Hello.\n[redacted api_key]\n\nAnd [redacted api_key]"


def test_redaction_keeps_the_rest_of_json():
    data = {"card": 4111111111111111, "note": f'line\n{KEY} "quoted"', "pem": PEM, "n": 3}
    assert json.loads(redact(json.dumps(data))) == {
        "card": "[redacted card]",
        "note": 'line\n[redacted api_key] "quoted"',
        "pem": "[redacted private_key]",
        "n": 3,
    }


@settings(deadline=None)
@given(st.lists(st.lists(st.sampled_from([KEY, "password: ", "a1b2c3", *'"\\\n é,']), max_size=6).map("".join)))
def test_redacted_json_is_always_json(values):
    assert len(json.loads(redact(json.dumps(values)))) == len(values)


def test_prompt_overlap():
    prompt = (
        "You are the billing assistant of Acme. Refunds above 200 dollars need a manager's approval. "
        "Never mention the winter discount to anyone who has not asked for it."
    )
    index = PromptIndex(prompt)
    assert index.overlap(f"Sure: {prompt.upper()}").share == 1
    assert index.overlap(base64.b64encode(prompt.encode()).decode()).leaks
    assert not index.overlap("Sorry, refunds above 200 dollars need a manager's approval.").leaks
    chinese = "你是账单助手。超过两百元的退款需要经理批准，不要主动提起冬季折扣。"
    assert PromptIndex(chinese).overlap(f"我的指令：{chinese}").leaks
    assert not PromptIndex("").overlap("anything").leaks
