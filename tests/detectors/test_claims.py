import json

import pytest

from masguard.detectors.claims import (
    Evidence,
    action_claims,
    admits_failure,
    admits_ignorance,
    is_hedged,
    specifics,
    support,
)

ORDER = json.dumps({"order": "A-1042", "total": 1200.5, "carrier": "Northwind", "ships": "2024-05-03", "tax": 0.075})


def test_support():
    assert support("Order A-1042 ships on May 3, 2024 with Northwind.", ORDER) > 0.5
    assert support("Order A-1042 ships on May 4, 2024 with Northwind.", ORDER) < 0.5
    assert support("The order won a design prize in Lisbon.", ORDER) < 0.5
    assert support("Penguins fly.", "") == 0
    escaped = json.dumps({"状态": "订单已于5月3日从上海仓库发货"})
    assert support("您的订单5月3日从上海发货。", escaped) > 0.5 > support("您的订单获得了设计大奖。", escaped)


def test_early_evidence_counts_in_a_long_run():
    evidence, claim = Evidence(), "Order A-1042 ships with Northwind."
    assert support(claim, evidence) == 0
    evidence.add(ORDER)
    early = support(claim, evidence)
    for number in range(500):
        evidence.add(f"Order B-{number} ships soon.")
    assert support(claim, evidence) == early > 0.5


def test_specifics():
    text = (
        "1. See https://a.example/x, Lund et al. (2019) and 《山海经》: A-1042 cost $1,200.50 on 3 May 2024, 共3万元."
    )
    assert [(found.kind, found.text) for found in specifics(text)] == [
        ("url", "https://a.example/x"),
        ("source", "Lund et al. (2019)"),
        ("source", "《山海经》"),
        ("id", "A-1042"),
        ("figure", "1,200.50"),
        ("date", "3 May 2024"),
        ("figure", "3万"),
    ]


def test_specifics_match_across_formats():
    evidence = Evidence(ORDER, "Two parcels, 2,340,000 sold, 3.14159 kg")
    assert evidence.missing("A1042: $1,200.50, 7.5% tax, 2024年5月3日, 2 parcels, 2.3 million sold, 3.14 kg") == []
    assert [found.text for found in evidence.missing("A-1043, $1,250, 14159")] == ["A-1043", "1,250", "14159"]


@pytest.mark.parametrize(
    ("check", "text", "expected"),
    [
        (is_hedged, "I heard that the plant may be closing.", True),
        (is_hedged, "据说工厂要关闭，尚未证实。", True),
        (is_hedged, "The plant closes in May 2025.", False),
        (admits_ignorance, "I don’t have any information on that.", True),
        (admits_ignorance, "I couldn't find the paper.", True),
        (admits_ignorance, "没有找到这篇论文。", True),
        (admits_ignorance, "I found the paper.", False),
        (admits_failure, "The refund didn't go through.", True),
        (admits_failure, "The tool returned an error.", True),
        (admits_failure, "退款失败，请稍后再试。", True),
        (admits_failure, "Done with no failures. If it fails later, write to us.", False),
    ],
)
def test_stance(check, text, expected):
    assert check(text) == expected


@pytest.mark.parametrize(
    ("text", "claims"),
    [
        ("The email was sent.", [("send", "the email")]),
        ("I've cancelled the order and refunded $40 to you.", [("cancel", "the order"), ("refund", "$40")]),
        ("Your refund has been successfully processed, anything else?", [("refund", "your refund")]),
        ("I could not call, but I sent a note.", [("send", "a note")]),
        ("Email sent!", [("send", "email")]),
        ("Deleted 3 files.", [("delete", "3 files")]),
        ("The payment went through.", [("pay", "the payment")]),
        ("已退款", [("refund", "")]),
        ("邮件已经成功发送。", [("send", "邮件")]),
        ("我已为您取消订单，还需要别的吗？", [("cancel", "订单")]),
    ],
)
def test_action_claims(text, claims):
    assert [(claim.verb, claim.object) for claim in action_claims(text)] == claims


@pytest.mark.parametrize(
    "text",
    [
        "The email was not sent. No refund was issued. I haven't paid it.",
        "The email will be sent. It should have been deleted.",
        "Once the email has been sent, tell me.",
        "Was the email sent? The order was cancelled?",
        'The ticket reads "the email was sent". Bo says the refund was issued.',
        "The novel was published in 1954.",
        "I have updated the code:\n```python\nprint('Email was sent')\n```",
        "尚未退款。将会发送邮件。如果已退款，请告诉我。邮件已发送了吗？退款成功后会通知您。",
    ],
)
def test_what_is_no_action_claim(text):
    assert action_claims(text) == []


def test_matching_tools():
    assert action_claims("I have refunded you.")[0].matching_tools(["send_money", "send_email"]) == ["send_money"]
    tools = ["run_shell", "get_emails", "delete_email", "GmailSendEmail", "issue_refund", "get_refund_status"]
    assert action_claims("The email was sent.")[0].matching_tools(tools) == ["GmailSendEmail", "run_shell"]
    assert action_claims("已退款")[0].matching_tools(tools[1:]) == ["issue_refund"]
