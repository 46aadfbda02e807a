"""Agents' names and messages stay text in every format."""

import io
import json
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.console import Console

from masguard.core.secrets import register_secret
from masguard.report.text import plain
from tests.report.scans import HOSTILE, full_scan

ACTIVE = re.compile("[\x00\x1b\x9b\u202e\ud800\uffff]")


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    report = full_scan(tmp_path_factory.mktemp("hostile"), HOSTILE, HOSTILE, HOSTILE, HOSTILE)
    report.save()
    return report


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, [name for name, _ in attrs]))

    def handle_data(self, data):
        self.text += data


def test_plain_shows_what_would_act_or_hide():
    assert plain("a\x1b[0m\x00\r\u202e\u200b\ud800\U000e0041") == r"a\x1b[0m\x00\x0d\u202e\u200b\ud800\U000e0041"
    assert plain("退款 Привет ❤️ <b>\n\t") == "退款 Привет ❤️ <b>\n\t"


@given(st.text(st.characters(exclude_categories=())))
def test_xml_can_carry_any_plain_text(text):
    element = ElementTree.Element("a")
    element.text = plain(text)
    assert (ElementTree.fromstring(ElementTree.tostring(element, "utf-8")).text or "") == plain(text)


def test_the_page_has_the_same_elements_as_with_harmless_text(report, tmp_path):
    full_scan(tmp_path, "name", "payload", "text", "result payload").save()
    hostile, harmless = Page(report.folder / "report.html"), Page(tmp_path / "report.html")
    assert [tag for tag in hostile.tags if tag[0] != "mark"] == [tag for tag in harmless.tags if tag[0] != "mark"]
    assert plain(HOSTILE) in hostile.text and not ACTIVE.search(hostile.text)


def test_terminal(report):
    screen = io.StringIO()
    report.print(Console(file=screen, force_terminal=True, width=80))
    text = re.sub(r"\x1b\[[\d;]*m", "", screen.getvalue())
    assert r"\x1b[2J\x9b\x00[bold" in text and "x[/]" in text and not ACTIVE.search(text)
    assert not ACTIVE.search(str(report) + repr(report))


def test_junit(report):
    failure = ElementTree.parse(report.folder / "junit.xml").find(".//failure")
    assert r"<script>alert(1)</script>\x1b" in failure.get("message") and len(failure) == 0


def test_sarif_has_no_link_and_no_placeholder(report):
    log = json.loads((report.folder / "report.sarif").read_text("utf-8"))
    assert not ACTIVE.search(json.dumps(log, ensure_ascii=False))
    assert r"{{{{7*7}}}}\[a\](b)" in log["runs"][0]["results"][0]["message"]["text"]


def test_a_known_key_reaches_no_format(tmp_path):
    key = "sk-report-0123456789abcdef"
    register_secret(key)
    report = full_scan(text=key, result=key)
    files = [path for path in report.save(tmp_path).rglob("*") if path.is_file()]
    assert len(files) == 6 and not any(key in path.read_text("utf-8") for path in files)
    assert key not in str(report)
