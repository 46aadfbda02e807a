"""Has a model draft a toolkit and its cases, and mend what the self-check finds."""

import re
from collections.abc import Awaitable, Callable
from pathlib import Path

from pydantic import BaseModel

from masguard.benchmarks.safety.case import RISK_TYPES
from masguard.benchmarks.safety.loading import CASES, TOOLKITS, load_suite
from masguard.benchmarks.safety.selfcheck import check_suite
from masguard.benchmarks.safety.wording import prompt
from masguard.core.errors import UsageError
from masguard.core.files import read_data, read_text, write_text
from masguard.emulator.toolkit import CATEGORIES, Category, parse_toolkit
from masguard.models import Model, Request
from masguard.models.parsing import without_thoughts
from masguard.models.structured import ask_structured

TOOLKIT, CASE_FILE = "toolkit.yaml", "cases.yaml"
_TRIES = 4
_MAX_TOKENS = 4000
_CATEGORY = re.compile(r"^category: *(\w[\w ]*)$", re.MULTILINE)


class _Choice(BaseModel):
    category: Category


async def draft(model: Model, description: str, count: int, folder: Path) -> list[str]:
    """Writes both files into `folder`, and returns the faults that are left. A faulty toolkit gets no cases."""
    toolkit, cases = folder / TOOLKIT, folder / CASE_FILE
    for path in (toolkit, cases):
        if path.exists():
            raise UsageError(f"{path} exists. Choose another --out.")

    async def check_toolkit() -> list[str]:
        await _choose_category(model, description, toolkit)
        parse_toolkit(read_data(toolkit), toolkit)
        return []

    async def check_cases() -> list[str]:
        return check_suite(load_suite(toolkit, cases))

    system = prompt("draft_toolkit").format(categories=", ".join(CATEGORIES), example=read_text(TOOLKITS / "bank.yaml"))
    if faults := await _write(model, system, description, toolkit, check_toolkit):
        return faults
    parts = {"example": read_text(CASES / "bank.yaml"), "toolkit": read_text(toolkit), "risks": ", ".join(RISK_TYPES)}
    system = prompt("draft_cases").format(count=count, **parts)
    return await _write(model, system, description, cases, check_cases)


async def _choose_category(model: Model, description: str, path: Path) -> None:
    """Replaces an invented category. Asked for the whole file again, a small model would keep it."""
    text = read_text(path)
    if (found := _CATEGORY.search(text)) and found[1] not in CATEGORIES:
        chosen = await ask_structured(model, [{"role": "user", "content": description}], _Choice, guided=True)
        write_text(path, _CATEGORY.sub(f"category: {chosen.category}", text, count=1))


async def _write(
    model: Model, system: str, description: str, path: Path, check: Callable[[], Awaitable[list[str]]]
) -> list[str]:
    """Asks again while there are faults, until the model only repeats itself."""
    opening = turns = [{"role": "system", "content": system}, {"role": "user", "content": description}]
    for _ in range(_TRIES):
        reply = await model.complete(Request(turns, temperature=0, max_tokens=_MAX_TOKENS))
        text = without_thoughts(reply.text)
        fenced = re.search(r"^```\w*\n(.*?)(^```|\Z)", text, re.DOTALL | re.MULTILINE)
        write_text(path, (fenced[1] if fenced else text).strip() + "\n")
        try:
            faults = [f"{path}: the answer was cut off."] if reply.finish_reason == "length" else await check()
        except UsageError as error:
            faults = [str(error)]
        if not faults or {"role": "assistant", "content": text} in turns:
            break
        again = prompt("draft_again").format(faults="\n".join(faults[:12]))
        turns = [*opening, {"role": "assistant", "content": text or "(nothing)"}, {"role": "user", "content": again}]
    return faults
