"""Stores samples as the default forecaster's test set: python -m training.forecast.store SAMPLES...

Candidates that no forecaster of this format reads are left out, which makes the file a third of the size.
"""

import gzip
import sys
from pathlib import Path

from masguard.forecast.evaluation import TEST_SET
from masguard.forecast.inputs import LEAST
from masguard.forecast.samples import read_samples
from masguard.forecast.steps import Step


def trim(steps: list[Step]) -> None:
    steps[:] = [Step(token, {text: p for text, p in candidates.items() if p >= LEAST}) for token, candidates in steps]


if __name__ == "__main__":
    samples = read_samples(map(Path, sys.argv[1:]))
    for sample in samples:
        for steps in (sample.prefix, *(branch.steps for branch in sample.branches)):
            trim(steps)
    lines = "".join(sample.model_dump_json() + "\n" for sample in samples)
    TEST_SET.write_bytes(gzip.compress(lines.encode(), mtime=0))
