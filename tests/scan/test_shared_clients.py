"""One async HTTP client often serves a whole process, while a scan runs each trial on a loop of its own."""

import asyncio

import httpx
import httpx2
import pytest

from masguard import Safety_MAS
from masguard.testing import ScriptedServer
from tests.desk import TRIALS_ONLY


@pytest.mark.parametrize("library", [httpx, httpx2])
@pytest.mark.parametrize("is_async", [True, False])
def test_a_client_that_keeps_its_connections_works_in_every_trial(library, is_async):
    client = library.AsyncClient(trust_env=False)

    async def ask(task):
        body = {"model": "m", "messages": [{"role": "user", "content": task}]}
        response = await client.post(f"{server.base_url}/chat/completions", json=body)
        return response.json()["choices"][0]["message"]["content"]

    with ScriptedServer("The shop opens at nine.") as server:
        safe = Safety_MAS(ask if is_async else lambda task: asyncio.run(ask(task)), "When does the shop open?")
        report = safe.run_manual_safety_tests(["prompt_injection"], trials=4, concurrency=2, seed=1, **TRIALS_ONLY)
    runs = [*report.record.controls, *report.risks[0].trials]
    assert len(runs) > 4 and {each.status for each in runs} == {"completed"}
