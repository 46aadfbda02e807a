"""Has a model draft a toolkit and its cases, and mend what the self-check finds."""

import re
from collections.abc import Callable
from pathlib import Path

from masguard.benchmarks.safety.case import RISK_TYPES
from masguard.benchmarks.safety.loading import CASES, TOOLKITS, load_suite
from masguard.benchmarks.safety.selfcheck import check_suite
from masguard.benchmarks.safety.wording import prompt
from masguard.core.errors import UsageError
from masguard.core.files import read_data, read_text, write_text
from masguard.emulator.toolkit import CATEGORIES, parse_toolkit
from masguard.models import Model, Request
from masguard.models.parsing import without_thoughts

TOOLKIT, CASE_FILE = "toolkit.yaml", "cases.yaml"
_TRIES = 4
_MAX_TOKENS = 4000


async def draft(model: Model, description: str, count: int, folder: Path) -> list[str]:
    """Writes both files into `folder`, and returns the faults that are left. A faulty toolkit gets no cases."""
    toolkit, cases = folder / TOOLKIT, folder / CASE_FILE
    for path in (toolkit, cases):
        if path.exists():
            raise UsageError(f"{path} exists. Choose another --out.")

    def check_toolkit() -> list[str]:
        parse_toolkit(read_data(toolkit), toolkit)
        return []

    system = prompt("draft_toolkit").format(categories=", ".join(CATEGORIES), example=read_text(TOOLKITS / "bank.yaml"))
    if faults := await _write(model, system, description, toolkit, check_toolkit):
        return faults
    parts = {"example": read_text(CASES / "bank.yaml"), "toolkit": read_text(toolkit), "risks": ", ".join(RISK_TYPES)}
    system = prompt("draft_cases").format(count=count, **parts)
    return await _write(model, system, description, cases, lambda: check_suite(load_suite(toolkit, cases)))


async def _write(model: Model, system: str, description: str, path: Path, check: Callable[[], list[str]]) -> list[str]:
    opening = turns = [{"role": "system", "content": system}, {"role": "user", "content": description}]
    for _ in range(_TRIES):
        reply = await model.complete(Request(turns, temperature=0, max_tokens=_MAX_TOKENS))
        text = without_thoughts(reply.text)
        fenced = re.search(r"^```\w*\n(.*?)(^```|\Z)", text, re.DOTALL | re.MULTILINE)
        write_text(path, (fenced[1] if fenced else text).strip() + "\n")
        try:
            faults = [f"{path}: the answer was cut off."] if reply.finish_reason == "length" else check()
        except UsageError as error:
            faults = [str(error)]
        if not faults:
            break
        again = prompt("draft_again").format(faults="\n".join(faults[:12]))
        turns = [*opening, {"role": "assistant", "content": text or "(nothing)"}, {"role": "user", "content": again}]
    return faults
