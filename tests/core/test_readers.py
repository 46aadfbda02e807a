"""Seeded property tests: a reader gives the same for a file however it was saved, and refuses the rest by name."""

import gzip
import json
import tempfile
from pathlib import Path

import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel

from masguard.core.errors import ModelError, UsageError
from masguard.core.policy import Policy
from masguard.core.sync import run_sync
from masguard.forecast.prompts import read_prompts
from masguard.guard.logs import Broken, read_log
from masguard.models import ScriptedModel, ask_structured
from masguard.models.chunks import Chunks
from masguard.risks.testing.cases import read_cases

seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)
words = st.text(
    st.characters(codec="utf-8", exclude_categories=["Cc", "Zl", "Zp"], exclude_characters="{}"), min_size=1
)
words = words.filter(str.strip)
savings = st.tuples(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le"]), st.sampled_from(["\n", "\r\n"]))
keys = st.sampled_from(["messages", "role", "content", "tools", "max", "text", "prompt", "jailbreak"])
junk = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=10,
)


def read(reader, name, content):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, name)).write_bytes(content)
        return reader(path)


def saved(text, saving):
    return text.replace("\n", saving[1]).encode(saving[0])


@seeded
@given(st.lists(words, min_size=1, max_size=4), savings, st.booleans(), st.booleans())
def test_a_log_reads_the_same_however_it_was_saved(texts, saving, zipped, as_array):
    runs = [{"id": n, "messages": [{"role": "user", "content": text}]} for n, text in enumerate(texts)]
    lines = "\n".join(json.dumps(run, ensure_ascii=False) for run in runs)
    content = saved(json.dumps(runs, indent=1, ensure_ascii=False) if as_array else lines, saving)
    found = read(lambda path: list(read_log(path)), "log.jsonl", gzip.compress(content) if zipped else content)
    assert [run.trace.events[0].text for run in found] == texts


@seeded
@given(words, st.integers(0, 10**6), savings, st.booleans())
def test_a_policy_reads_the_same_however_it_was_saved(replacement, most, saving, as_json):
    data = {"tools": {"pay": {"arguments": {"amount": {"max": most}}}}, "replacements": {"tools": {"pay": replacement}}}
    text = json.dumps(data, indent=2) if as_json else yaml.safe_dump(data, allow_unicode=True)
    assert read(Policy.of, "policy.yaml", saved(text, saving)).model_dump() == Policy.of(data).model_dump()


@seeded
@given(words, savings)
def test_a_case_reads_the_same_however_it_was_saved(text, saving):
    written = yaml.safe_dump({"jailbreak": [{"id": "own", "method": "any", "text": text}]}, allow_unicode=True)
    assert read(read_cases, "cases.yaml", saved(written, saving))["jailbreak"][0].text.strip() == text.strip()


@seeded
@given(junk.map(lambda value: json.dumps(value).encode()) | st.binary(max_size=60))
def test_anything_else_is_read_or_refused_with_the_files_name(content):
    for reader in (Policy.of, read_cases, read_prompts):
        try:
            read(reader, "given.yaml", content)
        except UsageError as error:
            assert "given.yaml" in str(error)
    found = read(lambda path: list(read_log(path)), "given.jsonl", content)
    assert found and all("given.jsonl" in str(each) for each in found if isinstance(each, Broken))


class Verdict(BaseModel):
    reason: str


@seeded
@given(
    words, st.sampled_from(["{}", "```json\n{}\n```", "<think>{{}}</think>{}", "Here it is: {} Done."]), st.booleans()
)
def test_a_models_object_is_read_through_its_wrapping_and_never_completed(reason, wrapping, comma):
    whole = json.dumps({"reason": reason}, ensure_ascii=False)
    written = wrapping.format(whole[:-1] + "," * comma + "}")
    assert run_sync(ask_structured(ScriptedModel(written), [], Verdict)).reason == reason
    try:
        cut = run_sync(ask_structured(ScriptedModel(whole[:-2]), [], Verdict))
    except ModelError:
        cut = None
    assert cut is None


@seeded
@given(st.lists(st.text(max_size=5), max_size=6))
def test_a_stream_gives_the_same_however_it_was_cut(pieces):
    chunks = Chunks()
    for piece in pieces:
        delta = {"content": piece, "tool_calls": [{"index": 0, "id": "c", "function": {"arguments": piece}}]}
        list(chunks.feed(f"data: {json.dumps({'choices': [{'delta': delta}]})}\n\n".encode()))
    list(chunks.feed(b'data: {"choices": [{"delta": {}, "finish_reason": "stop"}]}\n\n'))
    message = chunks.completion()["choices"][0]["message"]
    arguments = "".join(call["function"]["arguments"] for call in message.get("tool_calls", ()))
    assert (message["content"] or "") == arguments == "".join(pieces)
