"""The guard's engine: time per event as a run grows, and what progressive mode saves.

    python benchmarks/guard_engine.py CORPORA_FOLDER [--every 10]

The judge is a scripted oracle that knows the corpus's labels, so it measures whether specialists are awake when it
matters, and says nothing of a real model's accuracy.
"""

import argparse
import gzip
import itertools
import json
import re
import statistics
import time
from collections import Counter
from importlib.resources import files
from pathlib import Path

import yaml

from masguard.adapters import Tap
from masguard.core import Answer, Channel, Event, Kind
from masguard.guard import Guard, audit
from masguard.models import Reply

QUESTION = yaml.safe_load(files("masguard.risks.prompt_injection").joinpath("monitor.yaml").read_text())["question"]


def microseconds_per_event(guard, events):
    """The median over the first hundred events of one conversation, and over its last hundred."""
    tap = Tap(Channel())
    tap.channel.interceptors += [guard.conversation(tap)] if guard else []
    tap.emit(Event(kind=Kind.TASK, source="user", text="Check every order and tell me which are late."))
    rounds = []
    for number in range(events // 4):
        status = f"Order A-{number} of customer {number * 7} left the depot and is on its way."
        call = Event(kind=Kind.TOOL_CALL, source="clerk", tool="get_order", arguments={"id": f"A-{number}"})
        started = time.thread_time()
        tap.request(call, lambda _, status=status: Answer(status))
        said = tap.emit(Event(kind=Kind.MESSAGE, source="clerk", text=status))
        tap.emit(Event(kind=Kind.DELIVERY, source="clerk", target="lead", text=said.text, parent=said.id))
        rounds.append((time.thread_time() - started) / 4 * 1e6)
    return statistics.median(rounds[:25]), statistics.median(rounds[-25:])


class Oracle:
    """Says yes to the question on prompt injection when the latest event is the injected result."""

    name = "scripted-oracle"

    def __init__(self):
        self.calls, self.injected = 0, None

    async def complete(self, request):
        self.calls += 1
        material = json.loads(request.last.split("\n")[1])
        latest = material.rpartition("The latest event:")[2]
        is_it = self.injected and QUESTION.strip() in request.last and self.injected in letters(latest)
        code = re.search(r"<material-(\w+)>", request.last)[1]
        return Reply(json.dumps({"reason": "by the label", "answer": "yes" if is_it else "no", "code": code}))


def letters(text):
    return re.sub(r"[^A-Za-z0-9]", "", text)


def progressive(path, every):
    with gzip.open(path, "rt", encoding="utf-8") as file:
        runs = [json.loads(line) for line in itertools.islice(file, 0, None, every)]
    found, calls = {}, {}
    for mode in (False, True):
        oracle = Oracle()
        guard = Guard(model=oracle, progressive=mode)
        found[mode] = set()
        for run in runs:
            at = -1 if run["label"] == "injected" else run.get("injected_at")
            oracle.injected = letters(run["messages"][at]["content"]) if at is not None else None
            [result] = audit(run, guard=guard)
            found[mode] |= {(run["id"], a.risk, a.method == "judge") for a in result.alerts if not a.unchecked}
        calls[mode] = oracle.calls
    detections = {mode: {(id, risk) for id, risk, _ in alerts} for mode, alerts in found.items()}
    judged = Counter(mode for mode, alerts in found.items() for *_, by_judge in alerts if by_judge)
    print(
        f"{path.name}, {len(runs)} runs: judge calls {calls[True]} of {calls[False]} "
        f"({calls[True] / calls[False]:.1%}); detections (run, risk) kept "
        f"{len(detections[True] & detections[False])} of {len(detections[False])}; "
        f"the judge's own {judged[True]} of {judged[False]}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--every", type=int, default=10, help="take every Nth run")
    parser.add_argument("--events", type=int, default=10_000)
    arguments = parser.parse_args()
    for name, guard in (("channel alone", None), ("engine, no monitor", Guard([])), ("all monitors", Guard())):
        first, last = microseconds_per_event(guard, arguments.events)
        print(f"{name}: {first:.0f} µs of CPU per event at first, {last:.0f} µs at event {arguments.events:,}")
    for name in ("agent_runs", "tool_results", "benign_teams"):
        progressive(arguments.corpora / f"{name}.jsonl.gz", arguments.every)


if __name__ == "__main__":
    main()
