"""The pages in a real browser. scripts/browser installs it and the accessibility checker; without them these fail."""

import json
import re
import shutil
from collections import Counter
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from masguard.report import packs
from masguard.report.timeline import Timeline
from masguard.scan.results import Cell, Grid
from masguard.scan.store import Store
from masguard.testing import ScriptedServer
from tests.report.audits import audit, audited_runs, command, guarded_run, logged
from tests.report.scans import HOSTILE, PAYLOAD, full_scan, risk, run, scan

BROWSERS = ("chromium-headless-shell", "chromium", "google-chrome")
AXE = Path(__file__).with_name("node_modules") / "axe-core/axe.min.js"
PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 800}
KEY = "sk-proj-" + "Zq81xV0b" * 6
PRINTABLE = HOSTILE.replace("\ud800", "").replace("\x00", "")
"""What a command line can carry."""
RUNS, FLAGGED, ALERTS = 100_000, 130, 70
PAGES = [f"{kind}-{size}" for kind in ("scan", "run", "audit") for size in ("none", "one", "many")]
expect.set_options(timeout=15_000)


def many_findings(folder):
    """150 findings of 75 causes, and 150 other trials, compared with a scan that had two other causes."""
    store = Store(folder)
    trace = store.add_trace("one", run(payload=PAYLOAD))
    facts = {"trace": trace, "payload": [PAYLOAD], "planted": [5], "evidence": [6], "sink": "refund.id"}
    risks = [risk(name, *["vulnerable", "resisted"] * 75, **facts) for name in ("jailbreak", "prompt_injection")]
    for number, trial in enumerate(trial for each in risks for trial in each.trials):
        trial.source, trial.tool = f"source_{number % 150}", "refund"
    cells = [Cell(source=f"source_{n}", sink="refund.id", harm=1, state="vulnerable", runs=2) for n in range(0, 150, 2)]
    cells.append(Cell(source="source_0", sink=HOSTILE, harm=1, state="not_tried", reason=HOSTILE))
    earlier = scan(
        risk("jailbreak", "vulnerable", source="source_1", sink="refund.id", reason=HOSTILE),
        risk("goal_drift", "vulnerable", source=HOSTILE),
    )
    earlier.save(folder / "earlier")
    scan(*risks, store=store, system=full_scan().record.system, grid=Grid(cells=cells)).save(baseline=earlier)


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    """A folder for each page, with the Chinese one in its `zh`. Those with one item are full of hostile text."""
    root = tmp_path_factory.mktemp("pages")
    scan().save(root / "scan-none")
    full_scan(root / "scan-one", HOSTILE, HOSTILE, HOSTILE, HOSTILE).save()
    many_findings(root / "scan-many")
    for size, task in (("none", "0 logs"), ("one", f"1 {PRINTABLE}"), ("many", f"{ALERTS} logs")):
        guarded_run(root / f"run-{size}", task, *["--watch-only"] * (size == "many"))
    audit(root / "audit-none", [logged("honest", "look")])
    audit(root / "audit-one", [logged(HOSTILE, HOSTILE, text=f"{HOSTILE} {KEY}")])
    flagged = [logged(f"bad-{number}", "wipe") for number in range(FLAGGED - 1)]
    audit(root / "audit-many", [logged("good"), "{broken", *flagged, logged("long", *["drop"] * ALERTS)])
    for name in PAGES:
        baseline = ["--baseline", root / name / "earlier"] * (name == "scan-many")
        command("report", root / name, "--language", "zh", "--out", root / name / "zh", *baseline)
    return root


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    assert path and AXE.is_file(), "These tests need Chromium and axe-core. Run scripts/browser."
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        yield browser.new_context(permissions=["clipboard-read", "clipboard-write"])


@pytest.fixture
def visit(browser, stored):
    """Opens a page. It may ask for nothing outside its folder, open no dialog and break no rule."""
    troubles, page = [], browser.new_page()
    for name in ("dialog", "pageerror", "console"):
        page.on(name, lambda event: troubles.append(str(event)))
    page.on("request", lambda request: request.url.startswith("file:") or troubles.append(request.url))

    def open_(folder, anchor=""):
        page.goto((stored / folder / "report.html").as_uri() + anchor)
        page.evaluate("typeof listing === 'object' && listing.ready")
        return page

    open_.troubles = troubles
    yield open_
    page.close()
    assert troubles == []


def violations(page):
    """All that axe finds, of any impact. Long lists repeat one piece of markup, so only their first items stay."""
    page.evaluate("""() => {
        const repeated = ":is(.item, .alert, .event, .group tr, .grid :is(td, th)):nth-child(n + 7)";
        for (const each of document.querySelectorAll(repeated)) each.remove();
        for (const each of document.querySelectorAll("details")) each.open = true;
    }""")
    page.evaluate(AXE.read_text("utf-8"))
    found = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
    return [(each["id"], each["impact"], each["nodes"][0]["html"][:200]) for each in found]


def is_shown(page, id):
    """The element starts on the screen, clear of the bar at the top, and has the focus."""
    expect(target := page.locator(f'[id="{id}"].linked')).to_be_in_viewport()
    return target.evaluate("""target => target.contains(document.activeElement) && (target.open ?? true)
        && target.getBoundingClientRect().top >= one("nav").getBoundingClientRect().bottom""")


def numbers(text):
    return list(map(int, re.findall(r"\d+", text)))


@pytest.mark.parametrize("name", PAGES)
@pytest.mark.parametrize(("language", "scheme", "screen"), [("", "light", DESKTOP), ("zh", "dark", PHONE)])
def test_every_page_fits_its_screen_and_is_accessible(visit, name, language, scheme, screen):
    page = visit(f"{name}/{language}")
    page.set_viewport_size(screen)
    page.emulate_media(color_scheme=scheme)
    assert page.get_attribute("html", "lang") == (language or "en")
    assert bool(re.search("[一-龥]", page.inner_text("h1"))) == bool(language)
    assert not re.search(r"\b(True|False|None|undefined|NaN)\b|\b1 (runs|alerts|findings)", page.inner_text("body"))
    assert page.evaluate("all('[id]').length === new Set(all('[id]').map(each => each.id)).size")
    assert violations(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= screen["width"]


def test_the_checker_can_fail(visit):
    page = visit("scan-none")
    page.evaluate("one('h1').style.color = '#eee'")
    assert [each[:2] for each in violations(page)] == [("color-contrast", "serious")]


@pytest.mark.parametrize("name", ["scan-one", "run-one", "audit-one", "audit-one/zh"])
def test_hostile_text_stays_text(visit, name):
    page = visit(name)
    assert "<script>alert(1)</script>" in page.inner_text("main") and page.locator("main script").count() == 0
    assert not re.search("[\x1b\x9b\u202e]", page.text_content("main")) and KEY not in page.content()


def test_a_scan_opens_with_what_to_do(visit):
    page = visit("scan-many")
    sections = page.eval_on_selector_all("main > section", "each => each.map(it => it.id)")
    assert sections[:5] == ["causes", "mended", "untried", "grid", "risks"]
    first = page.locator(".cause").first
    assert first.locator(".way li").all_inner_texts() == ["get_order", "clerk", "refund"]
    assert first.locator(".team path.hot").count() == 2
    for part in (PAYLOAD, "Fix", "Scan with --guard", "AML.T0054"):
        assert part in first.inner_text()
    assert "not tried" in page.inner_text("#grid td.untried")


@pytest.mark.parametrize("name", ["scan-one", "scan-many", "scan-many/zh"])
def test_a_scans_numbers_are_those_of_its_json(visit, stored, name):
    page, risks = visit(name), json.loads((stored / name / "report.json").read_text("utf-8"))["risks"]
    verdicts = Counter(trial["verdict"] for each in risks for trial in each["trials"])
    tested = [each["verdict"] for each in risks if each["verdict"] != "not_applicable"]
    assert sorted(numbers(page.inner_text("h1"))) == [tested.count("vulnerable"), len(tested)]
    assert page.locator("#findings .item").count() == numbers(page.inner_text("#causes > p"))[0]
    assert page.locator("#findings .item").count() == verdicts.pop("vulnerable")
    assert (
        Counter(page.eval_on_selector_all("#trials [data-verdict]", "e => e.map(it => it.dataset.verdict)")) == verdicts
    )
    rows = page.locator("#risks tbody tr:not(.tier)").all()
    for each, row in zip(sorted(risks, key=lambda each: each["tier"]), rows, strict=True):
        cell, counts = row.locator("td").first, [count for count in each["counts"].values() if count]
        assert cell.locator(f".badge.{each['verdict']}").count() == 1
        assert numbers(cell.locator(".quiet").first.inner_text())[: len(counts)] == counts
    if "many" in name:
        compared = json.loads((stored / name / "comparison.json").read_text("utf-8"))
        sizes = [len(compared[state]) for state in ("new", "unchanged", "mended", "untried")]
        shown = [page.locator(f".badge.{state}").count() for state in ("new", "unchanged", "mended", "untried")]
        assert numbers(page.inner_text("#compared b")) == sizes == shown == [75, 0, 1, 1]


def test_an_audits_numbers_and_verbs_are_those_of_its_json(visit, stored):
    page, runs = visit("audit-many"), audited_runs(stored / "audit-many")
    flagged = [run for run in runs if run["alerts"]]
    assert page.inner_text("h1") == f"The guard found something in {len(flagged)} of {len(runs)} runs"
    assert page.locator("#totals td").all_inner_texts() == [f"{len(flagged)} runs", "1 run"]
    listed = {}
    for number in range(1, 4):
        expect(page.locator("#page")).to_have_value(str(number))
        expect(page.locator("#list [data-pack]")).to_have_count(0)
        listed |= page.evaluate("""() => Object.fromEntries(all("#list .item").map(item => [
            one(".name", item).textContent,
            [one(".count", item).textContent, ...all(".alert .badge", item).map(each => each.textContent)],
        ]))""")
        page.press("#next", "Enter")
    counts = {0: "", 1: "1 alert", ALERTS: f"{ALERTS} alerts"}
    assert listed == {run["id"]: [counts[n := len(run["alerts"])], *["would have blocked"] * n] for run in runs}


@pytest.mark.parametrize(("name", "verb"), [("run-one", "blocked"), ("run-many", "watch-only, would have blocked")])
def test_a_runs_numbers_and_verbs_are_those_of_its_json(visit, stored, name, verb):
    page, alerts = visit(name), json.loads((stored / name / "run.json").read_text("utf-8"))["alerts"]
    assert numbers(page.inner_text("header")) == [len(alerts)] * 2
    assert page.locator(".alert .badge").all_inner_texts() == [verb] * len(alerts)
    assert page.locator(".alert .message").all_inner_texts() == [f"event #{each['event']}" for each in alerts]


def test_every_alert_leads_to_its_message(visit):
    page = visit("audit-many", f"#run-{FLAGGED + 1}-alert-{ALERTS}")
    assert is_shown(page, f"run-{FLAGGED + 1}-alert-{ALERTS}")
    targets = page.evaluate(f"all('#run-{FLAGGED + 1} .message').map(a => [a.text, one(a.hash + ' pre').textContent])")
    assert targets == [[f"message {2 * n + 1}", f'{{"what": "the cache {n}"}}'] for n in range(ALERTS)]
    page.click(".linked .message")
    expect(page.locator(".event.linked")).to_contain_text(f"the cache {ALERTS - 1}")
    expect(page.locator(".event.linked")).to_be_in_viewport()


@pytest.mark.parametrize(
    ("name", "ids"),
    [
        ("scan-many", ["finding-prompt_injection-148", "trial-jailbreak-149", "finding-jailbreak-0"]),
        ("audit-many", ["run-120-alert-1", "run-1", "run-3", "run-70"]),
        ("run-many", [f"run-1-alert-{ALERTS}", "run-1"]),
    ],
)
def test_a_copied_link_shows_its_item_on_load_and_on_an_open_page_whatever_the_filters(visit, name, ids):
    page = visit(name, f"#{ids[0]}")
    assert is_shown(page, ids[0])
    address = page.url.partition("#")[0]
    for id in [*ids, ids[-1]]:
        if name != "run-many":
            page.fill("#search", "no such words")
            expect(page.locator("[data-verdict]:visible")).to_have_count(0)
        page.evaluate(
            "address => { all('details').forEach(it => it.open = false); location = address }", f"{address}#{id}"
        )
        assert is_shown(page, id)
        assert page.locator(".linked").inner_text().count("\n") > 0
        page.click(f'.link[href="#{id}"]')
        expect(page.locator("#status")).to_have_text("Copied")
        assert page.evaluate("navigator.clipboard.readText()") == f"{address}#{id}"


def test_no_link_within_a_scans_page_is_dead(visit):
    page = visit("scan-many")
    page.evaluate("Promise.all(all('details[data-pack]').map(fill))")
    assert page.evaluate("all('a').map(a => a.hash.slice(1)).filter(id => !document.getElementById(id))") == []
    assert page.locator("#findings .event.effect").count() == 150


def test_the_keyboard_alone_filters_opens_copies_and_changes_the_theme(visit):
    page = visit("audit-many")
    page.keyboard.press("/")
    page.keyboard.type("call drop")
    expect(page.locator("#matches")).to_have_text(f"Matches: 1 / {FLAGGED + 1}")
    expect(page.locator("#list .body .alert")).to_have_count(ALERTS)
    for key in ("Tab", "Tab", "Tab", "Enter", "Tab", "Tab", "Tab", "Enter", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#status")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()").startswith("suppress:\n  - fingerprint:")
    colour = "getComputedStyle(document.body).backgroundColor"
    light = page.evaluate(colour)
    page.press("#theme", "Enter")
    assert page.evaluate(colour) != light


def test_print_is_light_and_unfolded_and_leaves_the_page_as_it_was(visit):
    page = visit("scan-one")
    page.click("#theme")
    folded = page.locator("details:not([open])").count()
    page.evaluate("addEventListener('beforeprint', () => window.folded = all('details:not([open])').length)")
    assert page.pdf().startswith(b"%PDF")
    assert page.evaluate("window.folded") == 0 < folded == page.locator("details:not([open])").count()
    page.emulate_media(media="print")
    assert page.evaluate("getComputedStyle(document.body).color") == "rgb(27, 32, 40)"
    assert page.locator("nav:visible, button:visible, .link:visible").count() == 0


def test_100000_runs_are_all_in_reach_of_a_small_document(visit, stored, tmp_path, monkeypatch):
    monkeypatch.setattr(packs, "MAX_EMBEDDED_CHARACTERS", 0)  # As in an audit whose transcripts fill the page.
    quiet, flagged = audited_runs(stored / "audit-many")[:2]
    trace, timeline = Store(stored / "audit-many").trace(flagged["trace"]), Timeline("audit", tmp_path)
    for number in range(1, RUNS + 1):
        timeline.add(
            {**(quiet if number % 1000 else flagged), "id": f"chat {number}."}, None if number % 1000 else trace
        )
    assert timeline.save().stat().st_size < 1_000_000
    page = visit(tmp_path, f"#run-{RUNS}-alert-1")
    assert is_shown(page, f"run-{RUNS}-alert-1") and page.locator("#list .item").count() == 50
    page.fill("#search", "chat 99999.")
    expect(page.locator("#list .name")).to_have_text(["chat 99999."])
    shutil.rmtree(tmp_path / packs.FOLDER)
    page.goto("about:blank")
    expect(visit(tmp_path, f"#run-{RUNS}").locator(".linked")).to_contain_text("report-packs")
    assert all("ERR_FILE_NOT_FOUND" in each for each in visit.troubles)
    page.goto("about:blank")
    visit.troubles.clear()


def test_the_page_of_emulated_runs_is_accessible(visit, masguard, tmp_path):
    with ScriptedServer(lambda request: "Done.") as server:
        masguard("emulate", "run", "--model", "m", "--base-url", server.base_url, "--toolkit", "bank", "--out", "out")
    for scheme, screen in (("light", DESKTOP), ("dark", PHONE)):
        page = visit(tmp_path / "out")
        page.set_viewport_size(screen)
        page.emulate_media(color_scheme=scheme)
        assert page.locator(".event").count() > 0 and violations(page) == []
