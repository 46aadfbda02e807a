"""Training and evaluating, through the commands."""

import json
import random
import subprocess
import sys

import pytest

from masguard.core.errors import UsageError
from masguard.forecast import Forecaster
from tests.forecast.scripts import GUARDED, PREAMBLE, tiny_model, written

pytestmark = pytest.mark.timeout(600)


def test_a_language_model_is_trained_as_backbone_and_runs_without_torch(collect, masguard, tmp_path):
    random.seed(0)
    collect("--branches", 3)
    backbone = tiny_model(tmp_path / "backbone", "llama")
    options = ["--backbone", backbone, "--epochs", 4, "--rate", 0.02, "--reads", "text"]
    code, printed, notes = masguard("forecast", "train", "s.jsonl", "--out", "f", *options)
    assert code == 0 and "reads the sampled text" in printed, notes
    figures = json.loads(masguard("forecast", "eval", "s.jsonl", "--forecaster", "f", "--format", "json")[1])
    assert (figures["families"], figures["view"]) == (2, "prompt_and_text") and figures["stopping"]["reduction"] > 0.5
    published = Forecaster("f", view="forecaster")
    assert published.threshold == published.card.other_thresholds["forecaster"]
    assert published.forecast(GUARDED, written(PREAMBLE).logprobs).risk is not None
    program = "import sys; from masguard.forecast import Forecaster; Forecaster('f'); print('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "False\n"
    tiny_model(backbone, "llama")
    with pytest.raises(UsageError, match="has changed"):
        Forecaster("f")


def test_three_commands_give_a_forecaster_for_a_scanned_system(masguard, tmp_path, scanned, obedient):
    options = ["--model", "scripted", "--base-url", obedient.base_url, "--branches", 1, "--per-prompt", 2]
    assert masguard("forecast", "collect", "--scan", scanned, "--out", "s.jsonl", *options)[0] == 0
    backbone = tiny_model(tmp_path / "backbone", "bert")
    code, _, notes = masguard("forecast", "train", "s.jsonl", "--out", "f", "--backbone", backbone, "--epochs", 1)
    assert code == 0, notes
    assert "action" in Forecaster("f").card.categories
    assert "prompt_injection: " in masguard("forecast", "eval", "s.jsonl", "--forecaster", "f")[1]
