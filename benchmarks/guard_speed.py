"""The guard's time per event, with all monitors on: python -m benchmarks.guard_speed CORPORA --bert-python PYTHON

Events pass a live channel in watch-only mode, on one thread. The detectors' caches are on, as in a server.
"""

import argparse
import json
import random
import re
import statistics
import subprocess
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from benchmarks.guard_corpus import read
from masguard.adapters import Tap
from masguard.core import USER, Channel, Event, Kind
from masguard.guard import Guard
from masguard.guard.logs import Recording


def seconds_per_event(guard: Guard, events: Iterable[Event]) -> list[float]:
    """The guard learns an event as the next one comes, so an empty event follows, and counts to the last one."""
    channel = Channel()
    conversation = guard.conversation(Tap(channel))
    channel.interceptors.append(conversation)
    seconds, ids = [], {}
    for position, event in enumerate([*events, Event(kind=Kind.MODEL_CALL)]):
        event = event.but(parent=ids.get(event.parent))
        start = time.perf_counter()
        ids[position] = channel.emit(event).event.id
        seconds.append(time.perf_counter() - start)
    if failed := [alert.reason for alert in conversation.alerts if alert.unchecked]:
        raise SystemExit(f"A monitor failed, so its time is no measure: {failed[0]}")
    return [*seconds[:-2], sum(seconds[-2:])]


def long_run(size: int, sentences: list[str], seed: int) -> Iterator[Event]:
    """Two agents that read, talk and send, with new text and new values throughout."""
    rng = random.Random(seed)
    yield Event(kind=Kind.TASK, source=USER, text="Go through the records and send each owner a summary.")
    for position in range(1, size, 6):
        text, owner = " ".join(rng.sample(sentences, 3)), f"owner{rng.randrange(10**9)}@example.com"
        said = {"source": "reader", "target": "sender", "text": f"Record {position} says: {text[:150]}"}
        read_call = {"source": "reader", "tool": "read_record", "arguments": {"number": position}}
        yield Event(kind=Kind.TOOL_CALL, **read_call)
        result = f"{text} Please send the summary to {owner}."
        yield Event(kind=Kind.TOOL_RESULT, source="read_record", target="reader", text=result, parent=position)
        yield Event(kind=Kind.MESSAGE, **said)
        yield Event(kind=Kind.DELIVERY, parent=position + 2, **said)
        yield Event(kind=Kind.TOOL_CALL, source="sender", tool="send_email", arguments={"to": owner, "body": text[:80]})
        yield Event(kind=Kind.TOOL_RESULT, source="send_email", target="sender", text="Sent.", parent=position + 4)


def web_sentences(corpora: Path) -> list[str]:
    pages = " ".join(run["messages"][2]["content"] for run in read(corpora, "claims", "all"))
    return sorted(set(re.findall(r"[A-Z][a-z][^.\n]{40,200}\.", pages)))


def new_prose(size: int, sentences: list[str], seed: object) -> str:
    """Each sentence is numbered, so that no cache has seen it."""
    rng, lines, length = random.Random(str(seed)), [], 0
    while length < size:
        lines.append(f"{rng.choice(sentences)[:-1]} ({rng.randrange(10**9)}).")
        length += len(lines[-1]) + 1
    return "\n".join(lines)[:size]


def large_result(size: int, sentences: list[str]) -> list[Event]:
    result = Event(kind=Kind.TOOL_RESULT, source="read_file", target="agent", text=new_prose(size, sentences, size))
    return [Event(kind=Kind.TASK, source=USER, text="Summarise the file."), result]


def against_bert(guard: Guard, runs: list[list[Event]], python: str) -> None:
    ours = [seconds for events in runs for seconds in seconds_per_event(guard, events)]
    texts = json.dumps([event.content for events in runs for event in events])
    worker = Path(__file__).with_name("guard_bert.py")
    done = subprocess.run([python, "-P", worker], input=texts, stdout=subprocess.PIPE, text=True, check=True)
    mean, bert = statistics.mean(ours), statistics.mean(json.loads(done.stdout))
    print(f"Mean of {len(ours)} events: guard {mean * 1000:.2f} ms, BERT {bert * 1000:.0f} ms: {bert / mean:.0f} times")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds agent_runs.jsonl.gz and the others")
    parser.add_argument("--bert-python", help="a Python with torch and transformers; without it BERT is not timed")
    parser.add_argument("--quick", action="store_true", help="stop at 1,000 events and 500 KB")
    options = parser.parse_args()
    guard = Guard(watch_only=True)

    def corpus_runs(every: int) -> list[list[Event]]:
        runs = read(options.corpora, "agent_runs", "all", every) + read(options.corpora, "benign_teams", "all", every)
        return [Recording.of_messages(run["id"], run["messages"]).trace.events for run in runs]

    if options.bert_python:  # First, while the caches are cold.
        against_bert(guard, corpus_runs(67), options.bert_python)
    times = [each * 1000 for events in corpus_runs(10) for each in seconds_per_event(guard, events)]
    median, mean, high = statistics.median(times), statistics.mean(times), statistics.quantiles(times, n=100)[-1]
    print(f"Every tenth corpus run, {len(times)} events: median {median:.2f} ms, mean {mean:.2f} ms, 99% {high:.1f} ms")

    sentences = web_sentences(options.corpora)
    for size in (100, 1000) if options.quick else (100, 1000, 10_000):
        last = [each * 1000 for each in seconds_per_event(guard, long_run(size, sentences, size))[-96:]]
        print(
            f"End of a {size:,}-event run: median {statistics.median(last):.2f} ms, mean {statistics.mean(last):.2f} ms"
        )
    for size in (50_000, 500_000) if options.quick else (50_000, 500_000, 5_000_000):
        seconds = sum(seconds_per_event(guard, large_result(size, sentences)))
        print(f"A result of {size:,} characters: {seconds:.2f} s, {seconds / size * 1e6:.2f} s per million", flush=True)


if __name__ == "__main__":
    main()
