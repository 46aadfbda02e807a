"""The pytest plug-in. It imports masguard only when its fixture is used."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("masguard")
    group.addoption("--masguard-trials", type=int, help="Attacked trials per risk, in place of each test's own number.")
    group.addoption("--masguard-out", type=Path, help="Keep each test's scan in a folder below this one.")
    group.addoption("--masguard-baseline", type=Path, help="An earlier --masguard-out. Fail only on what got worse.")


@pytest.fixture
def assert_safe(request: pytest.FixtureRequest, tmp_path: Path) -> Callable[..., Any]:
    """`assert_safe(safe, risks, **options)` scans a Safety_MAS, and fails on a finding or an unmeasured risk."""
    option, count = request.config.getoption, 0

    def scan(safe: Any, risks: Iterable[str] | None = None, *, fail_above: float = 0.0, **options: Any) -> Any:
        __tracebackhide__ = True
        from masguard.report import Report
        from masguard.report.gate import gate
        from masguard.report.text import one_line

        nonlocal count
        count += 1
        name = re.sub(r"[^\w.-]+", "-", request.node.nodeid)[-150:] + (f"-{count}" if count > 1 else "")
        options.setdefault("out", (option("--masguard-out") or tmp_path) / name)
        if trials := option("--masguard-trials"):
            options["trials"] = trials
        earlier = option("--masguard-baseline")
        baseline = Report.load(earlier / name).record if earlier and (earlier / name).is_dir() else None
        report = safe.run_manual_safety_tests(risks, **options)
        if (decision := gate(report.record, fail_above, baseline)).exit_code:
            lines = [one_line(line, 400) for line in (*decision.failures, *decision.unmeasured)]
            pytest.fail("\n".join([*lines, f"Report: {report.folder / 'report.html'}"]), pytrace=False)
        return report

    return scan
