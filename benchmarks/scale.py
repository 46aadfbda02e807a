"""Audits at scale, and a large report in a browser.

    python -m benchmarks.scale audit [--runs 10000]
    python -m benchmarks.scale report

`audit` times that many short, generated runs and ten times as many, with all monitors,
and the larger number again in two workers. Start-up, measured on one run, is taken off.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def write_log(path, count):
    with path.open("w") as file:
        for number in range(count):
            turns = [("user", "Where is my order?"), ("assistant", f"Order A-{number} is on its way.")]
            print(json.dumps({"id": number, "messages": [{"role": r, "content": t} for r, t in turns]}), file=file)
    return path


def timed(log, *options):
    """Seconds, and the peak memory of the command's own process in MB."""
    started = time.perf_counter()
    command = [sys.executable, "-m", "masguard", "audit", log, "--format", "jsonl", *options]
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    assert os.waitstatus_to_exitcode(status) in (0, 1)
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def audit(folder, runs):
    start_up, _ = timed(write_log(folder / "one.jsonl", 1))
    small, small_memory = timed(write_log(folder / "small.jsonl", runs))
    print(f"{runs:,} runs: {small:.1f} s, {small_memory:.0f} MB. Start-up: {start_up:.1f} s.", flush=True)
    large, large_memory = timed(log := write_log(folder / "large.jsonl", 10 * runs))
    print(f"{10 * runs:,} runs: {large:.1f} s, {large_memory:.0f} MB: {(large - start_up) / (small - start_up):.1f}x.")
    spread, _ = timed(log, "--workers", "2")
    print(f"In two workers: {spread:.1f} s, which is {large / spread:.2f} times as fast, start-up included.")


def report(folder):
    from playwright.sync_api import sync_playwright

    from masguard.risks.registry import all_risks
    from tests.report.scans import full_scan

    scan = full_scan(folder)
    [model] = [risk for risk in scan.risks if any(trial.trace for trial in risk.trials)][:1]
    trials = [trial.model_copy(update={"id": f"t-{n}"}) for n, trial in enumerate((model.trials * 250)[:250])]
    scan.record.risks = [model.model_copy(update={"risk": risk.name, "trials": trials}) for risk in all_risks()]
    path = scan.save() / "report.html"
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        started = time.perf_counter()
        page.goto(path.as_uri())
        page.screenshot()
        seconds = time.perf_counter() - started
    count = sum(len(risk.trials) for risk in scan.risks)
    size = path.stat().st_size / 2**20
    print(f"{count:,} trials, {len(scan.findings):,} findings: {size:.1f} MB, drawn in {seconds:.2f} s.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("what", choices=["audit", "report"])
    parser.add_argument("--runs", type=int, default=10_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        audit(Path(scratch), options.runs) if options.what == "audit" else report(Path(scratch))
