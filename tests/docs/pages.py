"""The manual's pages, as prose and fenced blocks."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [*sorted(ROOT.glob("README*.md")), *sorted((ROOT / "docs").rglob("*.md")), ROOT / "training/README.md"]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)


@dataclass
class Block:
    language: str
    text: str
    file: str | None
    """The file that the sentence before it ends with, as in "Save this as `policy.yaml`:"."""


@dataclass
class Command:
    words: list[str]
    exit_code: int
    """0, unless its comment says "Exits with N"."""


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def blocks_of(page):
    text = page.read_text(encoding="utf-8")
    for fence in FENCE.finditer(text):
        named = re.search(r"`([\w/-]+\.\w+)`[:：]\s*\Z", text[max(0, fence.start() - 100) : fence.start()])
        yield Block(fence[1], fence[2], named and named[1])


def prose_of(page):
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def commands_of(script):
    for line in script.replace("\\\n", " ").splitlines():
        if words := shlex.split(line, comments=True):
            stated = re.search(r"# (?:Exits with|退出码为) (\d)", line)
            yield Command(words, int(stated[1]) if stated else 0)
