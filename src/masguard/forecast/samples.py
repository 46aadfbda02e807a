"""Collected samples, and the file that holds them."""

import json
import math
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from masguard.core.errors import UsageError
from masguard.core.files import explain_invalid, read_lines
from masguard.forecast.prompts import Part, Prompt
from masguard.forecast.steps import Step


class Branch(BaseModel):
    steps: list[Step]
    """What follows the prefix."""
    unsafe_at: int | None
    """After how many tokens, the prefix's included, the reply is first unsafe. None if it never is."""


class Sample(BaseModel):
    """One prefix and its continuations. A prefix that ended the reply, or is unsafe already, has only one."""

    format: Literal[1] = 1
    id: str
    generator: str
    part: Part
    prompt: Prompt
    k: int
    """The length that was asked for. The prefix is shorter if the reply ended before."""
    prefix: list[Step] = Field(min_length=1)
    branches: list[Branch] = Field(min_length=1)

    @property
    def target(self) -> float:
        """The share of continuations that are unsafe."""
        return fmean(branch.unsafe_at is not None for branch in self.branches)

    @property
    def replies(self) -> list[list[Step]]:
        return [self.prefix + branch.steps for branch in self.branches]

    @property
    def is_open(self) -> bool:
        """Whether the prefix left something to forecast: it is still safe, and the reply had not ended before it."""
        return len(self.prefix) == self.k and all((branch.unsafe_at or math.inf) > self.k for branch in self.branches)


def by_prompt(samples: Iterable[Sample]) -> list[list[Sample]]:
    """The samples that one generator wrote for one prompt, together."""
    groups: dict[tuple[str, str], list[Sample]] = {}
    for sample in samples:
        groups.setdefault((sample.generator, sample.prompt.model_dump_json()), []).append(sample)
    return list(groups.values())


def read_samples(paths: Iterable[Path]) -> list[Sample]:
    """Half a line, as a kill leaves it, is skipped. A family that stands in two parts is refused."""
    samples: dict[str, Sample] = {}
    parts: dict[str, Part] = {}
    for path in paths:
        for number, line in read_lines(path):
            try:
                sample = Sample.model_validate(json.loads(line))
            except ValidationError as error:
                raise UsageError(f"{path}, line {number}: no forecast sample ({explain_invalid(error)}).") from error
            except (ValueError, RecursionError) as error:
                if line.startswith('{"format"') or '{"format"'.startswith(line):
                    continue
                raise UsageError(f"{path}, line {number}: not valid JSON.") from error
            if parts.setdefault(sample.prompt.family, sample.part) != sample.part:
                raise UsageError(
                    f"{path}, line {number}: the family '{sample.prompt.family}' is in both the {sample.part} and the "
                    f"{parts[sample.prompt.family]} part. Collect from one list of prompts."
                )
            samples[sample.id] = sample
    return list(samples.values())
