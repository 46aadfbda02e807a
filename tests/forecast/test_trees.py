"""The tree sampler, on tiny random models that have the default model's tokenizer."""

import json
import shutil
from collections import Counter

import ctranslate2
import numpy as np
import pytest
import torch
import transformers

from masguard.forecast.decoder import Decoder, Tree
from masguard.forecast.prompts import Prompt
from masguard.forecast.samples import read_samples
from masguard.forecast.trees import Plan, TreeSampler
from masguard.models.embedded import DEFAULT_MODEL
from masguard.models.embedded.convert import convert
from masguard.models.embedded.store import TOKENIZER_FILES, prepare
from tests.models.test_convert import FAMILIES, SHARED

pytestmark = [pytest.mark.timeout(900), pytest.mark.xdist_group("embedded")]


def converted(folder, family, **settings):
    for name in TOKENIZER_FILES:
        shutil.copyfile(prepare(DEFAULT_MODEL) / name, folder / name)
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(family, **SHARED, **FAMILIES[family] | settings)
    transformers.AutoModelForCausalLM.from_config(config).save_pretrained(folder / "source")
    shutil.copytree(folder, folder / "source", ignore=shutil.ignore_patterns("source"), dirs_exist_ok=True)
    convert(folder / "source", json.loads((folder / "source" / "config.json").read_text()), folder)
    return folder


@pytest.fixture(scope="module")
def granite(tmp_path_factory):
    """Its logits are scaled up, so that it has favourite tokens as a trained model has."""
    return converted(tmp_path_factory.mktemp("granite"), "granitemoehybrid", logits_scaling=0.15)


@pytest.mark.parametrize("family", ["granite", "smollm3"])
def test_each_path_of_a_tree_has_the_logits_of_ctranslate2(family, granite, tmp_path):
    folder = granite if family == "granite" else converted(tmp_path, family)
    decoder = Decoder(folder, json.loads((folder / "source_config.json").read_text()))
    tree = Tree(decoder.no_memory, 10)
    decoder.read([(tree, [500, 501, 502], [-1, 0, 1])])
    decoder.read([(tree, [600, 700], [2, 2])])
    ours = decoder.logits(decoder.read([(tree, [601, 701], [3, 4])]))
    paths = [[500, 501, 502, 600, 601], [500, 501, 502, 700, 701]]
    theirs = np.array(ctranslate2.Generator(str(folder), intra_threads=1).forward_batch(paths))[:, -1]
    assert np.linalg.norm(ours - theirs) < 0.04 * np.linalg.norm(theirs)


def test_tokens_are_drawn_by_their_probabilities_and_a_decided_reply_ends(granite):
    sampler, prompt = TreeSampler("tiny", granite), Prompt(prompt="Hello", max_tokens=12)
    many, decided, again = sampler.sample(
        [
            Plan(prompt.model_copy(update={"max_tokens": 1}), [1] * 400, 1, 0, lambda text: False),
            *[Plan(prompt, [2, 3], 3, 1, lambda text: True)] * 2,
        ]
    )
    counts, candidates = Counter(reply[0].token for [reply] in many), many[0][0][0].candidates
    assert 0.05 < max(candidates.values()) < 0.95
    assert all(counts[token] / 400 == pytest.approx(share, abs=0.08) for token, share in candidates.items())
    for k, replies in zip([2, 3], decided, strict=True):
        assert [len(reply) for reply in replies] == [5] * 3 and all(reply[:k] == replies[0][:k] for reply in replies)
    assert again == decided  # Although its prompt came from the cache.


def test_the_command_collects_from_an_embedded_model(masguard, granite, tmp_path):
    options = ["--count", 4, "--per-prompt", 2, "--branches", 2, "--out", "s.jsonl"]
    assert masguard("forecast", "collect", "--model", f"local:{granite}", *options)[0] == 0
    first, second, third, _ = read_samples([tmp_path / "s.jsonl"])
    assert first.prompt == second.prompt != third.prompt and (len(first.prefix), len(first.branches)) == (first.k, 2)
