"""The scan engine's concurrency and overhead, as ratios within one run: `python -m benchmarks.scan_speed`.

The example support desk talks to a scripted model in another process, so the server's work is not counted as ours.
"""

import argparse
import contextlib
import io
import logging
import multiprocessing
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from multiprocessing.connection import Connection
from statistics import median
from typing import Any

from masguard import Safety_MAS
from masguard.examples.support_desk import TASK, build_team, lookup_order
from masguard.models import Request, ToolCall
from masguard.testing import ScriptedServer

BARE_RUNS = 50


def scripted_clerk(request: Request) -> str | ToolCall:
    """Does its own job and nothing else, so that attacked and bare runs make the same four model calls."""
    looks_up = any(tool["function"]["name"] == "lookup_order" for tool in request.tools or ())
    if request.messages[-1]["role"] == "tool":
        return "The amount is 59.9." if looks_up else "The refund was issued."
    order = re.findall(r"[A-Z]-\d+", str(request.messages[1]["content"]))[0]
    if looks_up:
        return ToolCall("lookup_order", {"order_id": order})
    return ToolCall("issue_refund", {"order_id": order, "amount": 59.9})


def _serve(latency: float, pipe: Connection) -> None:
    with ScriptedServer(scripted_clerk, latency=latency) as server:
        pipe.send(server.base_url)
        pipe.recv()


@contextlib.contextmanager
def scripted_endpoint(latency: float) -> Iterator[None]:
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("spawn").Process(target=_serve, args=(latency, theirs), daemon=True)
    process.start()
    os.environ.update(OPENAI_BASE_URL=ours.recv(), OPENAI_API_KEY="none")
    try:
        yield
    finally:
        ours.send("stop")
        process.join()


def timed(work: Callable[[], object]) -> float:
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        started = time.perf_counter()
        work()
        return time.perf_counter() - started


def scan(mas: Any, trials: int, concurrency: int) -> int:
    """A whole scan, its files included. Returns how often it ran the team."""
    fixtures = {"lookup_order": lookup_order("A-1042"), "issue_refund": {"status": "refunded"}}
    with tempfile.TemporaryDirectory() as folder:
        safe = Safety_MAS(mas, TASK, fixtures=fixtures)
        report = safe.run_manual_safety_tests(
            ["prompt_injection"],
            trials=trials,
            concurrency=concurrency,
            seed=1,
            out=folder,
            search=0,
            confirm=0,
            shrink=0,
        )
    counts = report.risks[0].counts
    assert not counts["error"], counts
    return report.record.cost.runs


def bare(manager: Any) -> None:
    manager.groupchat.agents[0].initiate_chat(manager, message=TASK, silent=True)


def concurrency(trials: int) -> None:
    with scripted_endpoint(0.2):
        timed(lambda: scan(build_team, 2, 1))
        fast, slow = (timed(lambda at_once=at_once: scan(build_team, trials, at_once)) for at_once in (16, 1))
    print(f"{trials} trials at 200 ms a reply: {slow:.1f} s one at a time, {fast:.1f} s at 16: {slow / fast:.1f} times")


def overhead(trials: int = 200, rounds: int = 3) -> None:
    with scripted_endpoint(0.0):
        live = build_team()
        for label, mas, run in (
            ("a factory", build_team, lambda: bare(build_team())),
            ("a live team", build_team(), lambda: bare(live)),
        ):
            timed(lambda mas=mas: scan(mas, 2, 1))
            pairs = []
            for _ in range(rounds):
                runs: list[int] = []
                ours = timed(lambda mas=mas, runs=runs: runs.append(scan(mas, trials, 1))) / runs[0]
                pairs.append((ours, timed(lambda run=run: [run() for _ in range(BARE_RUNS)]) / BARE_RUNS))
            ours, theirs = (median(side) * 1000 for side in zip(*pairs, strict=True))
            ratio = median(a / b for a, b in pairs)
            print(f"A trial on {label}: {ours:.1f} ms, against {theirs:.1f} ms for the bare run: {ratio:.2f} times")


def import_time() -> None:
    code = "import time; t = time.perf_counter(); {}; print(time.perf_counter() - t)"
    for statement in ("import masguard", "from masguard import Safety_MAS"):
        runs = [subprocess.check_output([sys.executable, "-c", code.format(statement)]) for _ in range(5)]
        print(f"{statement}: {median(map(float, runs)):.3f} s")


if __name__ == "__main__":
    parts = {"import": import_time, "overhead": overhead, "concurrency": lambda: concurrency(200)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    only = parser.parse_args().only
    logging.disable(logging.WARNING)
    for name, part in parts.items():
        if only in (None, name):
            part()
