"""Writes a report's files, and never over a file that masguard did not write."""

import re
from pathlib import Path

from masguard.core.errors import UsageError
from masguard.core.files import read_text, write_text
from masguard.core.trace import MAX_TRACE_BYTES
from masguard.report.comparison import Comparison
from masguard.report.html import PAGE
from masguard.report.junit import render_junit
from masguard.report.sarif import render_sarif
from masguard.report.scan_page import render_scan
from masguard.report.summary import Summary
from masguard.report.words import Words
from masguard.scan.results import ScanRecord
from masguard.scan.store import COMPARISON, PLAN, REPORT, Store

_SIGNATURES = {
    REPORT: rb'"format":\s*\d+,\s*"masguard":',
    PAGE: rb'<meta name="generator" content="masguard',
    "junit.xml": rb'<testsuites name="masguard"',
    "report.sarif": rb'"driver":\s*\{\s*"name":\s*"masguard"',
    COMPARISON: rb'"masguard":\s*"comparison"',
}
_TRACE_SIGNATURE = rb'^\{"masguard": "trace"'


def write_report(record: ScanRecord, store: Store, folder: Path, language: str, baseline: ScanRecord | None) -> None:
    summary, english = Summary(record, Words(language)), Summary(record, Words())
    comparison = Comparison(summary, baseline) if baseline else None
    elsewhere = store.folder is None or store.folder.resolve() != folder.resolve()
    target = Store(folder)
    # Rewriting an unchanged report.json would drop the fields that a later release added.
    stored = _holds(target, record)
    traces = store.trace_paths() if elsewhere else []
    signatures = {**_SIGNATURES, **dict.fromkeys(traces, _TRACE_SIGNATURE)}
    if stored:
        del signatures[REPORT]
    for name, signature in signatures.items():
        _check_ours(folder / name, signature)
    if elsewhere and not stored and (folder / PLAN).exists():
        raise UsageError(f"{folder} is the folder of another scan. Choose another folder.")
    for path in traces:
        if store.folder is None:
            store.trace(path).save(folder / path)
        else:  # Saving it anew would mend the hash chain of an edited trace.
            write_text(folder / path, read_text(store.folder / path, MAX_TRACE_BYTES))
    if not stored:
        target.write_json(REPORT, record.to_dict())
    write_text(folder / "junit.xml", render_junit(english))
    write_text(folder / "report.sarif", render_sarif(english, comparison))
    if comparison is None:
        (folder / COMPARISON).unlink(missing_ok=True)  # It would tell of a comparison that the page no longer makes.
    else:
        target.write_json(COMPARISON, comparison.to_dict())
    write_text(folder / PAGE, render_scan(summary, store, folder, comparison))


def check_ours(folder: Path, name: str) -> None:
    _check_ours(folder / name, _SIGNATURES[name])


def _holds(store: Store, record: ScanRecord) -> bool:
    try:
        return store.record().to_dict() == record.to_dict()
    except UsageError:
        return False


def _check_ours(path: Path, signature: bytes) -> None:
    try:
        with path.open("rb") as file:
            head = file.read(1024)
    except FileNotFoundError:
        return
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}.") from error
    if not re.search(signature, head):
        raise UsageError(f"{path} was not written by masguard, so it is left alone. Move it, or choose another folder.")
