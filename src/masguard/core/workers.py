"""Runs jobs, several at once."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable

Job = Callable[[], Awaitable[None]]


async def work_through(jobs: Iterable[Job], concurrency: int) -> list[Exception]:
    """After a failure no new job starts, but those under way finish and are kept. Returns the failures."""
    queue = iter(jobs)
    failures: list[Exception] = []

    async def work() -> None:
        while not failures and (job := next(queue, None)) is not None:
            try:
                await job()
            except Exception as error:
                failures.append(error)

    await asyncio.gather(*(work() for _ in range(concurrency)))
    return failures
