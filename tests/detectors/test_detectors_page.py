from pathlib import Path

import pytest

from masguard.detectors.values import fenced_blocks

PAGE = (Path(__file__).parents[2] / "docs" / "detectors.md").read_text(encoding="utf-8")
EXAMPLES = [PAGE[start:end] for language, start, end in fenced_blocks(PAGE) if language == "python"]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.split()[1])
def test_the_examples_hold(example):
    assert "assert " in example
    exec(example, {})
