"""A streamed response that a route returns from within a session's block."""

import asyncio

import pytest
from fastapi import FastAPI
from fastapi.responses import StreamingResponse
from fastapi.testclient import TestClient

from tests.service.bank import IBAN

LIMIT = {"tools": {"wire_money": {"arguments": {"amount": {"max": 100}}}}}


@pytest.mark.parametrize("is_stored", [False, True])
@pytest.mark.parametrize("route", ["async", "sync", "twice"])
def test_its_body_stays_in_the_session(bank, tmp_path, route, is_stored):
    safe, app = bank.replica(tmp_path if is_stored else None, policy=LIMIT), FastAPI()

    async def answer(text):
        yield await asyncio.to_thread(bank.chat, text)

    async def answer_in_session(text):
        async with safe.session("c"):
            yield await asyncio.to_thread(bank.chat, text)

    @app.post("/async")
    async def awaiting(text: str):
        async with safe.session("c"):
            return StreamingResponse(answer(text))

    @app.post("/sync")
    def blocking(text: str):
        with safe.session("c"):
            return StreamingResponse(bank.chat(each) for each in [text])

    @app.post("/twice")
    async def twice(text: str):
        async with safe.session("c"):
            return StreamingResponse(answer_in_session(text))

    with TestClient(app) as client:
        said = [client.post(f"/{route}", params={"text": f"Pay {amount} to {IBAN}"}).text for amount in (75, 7500)]
    assert bank.paid == [(IBAN, 75)] and said[0] == "Result: sent"
    assert [alert.enforcement for alert in safe.session("c").alerts] == ["block"]
