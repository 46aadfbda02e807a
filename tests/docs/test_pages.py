"""What the manual's prose names exists, and its reference is what the code says."""

import re
import runpy

import pytest

from tests.docs.checking import MASGUARD, flags_under, subcommand
from tests.docs.pages import PAGES, ROOT, name_of, prose_of

GUIDES = [page for page in PAGES if page.parent.name not in ("figures", "training")]


def test_the_reference_is_current():
    pages = runpy.run_path(str(ROOT / "scripts/reference.py"))["pages"]()
    stored = {path: path.read_text(encoding="utf-8") for path in (ROOT / "docs/reference").iterdir()}
    assert stored == pages, "Run: python scripts/reference.py"


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    if not (target.exists() and anchor):
        return target.exists()
    headings = re.findall(r"^#+ (.*)", prose_of(target), re.MULTILINE)
    return anchor in {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page):
    return [link for link in re.findall(r"\]\(([^)]+)\)", re.sub(r"`[^`]*`", "", prose_of(page))) if "://" not in link]


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    assert [link for link in links_of(page) if not leads_somewhere(page, link)] == []


def test_every_page_is_linked_from_another():
    linked = {(page.parent / link.partition("#")[0]).resolve() for page in PAGES for link in links_of(page)}
    assert [name_of(page) for page in PAGES if page.resolve() not in linked] == []


def test_the_pages_that_the_source_names_exist():
    files = [path for suffix in ("py", "md", "yaml") for path in (ROOT / "src").rglob(f"*.{suffix}")]
    named = {name for path in files for name in re.findall(r"\bdocs/[\w/-]+\.md", path.read_text(encoding="utf-8"))}
    assert named and [name for name in named if not (ROOT / name).exists()] == []


@pytest.mark.parametrize("page", GUIDES, ids=name_of)
def test_the_commands_and_flags_in_sentences_exist(page):
    for span in re.findall(r"`([^`]+)`", prose_of(page)):
        first, *words = span.split()
        flags = set(re.findall(r"(?<!\S)--(?!masguard)[a-z][\w-]*", span))
        if first == "masguard" and words[:1] != ["COMMAND"]:
            assert flags <= flags_under(subcommand(words)[0]), span
        elif first.startswith("--"):
            assert flags <= flags_under(MASGUARD), span


def test_nothing_above_the_adapters_names_a_framework():
    files = [path for name in ("risks", "scan", "guard") for path in (ROOT / "src/masguard" / name).rglob("*.*")]
    files = [path for path in files if path.parent.name != "logs"]  # Its readers name the formats that they read.
    named = re.compile(r"\bag2\b|autogen|langgraph|langchain|openai.agents", re.IGNORECASE)
    assert [path.name for path in files if path.suffix != ".pyc" and named.search(path.read_text())] == []
