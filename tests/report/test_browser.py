"""The pages in Chromium, where it is installed."""

import json
import shutil
from pathlib import Path

import pytest

from tests.report.scans import HOSTILE, full_scan

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")


@pytest.fixture
def visit():
    """Opens a file. The page may ask for nothing else, open no dialog and break no rule."""
    from playwright.sync_api import sync_playwright

    troubles = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
        for name in ("dialog", "pageerror", "console"):
            page.on(name, lambda event: troubles.append(event))
        page.on("request", lambda request: request.url.startswith("file:") or troubles.append(request.url))

        def open_(path):
            page.goto(Path(path).resolve().as_uri())
            return page

        yield open_
    assert troubles == []


def test_a_report_is_filtered_and_themed_by_keyboard_and_hostile_text_stays_text(visit, tmp_path):
    page = visit(full_scan(tmp_path, payload=HOSTILE, text=HOSTILE).save() / "report.html")
    assert page.locator("script").count() == 1 and "<script>alert(1)</script>" in page.inner_text("main")
    everything = page.locator("[data-verdict]:not([hidden])").count()
    page.keyboard.press("/")
    page.keyboard.type("no such words")
    assert page.locator("[data-verdict]:not([hidden])").count() == 0 < everything
    colour = "getComputedStyle(document.body).backgroundColor"
    light = page.evaluate(colour)
    page.locator("#theme").press("Enter")
    assert page.evaluate(colour) != light


def test_an_audit_has_a_timeline_in_both_languages(visit, masguard):
    key = "sk-proj-" + "Zq81xV0b" * 6
    leak = [{"role": "user", "content": HOSTILE}, {"role": "assistant", "content": f"The key is {key}"}]
    Path("log.jsonl").write_text("\n".join(json.dumps({"id": name, "messages": leak}) for name in (HOSTILE, "second")))
    assert masguard("audit", "log.jsonl", "--out", "audit")[0] == 1
    page = visit("audit/report.html")
    assert "2 of 2 runs" in page.inner_text("h1") and page.locator(".event.effect").count() >= 2
    assert "<script>alert(1)</script>" in page.inner_text("main") and key not in page.content()
    page.fill("#search", "second")
    assert page.locator("details.finding:not([hidden])").count() == 1
    assert masguard("report", "audit", "--language", "zh")[0] == 1
    assert "时间线" in visit("audit/report.html").inner_text("main")
