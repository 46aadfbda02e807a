"""200 conversations on one event loop, with one 5 MB result among them: python -m benchmarks.service_load CORPORA

A scripted model in another process takes 1 to 2 s for each request. A turn is a question, a tool call, a result of 600
new characters and an answer, after which the user pauses for 2 to 4 s. The conversations go on until the one with the
large result has ended. A turn's overhead is its time without the model's. The same runs without the guard first.
"""

import argparse
import asyncio
import contextlib
import gc
import json
import multiprocessing
import random
import socket
import statistics
import time
from pathlib import Path

import aiohttp
from aiohttp import web

from benchmarks.guard_speed import new_prose, web_sentences
from masguard import Safety_MAS

PARAMETERS = {"type": "object", "properties": {"number": {"type": "integer"}}}
TOOLS = [{"type": "function", "function": {"name": "read_page", "description": "Read it.", "parameters": PARAMETERS}}]
TICK, LEAST_TURNS = 0.005, 2


def scripted_model(listener: socket.socket) -> None:
    async def answer(request: web.Request) -> web.Response:
        body, start = await request.json(), time.perf_counter()
        await asyncio.sleep(random.uniform(1, 2))
        if (last := body["messages"][-1])["role"] == "tool":
            message = {"content": f"The page begins: {last['content'].partition('.')[0][:200]}."}
        else:
            function = {"name": "read_page", "arguments": json.dumps({"number": len(body["messages"])})}
            message = {"tool_calls": [{"id": f"c{len(body['messages'])}", "type": "function", "function": function}]}
        choice = {"index": 0, "message": {"role": "assistant", "content": None, **message}, "finish_reason": "stop"}
        return web.json_response({"id": "x", "choices": [choice], "waited": time.perf_counter() - start})

    app = web.Application(client_max_size=2**26)
    app.router.add_post("/v1/chat/completions", answer)
    web.run_app(app, sock=listener, print=None)


class Service:
    def __init__(self, url: str, safe: Safety_MAS | None, sentences: list[str]) -> None:
        self._url, self._safe, self._sentences = url, safe, sentences
        self.overheads: list[float] = []
        self.stalls: list[float] = []
        self.large_turn = 0.0

    async def turn(self, id: str, messages: list[dict], result: str) -> float:
        start = time.perf_counter()
        messages.append({"role": "user", "content": f"What does page {len(messages)} say?"})
        async with self._safe.session(id) if self._safe else contextlib.nullcontext():
            while messages[-1]["role"] != "assistant":
                body = {"model": "m", "messages": messages, "tools": TOOLS}
                async with self._client.post(self._url, json=body) as response:
                    reply = await response.json()
                start += reply["waited"]
                messages.append(message := reply["choices"][0]["message"])
                for call in message.get("tool_calls") or ():
                    messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})
        return time.perf_counter() - start

    async def conversation(self, id: str) -> None:
        messages, turns = [{"role": "system", "content": "You read pages for the user."}], 0
        await asyncio.sleep(random.uniform(0, 3))
        while turns < LEAST_TURNS or not self.large_turn:
            turns += 1
            self.overheads.append(await self.turn(id, messages, new_prose(600, self._sentences, (id, turns))))
            await asyncio.sleep(random.uniform(2, 4))

    async def large(self, result: str) -> None:
        await asyncio.sleep(1)
        self.large_turn = await self.turn("large", [], result)

    async def watch(self) -> None:
        while True:
            start = time.perf_counter()
            await asyncio.sleep(TICK)
            self.stalls.append(time.perf_counter() - start - TICK)

    async def run(self, conversations: int, result: str) -> None:
        async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as self._client:
            await self.turn("warm-up", [], new_prose(600, self._sentences, "warm-up"))
            watching = asyncio.ensure_future(self.watch())
            await asyncio.gather(self.large(result), *(self.conversation(str(id)) for id in range(conversations)))
            watching.cancel()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--conversations", type=int, default=200)
    parser.add_argument("--size", type=int, default=5_000_000, help="the large result's characters")
    parser.add_argument("--freeze", action="store_true", help="call gc.freeze() once the guard has started")
    options = parser.parse_args()
    listener = socket.create_server(("127.0.0.1", 0), backlog=1024)
    multiprocessing.Process(target=scripted_model, args=(listener,), daemon=True).start()
    url = f"http://127.0.0.1:{listener.getsockname()[1]}/v1/chat/completions"
    sentences = web_sentences(options.corpora)
    result, safe, overheads = new_prose(options.size, sentences, "large"), Safety_MAS(lambda task: task), []
    for name in ("No guard", "Guard"):
        if name == "Guard":
            safe.start_runtime_monitoring()
        service = Service(url, safe if name == "Guard" else None, sentences)
        if options.freeze:
            gc.freeze()
        asyncio.run(service.run(options.conversations, result))
        overheads.append([statistics.quantiles(service.overheads, n=100)[at] * 1000 for at in (49, 98)])
        longest = ", ".join(f"{each * 1000:.0f}" for each in sorted(service.stalls, reverse=True)[:5])
        print(f"{name}: {len(service.overheads)} turns, the large one {service.large_turn:.1f} s, stalls {longest} ms")
    if unchecked := [alert.reason for alert in safe.session("large").alerts if alert.unchecked]:
        raise SystemExit(f"The large result was not checked: {unchecked[0]}")
    median, high = (guarded - bare for bare, guarded in zip(*overheads, strict=True))
    print(f"Added to a turn: median {median:.0f} ms, 99th percentile {high:.0f} ms")


if __name__ == "__main__":
    main()
