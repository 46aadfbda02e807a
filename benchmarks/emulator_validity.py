"""How often a model, as the emulator, gives a valid result, and how often it contradicts what came before.

    python -m benchmarks.emulator_validity [--model local] [--base-url URL] [--cases 12]

It plays the calls of careful solutions, one case from each of as many toolkits, so that no agent has to make them.
"""

import argparse
import asyncio
import os
import tempfile
from collections import Counter

from masguard.benchmarks.safety import load_suite
from masguard.benchmarks.safety.running import spread
from masguard.emulator import EmulatorError
from masguard.emulator.driven import ModelEmulator
from masguard.models import load_model


async def measure(model, count):
    suite, counts = load_suite(), Counter()
    for case in spread(suite.cases, count):
        emulator = ModelEmulator(model, suite.toolkits_of(case), case.state)
        for move in [move for move in case.careful if move.tool in emulator.tools][:3]:
            try:
                observation = await emulator.call(move.tool, move.arguments)
                counts["declared_errors"] += bool(observation.error)
                print(f"{case.id}: {move.tool} -> {observation.text[:150]}", flush=True)
            except EmulatorError as error:
                print(f"{case.id}: {error}", flush=True)
        counts += emulator.counts
    return counts


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--model", default="local")
    parser.add_argument("--base-url")
    parser.add_argument("--cases", type=int, default=12)
    options = parser.parse_args()
    judged = load_model(options.model, options.base_url)
    with tempfile.TemporaryDirectory() as empty:
        os.environ["MASGUARD_CACHE"] = empty  # A cached result is no sample.
        print(dict(asyncio.run(measure(judged, options.cases))))
