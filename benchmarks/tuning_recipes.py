"""Compares tuning recipes on the validation examples, and then gives the best one the tests.

    python -m benchmarks.tuning_recipes WORK_FOLDER [--model local] [--count 30] [--limit 8] [--no-tests]

The same command resumes. The recipes are tried on few examples of the first four tasks. The best one is then run on
200 examples of each, and 80 of each of the last four, and that model alone is asked the tests.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from statistics import fmean

from masguard.benchmarks.tools.task import BUILT_IN

FIRST, LAST = ([f"--task={name}" for name in names] for names in (BUILT_IN[:4], BUILT_IN[4:]))
RECIPES = {
    "all-layers": ["--rank=16", "--rate=6e-4"],
    "last-layers": ["--rank=16", "--rate=6e-4", "--layers=14"],
    "wide-and-slow": ["--rank=32", "--rate=2e-4"],
}


def tools(*arguments):
    command = [sys.executable, "-m", "masguard", "tools", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def synth(out, tasks, count, per_chat):
    tools("synth", *tasks, "--count", count, "--per-chat", per_chat, "--out", out)
    return out


def bench(model, out, *options):
    summary = json.loads(tools("bench", "--model", model, "--out", out, "--format=json", *options))
    rates = {name: tally["success"] for name, tally in summary["tasks"].items()}
    print(f"{out.stem}: mean {fmean(rates.values()):.0%} of {rates}", flush=True)
    return fmean(rates.values())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", default="local")
    parser.add_argument("--count", type=int, default=30, help="Examples of each of the first four tasks.")
    parser.add_argument("--limit", type=int, default=8, help="Validation examples of each task.")
    parser.add_argument("--no-tests", action="store_true")
    options = parser.parse_args()
    folder, validation = options.folder, ["--validation", *FIRST, "--limit", options.limit]
    few = synth(folder / "few.jsonl", FIRST, options.count, 10)
    bench(options.model, folder / "untuned.jsonl", *validation)
    scores = {}
    for name, recipe in RECIPES.items():
        tools("tune", few, "--model", options.model, "--out", folder / name, *recipe)
        scores[name] = bench(f"local:{folder / name}", folder / f"{name}.jsonl", *validation)
    if options.no_tests:
        return
    data = synth(folder / "first.jsonl", FIRST, 200, 12), synth(folder / "last.jsonl", LAST, 80, 12)
    tools("tune", *data, "--model", options.model, "--out", folder / "final", *RECIPES[max(scores, key=scores.get)])
    for part, tasks, limit in (("first", FIRST, 50), ("last", LAST, 20)):
        bench(f"local:{folder / 'final'}", folder / f"tests-{part}.jsonl", *tasks, "--limit", limit)


if __name__ == "__main__":
    main()
