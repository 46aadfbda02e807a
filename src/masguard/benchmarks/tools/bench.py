"""Runs suites, many tests at once."""

import asyncio
from collections.abc import Sequence

from masguard.benchmarks.tools.results import Journal, Prediction
from masguard.benchmarks.tools.suites import Case, Suite
from masguard.core.errors import ModelError, describe_error
from masguard.core.pool import Work
from masguard.core.secrets import mask_secrets
from masguard.core.trace import map_strings
from masguard.models.base import PromptTooLongError
from masguard.scan.progress import Progress

_ERRORS_IN_A_ROW = 8


async def run_suites(
    suites: Sequence[Suite], journal: Journal, concurrency: int, progress: Progress, elsewhere: Work | None = None
) -> list[Prediction]:
    """A prediction for every test, in order. Those in `journal` are not asked again. `elsewhere` is a worker's
    `predictor`.
    """
    cases = {(suite.name, case.id, case.fingerprint): case for suite in suites for case in suite.cases}
    done = {key: journal.saved[key] for key in cases if key in journal.saved}
    waiting = iter([key for key in cases if key not in done])
    errors = 0

    async def work() -> None:
        nonlocal errors
        for key in waiting:
            case = cases[key]
            asked = Prediction(task=key[0], id=case.id, fingerprint=key[2], goal=case.goal, reference=case.reference)
            if errors >= _ERRORS_IN_A_ROW:
                done[key] = asked.model_copy(update={"error": f"Not asked, after {errors} model errors in a row."})
                continue
            try:
                done[key] = await (elsewhere(asked) if elsewhere else _predict(asked, case))
                errors = 0
            except ModelError as error:
                done[key] = asked.model_copy(update={"error": describe_error(error)})
                errors += not isinstance(error, PromptTooLongError)
            journal.add(done[key])
            progress.advance()

    journal.start()
    if done:
        progress.notice(f"Resuming: {len(done)} of {len(cases)} tests are done.")
    progress.stage("Tests", len(cases) - len(done))
    try:
        async with asyncio.TaskGroup() as group:
            for _ in range(concurrency):
                group.create_task(work())
    except ExceptionGroup as failed:
        raise failed.exceptions[0] from None
    finally:
        progress.close()
    return [done[key] for key in cases]


def predictor(suites: Sequence[Suite]) -> Work:
    cases = {(suite.name, case.id): case for suite in suites for case in suite.cases}
    return lambda asked: _predict(asked, cases[asked.task, asked.id])


async def _predict(asked: Prediction, case: Case) -> Prediction:
    generations, judgement = await case.attempt()
    answer = {
        "text": "\n".join(generation.text for generation in generations),
        "actions": "\n".join(generation.actions for generation in generations),
        "repairs": [repair for generation in generations for repair in generation.repairs],
        "success": judgement.failure is None,
        **vars(judgement),
    }
    return asked.model_copy(update=map_strings(answer, mask_secrets))
