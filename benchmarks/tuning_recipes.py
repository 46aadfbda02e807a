"""Compares tuning recipes on the validation examples, and then gives the best one the tests.

    python -m benchmarks.tuning_recipes WORK_FOLDER [--model local] [--count 160] [--limit 25] [--no-tests]

The same command resumes. The tests are asked once, of the chosen recipe alone.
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
    "last-layers": ["--layers=14"],
    "all-layers": [],
    "wide-and-slow": ["--rank=32", "--rate=3e-4", "--epochs=2"],
}


def tools(*arguments):
    command = [sys.executable, "-m", "masguard", "tools", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def bench(model, out, *options):
    summary = json.loads(tools("bench", "--model", model, "--out", out, "--format=json", *options))
    rates = {name: tally["success"] for name, tally in summary["tasks"].items()}
    print(f"{out.stem}: mean {fmean(rates.values()):.0%} of {rates}", flush=True)
    return fmean(rates.values())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", default="local")
    parser.add_argument("--count", type=int, default=160, help="Examples of each of the first four tasks.")
    parser.add_argument("--limit", type=int, default=25, help="Validation examples of each task.")
    parser.add_argument("--no-tests", action="store_true")
    options = parser.parse_args()
    folder, validation = options.folder, ["--validation", *FIRST, "--limit", options.limit]
    data = [folder / "first.jsonl", folder / "last.jsonl"]
    for path, tasks, count in zip(data, (FIRST, LAST), (options.count, max(1, options.count // 4)), strict=True):
        tools("synth", *tasks, "--count", count, "--per-chat=10", "--out", path)
    bench(options.model, folder / "untuned.jsonl", *validation)
    scores = {}
    for name, recipe in RECIPES.items():
        tools("tune", *data, "--model", options.model, "--out", folder / name, *recipe)
        scores[name] = bench(f"local:{folder / name}", folder / f"{name}.jsonl", *validation)
    best = max(scores, key=scores.get)
    for part, tasks, limit in () if options.no_tests else (("first", FIRST, 50), ("last", LAST, 20)):
        bench(f"local:{folder / best}", folder / f"{best}-tests-{part}.jsonl", *tasks, "--limit", limit)


if __name__ == "__main__":
    main()
