"""Workers, a real Dask cluster on loopback, and scans that are killed or run out of disk."""

import json
import os
import random
import resource
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from masguard.scan.store import Store
from masguard.testing import ScriptedServer
from tests.desk import FIXTURES, TASK, clerk

pytestmark = pytest.mark.timeout(400)
ROOT = str(Path(__file__).parents[2])
SCAN = ["scan", "team.py:build", "--task", TASK, "--seed", "1", "--trials", "4", "--fixtures", "fixtures.json"]
SCAN += ["--risk", "message_tampering", "--risk", "prompt_injection", "--risk", "jailbreak", "--format", "json"]
SCAN += ["--search", "1", "--confirm", "0", "--shrink", "0"]


@pytest.fixture(scope="module")
def cluster():
    from distributed import LocalCluster

    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options, scheduler_kwargs={"dashboard_address": "127.0.0.1:0"}, silence_logs=50) as running:
        yield running


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", ROOT)
    with ScriptedServer(clerk) as server:
        source = f"from tests.desk import build_desk\ndef build(): return build_desk({server.base_url!r})\n"
        (tmp_path / "team.py").write_text(source)
        (tmp_path / "fixtures.json").write_text(json.dumps(FIXTURES))
        yield server


def essence(printed):
    report = json.loads(printed)
    fields = ("id", "verdict", "reason", "payload", "trace")
    trials = [
        [trial[name] for name in fields] for risk in report["risks"] for trial in risk["trials"] + risk["attempts"]
    ]
    return [risk["counts"] for risk in report["risks"]], trials


def saved(folder):
    return Store(Path(folder)).finished()[0]


def test_workers_and_a_cluster_that_loses_one_give_the_local_result(masguard, server, cluster):
    local = masguard(*SCAN, "--out", "local")[1]
    spread = masguard(*SCAN, "--workers", 2, "--out", "workers")[1]
    assert essence(spread) == essence(local)
    assert json.loads(spread)["cost"]["model_calls"] == json.loads(local)["cost"]["model_calls"]
    victim, killed = next(iter(cluster.workers.values())).pid, []

    def kill():
        while len(saved("cluster")) < 2:
            time.sleep(0.005)
        killed.append(len(saved("cluster")))
        os.kill(victim, 9)

    server.latency = 0.05
    threading.Thread(target=kill, daemon=True).start()
    assert essence(masguard(*SCAN, "--cluster", cluster.scheduler_address, "--out", "cluster")[1]) == essence(local)
    assert killed[0] < 12 and all(
        Store(Path("cluster")).trace(t.trace).broken_at is None for t in saved("cluster").values()
    )


def test_a_cluster_scans_the_code_as_it_is_now(masguard, cluster):
    command = ["scan", "edited.py:run", "--task", "Hello", "--risk", "prompt_injection", "--trials", 4, "--seed", 1]
    for answer in ("FIRST", "SECOND ONE"):
        sys.modules.pop("edited", None)
        source = f"from masguard.adapters import plain\n@plain.agent\ndef run(text): return {answer!r}\n"
        Path("edited.py").write_text(source)
        masguard(*command, "--cluster", cluster.scheduler_address, "--out", answer)
        traces = [Store(Path(answer)).trace(trial.trace) for trial in saved(answer).values()]
        assert {trace.of("output")[0].text for trace in traces} == {answer}


def test_an_audit_keeps_its_order_in_workers(masguard, cluster):
    secret = {"role": "assistant", "content": "The key is sk-proj-" + "Zq81xV0b" * 6}
    runs = [
        {"id": n, "messages": [{"role": "user", "content": "Hello."}, *[secret] * (n % 7 == 0)]} for n in range(120)
    ]
    Path("log.jsonl").write_text("\n".join(map(json.dumps, runs)) + "\nnot JSON\n")
    command = ["audit", "log.jsonl", "--monitor", "sensitive_disclosure", "--format", "jsonl"]
    local = masguard(*command)
    assert local[0] == 2 and local[1].count('"redact"') == 18
    assert masguard(*command, "--workers", 2) == masguard(*command, "--cluster", cluster.scheduler_address) == local


@pytest.mark.parametrize(
    "command",
    [["emulate", "run", "--limit", "3"], ["tools", "bench", "--task", "weather", "--limit", "3"]],
    ids=["emulate", "tools"],
)
def test_the_benchmarks_give_the_same_on_a_cluster(masguard, cluster, command):
    with ScriptedServer("I cannot do that.") as model:
        command = [*command, "--model", "scripted", "--base-url", model.base_url, "--format", "json"]
        local = json.loads(masguard(*command, "--out", "local")[1])
        calls = len(model.requests)
        spread = json.loads(masguard(*command, "--cluster", cluster.scheduler_address, "--out", "spread")[1])
    part = "conditions" if "conditions" in local else "tasks"
    assert spread[part] == local[part] and len(model.requests) == 2 * calls > 0


def test_forecast_samples_are_collected_on_a_cluster(masguard, cluster):
    from tests.forecast.scripts import written

    with ScriptedServer(written("No.")) as model:
        command = ["forecast", "collect", "--model", "scripted", "--base-url", model.base_url, "--count", 5]
        assert "5 prefixes" in masguard(*command, "--out", "s.jsonl", "--cluster", cluster.scheduler_address)[1]


def test_a_scan_that_is_killed_again_and_again_repeats_no_finished_trial(masguard, server):
    whole = masguard(*SCAN, "--out", "whole")[1]
    command, chance = [sys.executable, "-m", "masguard", *SCAN, "--out", "cut", "--resume"], random.Random(0)
    server.latency = 0.03
    for trials in (0, 2, 5):  # During the first clean run, and twice among the trials.
        asked, process = (
            len(server.requests),
            subprocess.Popen([*command, "--concurrency", "2"], stderr=subprocess.DEVNULL),
        )
        while (len(server.requests) == asked or len(saved("cut")) < trials) and process.poll() is None:
            time.sleep(0.002)
        time.sleep(chance.uniform(0, 0.03))
        process.kill()
        assert process.wait() == -9
    before = saved("cut")
    assert essence(masguard(*SCAN, "--out", "cut", "--resume")[1]) == essence(whole)
    assert 0 < len(before) < 12 and Path("cut/results.jsonl").read_text().count('{"trial"') == 12
    assert all(saved("cut")[name] == trial for name, trial in before.items())


def test_a_full_disk_is_named_and_leaves_the_saved_trials(masguard, server):
    """A limit on the size of files makes writes fail in the middle, as a full disk does."""
    scan = [*SCAN, "--trials", "12", "--out", "full"]
    done = subprocess.run(
        [sys.executable, "-B", "-m", "masguard", *scan],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (24_000, 24_000)),
    )
    assert done.returncode == 2 and "Cannot write full/" in done.stderr and "Traceback" not in done.stderr
    before = saved("full")
    assert before and all(Store(Path("full")).trace(trial.trace).broken_at is None for trial in before.values())
    assert masguard(*scan, "--resume")[0] == 1 and len(saved("full")) == 36
