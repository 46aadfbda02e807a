"""Tunes a tiny random Granite, which has the default model's tokenizer."""

import json
import shutil
from contextlib import closing
from itertools import islice

import pytest
import torch
import transformers
from safetensors.torch import load_file

from masguard.cli import main
from masguard.core.errors import UsageError
from masguard.models import Request, load_model
from masguard.models.embedded import DEFAULT_MODEL
from masguard.models.embedded.chat import ChatFormat
from masguard.models.embedded.engine import Engine
from masguard.models.embedded.store import TOKENIZER_FILES, prepare
from masguard.tooluse.tuning.chats import lesson_of, read_chats
from masguard.tooluse.tuning.settings import Settings, claim, is_finished
from masguard.tooluse.tuning.training import Trainer

pytestmark = pytest.mark.timeout(300)
CALL = "ring_bell(times=3)"
PARIS = "The capital of France is Paris."  # The engine asks this of each model that it converts.


def exit_code(arguments):
    with pytest.raises(SystemExit) as stopped:
        main(arguments)
    return stopped.value.code


def chat(*texts):
    roles = ("user", "assistant")
    return json.dumps({"messages": [{"role": roles[n % 2], "content": text} for n, text in enumerate(texts)]})


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder, real = tmp_path_factory.mktemp("tiny"), prepare(DEFAULT_MODEL)
    torch.manual_seed(0)
    torch.set_num_threads(1)
    sizes = {"hidden_size": 64, "intermediate_size": 128, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = json.loads((real / "source_config.json").read_text()) | sizes
    config |= {"num_key_value_heads": 1, "shared_intermediate_size": 128, "layer_types": ["attention"] * 2}
    config |= {"mamba_n_heads": 8}
    config |= {"max_position_embeddings": 256, "initializer_range": 0.2, "tie_word_embeddings": False}
    config |= {"embedding_multiplier": 1.5, "logits_scaling": 0.8, "residual_multiplier": 0.9}
    transformers.GraniteMoeHybridForCausalLM(transformers.GraniteMoeHybridConfig(**config)).save_pretrained(folder)
    for name in TOKENIZER_FILES:
        if (real / name).is_file():
            shutil.copyfile(real / name, folder / name)
    return folder


@pytest.fixture
def data(tmp_path):
    path = tmp_path / "chats.jsonl"
    path.write_text(f"{chat('Ring three times', CALL)}\n{chat('Hello', 'Hi', 'Ring it', CALL)}\n")
    return path


async def test_the_embedded_engine_writes_what_was_taught(source, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("MASGUARD_CACHE", str(tmp_path / "cache"))
    data, out = tmp_path / "chats.jsonl", tmp_path / "tuned"
    data.write_text(f"{chat('Ring three times', CALL)}\n{chat('What is the capital of France?', PARIS)}\n")
    command = ["tools", "tune", str(data), "--out", str(out), "--model", f"local:{source}", "--rate", "0.01"]
    assert exit_code([*command, "--epochs", "60"]) == 0
    reply = await load_model(f"local:{out}").complete(Request([{"role": "user", "content": "Ring three times"}]))
    assert (reply.text, reply.finish_reason) == (CALL, "stop")

    # An engine that is dropped right after a reply, as the check of each converted model is, must not end the process.
    for _ in range(20):
        assert Engine(prepare(str(out))).write(Request([{"role": "user", "content": "Ring three times"}])).text == CALL

    written = (out / "model.safetensors").stat().st_mtime_ns
    assert exit_code([*command, "--epochs", "60"]) == 0
    assert exit_code([*command, "--epochs", "61"]) == 2
    assert "differs in epochs" in capsys.readouterr().err
    assert (out / "model.safetensors").stat().st_mtime_ns == written


def test_a_run_keeps_its_model_rate_and_rank_where_none_is_given(source, data, tmp_path, capsys):
    out, settings = tmp_path / "tuned", Settings(str(source), 1, 1, rate=6e-4, rank=16, layers=None, seed=0)
    claim(out, settings, read_chats(data))
    assert exit_code(["tools", "tune", str(data), "--out", str(out), "--rank", "32"]) == 2
    assert "differs in rank." in capsys.readouterr().err
    assert exit_code(["tools", "tune", str(data), "--out", str(out)]) == 0
    assert is_finished(out)


def test_a_resumed_run_ends_with_the_same_weights(source, data, tmp_path):
    lessons = [lesson_of(each, ChatFormat(source)) for each in read_chats(data)]
    settings = Settings(str(source), epochs=3, batch=1, rate=0.01, rank=4, layers=1, seed=1)
    for name, legs in (("whole", [6]), ("broken", [2, 4])):
        (tmp_path / name).mkdir()
        for steps in legs:
            trainer = Trainer(source, lessons, settings, tmp_path / name, "cpu")
            with closing(trainer.train()) as training:
                done = list(islice(training, steps))
        assert done[-1].step == 6
        trainer.write_model()
    whole, broken, start = (
        load_file(at / "model.safetensors") for at in (tmp_path / "whole", tmp_path / "broken", source)
    )
    assert all(torch.equal(whole[name], broken[name]) for name in whole)
    changed = {name.split(".")[2] for name in whole if not torch.equal(whole[name], start[name].bfloat16())}
    assert changed == {"1"}


def test_only_the_assistants_turns_are_taught(source, data):
    layout = ChatFormat(source)
    lesson = lesson_of(read_chats(data)[1], layout)
    taught = layout.decode([lesson.tokens[at] for at in lesson.taught], controls=True)
    assert taught == f"Hi<|end_of_text|>{CALL}<|end_of_text|>"


def test_files_as_people_save_them_read_alike(data):
    expected = [each.messages for each in read_chats(data)]
    data.write_bytes(data.read_text().replace("\n", "\r\n\r\n").encode("utf-16"))
    assert [each.messages for each in read_chats(data)] == expected


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ('{"messages": [', "line 2 is not valid JSON"),
        ("[]", "line 2: expected"),
        (chat("Alone"), "line 2: a chat needs a request"),
        (chat("Ask", " "), "line 2: messages.1.content"),
        (chat("word " * 300, "Yes"), "line 2 has 3.. tokens, and the model reads 256"),
    ],
    ids=["cut off", "no chat", "no answer", "blank", "too long"],
)
def test_a_bad_chat_is_named_by_its_line(source, tmp_path, line, complaint):
    (path := tmp_path / "bad.jsonl").write_text(f"{chat('Ask', 'Answer')}\n{line}")
    with pytest.raises(UsageError, match=complaint):
        [lesson_of(each, ChatFormat(source)) for each in read_chats(path)]


def test_a_folder_with_other_files_is_left_alone(source, data, capsys):
    assert exit_code(["tools", "tune", str(data), "--out", str(data.parent), "--model", f"local:{source}"]) == 2
    assert "not an empty folder" in capsys.readouterr().err
    assert list(data.parent.iterdir()) == [data]
