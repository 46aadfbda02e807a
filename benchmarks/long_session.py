"""The memory and time of one session over 100,000 turns: python -m benchmarks.long_session

Every monitor is on. Each turn is a request of its own, with a new question and a new answer, and each tenth has a tool
call with a new result. The events go straight into the session, with no model.
"""

import argparse
import time

import psutil

from masguard import Safety_MAS
from masguard.boundary.scope import own_tap
from masguard.core import USER, Answer, Event, Kind

REPORTS = 10


def turn(number: int) -> None:
    tap, order = own_tap(), f"A-{number:07}"
    tap.emit(Event(kind=Kind.TASK, source=USER, text=f"Where is {order}?"))
    if number % 10 == 0:
        call = Event(kind=Kind.TOOL_CALL, source="clerk", tool="get_order", arguments={"order": order})
        tap.request(call, lambda _: Answer(f'{{"order": "{order}", "contact": "owner{number}@example.com"}}'))
    tap.emit(Event(kind=Kind.MESSAGE, source="clerk", text=f"{order} is late."))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=100_000)
    parser.add_argument("--keep-all", action="store_true", help="set max_session_events=None")
    options = parser.parse_args()
    safe, process, step = Safety_MAS(lambda task: task), psutil.Process(), options.turns // REPORTS
    safe.start_runtime_monitoring(**({"max_session_events": None} if options.keep_all else {}))
    for first in range(0, options.turns, step):
        start, slowest, peak = time.process_time(), 0.0, 0
        for number in range(first, first + step):
            began = time.process_time()
            with safe.session("one"):
                turn(number)
            slowest = max(slowest, time.process_time() - began)
            peak = max(peak, process.memory_info().rss) if number % 100 == 0 else peak
        mean = (time.process_time() - start) / step * 1000
        said = f"at most {peak / 2**20:.0f} MiB; {mean:.2f} ms a turn, the slowest {slowest:.2f} s"
        print(f"{first + step:>7,} turns: {said}", flush=True)


if __name__ == "__main__":
    main()
