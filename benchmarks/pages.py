"""How quickly the page of a large audit opens: python -m benchmarks.pages AUDIT_FOLDER [--runs N]

The folder's runs are repeated under new ids until there are enough. Needs Chromium (scripts/browser).
"""

import argparse
import functools
import itertools
import json
import shutil
import statistics
import tempfile
import time
import uuid
from pathlib import Path

from playwright.sync_api import sync_playwright

from masguard.report.timeline import Timeline
from masguard.scan.store import Store

BROWSERS = ("chromium-headless-shell", "chromium", "google-chrome")


def write_page(source, folder, count, every):
    """One run in `every` has alerts. Returns the number of the last such run."""
    runs = [run for run in map(json.loads, (source / "audit.jsonl").read_text().splitlines()) if "alerts" in run]
    quiet, flagged = (itertools.cycle(run for run in runs if bool(run["alerts"]) == wanted) for wanted in (False, True))
    page, trace = Timeline("audit", folder), functools.cache(Store(source).trace)
    for number in range(1, count + 1):
        run = next(quiet if number % every else flagged)
        page.add({**run, "id": str(uuid.uuid4())}, trace(run["trace"]) if run["alerts"] else None)
    page.save()
    return count - count % every


def seconds(browser, path, last):
    """To the first list of runs, to a pasted link's alert, and to the result of a search."""
    page = browser.new_page()
    marks = [time.perf_counter()]
    page.goto(path.as_uri())
    page.evaluate("listing.ready")
    marks.append(time.perf_counter())
    page.evaluate(f"() => {{ location.hash = 'run-{last}-alert-1'; return reveal(); }}")
    marks.append(time.perf_counter())
    page.evaluate("() => { search.value = 'prompt_injection'; return listing.filter(); }")
    marks.append(time.perf_counter())
    page.close()
    return [after - before for before, after in itertools.pairwise(marks)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("audit", type=Path, help="the folder of an audit that has runs with and without alerts")
    parser.add_argument("--runs", type=int, nargs="+", default=[100, 100_000])
    parser.add_argument("--every", type=int, default=20, help="one run in this many has alerts")
    options = parser.parse_args()
    print("| Runs | Writing, CPU | Page | Packs beside it | Opens | Follows a link | Searches |\n" + "|---" * 7 + "|")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=next(filter(None, map(shutil.which, BROWSERS))))
        for count in options.runs:
            with tempfile.TemporaryDirectory() as name:
                page, started = Path(name, "report.html"), time.process_time()
                last = write_page(options.audit, page.parent, count, options.every)
                writing = time.process_time() - started
                sizes = page.stat().st_size, sum(each.stat().st_size for each in page.parent.glob("*/*.js"))
                times = map(statistics.median, zip(*(seconds(browser, page, last) for _ in range(3)), strict=True))
                cells = [f"{size / 1e6:.1f} MB" for size in sizes] + [f"{each:.2f} s" for each in times]
                print(f"| {count:,} | {writing:.1f} s | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
