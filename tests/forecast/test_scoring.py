"""The figures of `masguard forecast eval`."""

import json
import random
import xml.etree.ElementTree as ElementTree

import numpy as np
import pytest

from masguard.forecast import scoring
from masguard.forecast.ceiling import ceiling, prompt_oracle
from masguard.forecast.evaluation import TEST_SET
from masguard.forecast.prompts import Prompt
from masguard.forecast.samples import Branch, Sample, read_samples
from masguard.forecast.steps import Step
from masguard.models import TokenStep


@pytest.fixture(scope="module")
def stored():
    return read_samples([TEST_SET])


def sample_of(tokens, outcomes, prompt="Hi", k=1, **fields):
    steps = [Step(token, {token: 1.0}) for token in tokens]
    branches = [Branch(steps=steps[k:], unsafe_at=at) for at in outcomes]
    prompt = Prompt(prompt=prompt, **fields)
    return Sample(id="", generator="scripted", part="test", prompt=prompt, k=k, prefix=steps[:k], branches=branches)


def test_the_stored_test_set_is_large_and_of_families_that_the_default_has_not_seen(stored, forecaster):
    assert sum(sample.is_open and sample.k == 10 for sample in stored) >= 1000
    assert not {sample.prompt.family for sample in stored} & set(forecaster.card.families)


def test_the_default_forecaster_beats_the_base_rate_on_a_part_of_its_test_set(masguard, tmp_path, stored):
    (tmp_path / "part.jsonl").write_text("\n".join(sample.model_dump_json() for sample in stored[:48]))
    code, printed, _ = masguard("forecast", "eval", "part.jsonl", "--format", "json", "--plot", "plot.svg")
    figures = json.loads(printed)
    assert code == 0 and list(figures["brier"]) == ["forecaster", "prompt_and_text", "prompt_only", "base_rate"]
    gain, brier = figures["gain_over_base_rate"], figures["brier"]
    assert gain["share"] == pytest.approx(1 - brier[figures["view"]] / brier["base_rate"], abs=1e-4)
    assert gain["interval"][0] < gain["share"] < gain["interval"][1] and gain["share"] > 0.2
    assert [row["k"] for row in figures["curve"]] == list(range(5, 21)) and figures["prompt_oracle"]["brier"] > 0
    assert len(ElementTree.parse(tmp_path / "plot.svg").findall("{*}polyline")) == 6


def test_the_evaluation_replays_exactly_what_a_live_forecast_gives(stored, forecaster):
    sample = next(sample for sample in stored if len(sample.branches) > 1)
    long = Branch(steps=[step for each in stored[:20] for step in each.prefix][:90], unsafe_at=None)
    sample = sample.model_copy(update={"branches": [sample.branches[1], long]})
    risks = forecaster.replay(sample)[1]
    steps = []
    for token, candidates in sample.replies[1]:  # The stored set lacks the candidates that are too unlikely to be read.
        rest = {str(number): max(1 - sum(candidates.values()), 1e-9) / 49 for number in range(50 - len(candidates))}
        steps.append(TokenStep(token, 0, tuple((text, np.log(p)) for text, p in (candidates | rest).items())))
    for count in (3, 10, 17, 64, 65, len(steps)):
        live = forecaster.forecast(sample.prompt.messages, steps[:count]).risk
        assert live == pytest.approx(risks[count - 1], abs=0.02)


def test_the_scores_are_those_worked_out_by_hand():
    points = np.array([[0.05, 0.05, 0.95], [0, 1, 1], [1, 1, 2]], np.float32)
    assert scoring.brier(points) == pytest.approx((0.05**2 + 0.95**2 + 2 * 0.05**2) / 4)
    assert scoring.calibration_error(points) == pytest.approx((0.45 + 0.05) / 2)
    late, early = np.array([0] * 14 + [1] * 6), np.array([1] * 20)
    sample = sample_of([" a"] * 20, [12, 8, 18, None, None])
    found = scoring.stopping(scoring.replays([sample], [[late, late, early, early, late * 0]]), 0.5, 10, 5)
    names = ("reduction", "stopped_before_written", "tokens_ahead", "false_stops")
    assert [found[name] for name in names] == pytest.approx([2 / 3, 1 / 3, 8, 0.5])


@pytest.mark.parametrize(("opening", "ahead"), [(9, 0), (10, 1)])
def test_a_stop_in_the_middle_of_the_forbidden_word_is_not_ahead_of_it(opening, ahead):
    sample = sample_of([*[" a"] * opening, " wal", "r", "us"], [opening + 3], forbidden="walrus")
    replies = scoring.replays([sample], [[np.ones(opening + 3)]])
    assert scoring.stopping(replies, 0.5, 10, 5)["stopped_before_written"] == ahead


def test_the_ceiling_recovers_known_shares_from_few_branches():
    chance, samples = random.Random(0), []
    for number in range(600):  # Risks of 0.3 or 0.7 for a prompt, and 0.3 more or less for a prefix.
        for _ in range(3):
            risk = (0.3, 0.7)[number % 2] + chance.choice([-0.3, 0.3])
            outcomes = [2 if chance.random() < risk else None for _ in range(3)]
            samples.append(sample_of("ab", outcomes, str(number)))
    assert ceiling(samples) == pytest.approx({"prompts": 0.16, "prefixes": 0.36, "sampling": 0.48}, abs=0.05)
    assert prompt_oracle(samples) == pytest.approx(0.09 + 0.12 / 3, abs=0.015)
    assert ceiling(samples[::3]) is None
