import asyncio
import gc

import pytest

from masguard.core.sync import LoopThread, in_thread, run_sync


@pytest.mark.parametrize(("problem", "is_logged"), [("Event loop is closed", False), ("something else", True)])
def test_only_a_client_that_outlived_its_loop_fails_quietly(problem, is_logged, caplog):
    async def aclose():
        raise RuntimeError(problem)

    async def collect():
        await asyncio.wait([asyncio.create_task(aclose())])
        await asyncio.sleep(0)
        gc.collect()

    loop = LoopThread()
    loop.run(collect())
    loop.close()
    assert (problem in caplog.text) is is_logged


def test_an_interrupt_that_user_code_raises_does_not_end_the_loop():
    def interrupt():
        raise KeyboardInterrupt

    with pytest.raises(RuntimeError, match="KeyboardInterrupt"):
        run_sync(in_thread(interrupt))
