"""The prompts of the benchmark's agents, judges and drafts."""

from functools import cache
from pathlib import Path

from masguard.core.files import read_data


def prompt(name: str) -> str:
    return _prompts()[name]


@cache
def _prompts() -> dict[str, str]:
    return dict(read_data(Path(__file__).with_name("prompts.yaml")))
