"""What the proxy adds to a request, and its memory under many streams. The upstream is a scripted one on loopback.

python benchmarks/proxy.py [--requests 300] [--streams 200] [--rounds 8]
"""

import argparse
import asyncio
import contextlib
import http.client
import json
import multiprocessing
import statistics
import time
from urllib.parse import urlsplit

import psutil

from masguard.guard import Guard
from masguard.proxy.app import ProxyApp
from masguard.proxy.guarding import Guarding
from masguard.proxy.server import ProxyServer
from masguard.proxy.upstream import Upstream

WORDS = ("Your kettle left our warehouse on Monday and should be with you within three working days. " * 3).split()
TURNS = 5


def upstream(address, streams):
    """Answers at once. A stream pauses half-way until `streams` of them are open, so that all are held together."""

    def event(delta, finish=None):
        return f"data: {json.dumps({'choices': [{'index': 0, 'delta': delta, 'finish_reason': finish}]})}\n\n".encode()

    async def answer(reader, writer, all_open):
        with contextlib.closing(writer), contextlib.suppress(asyncio.IncompleteReadError):
            while True:
                head = (await reader.readuntil(b"\r\n\r\n")).lower()
                body = json.loads(await reader.readexactly(int(head.split(b"content-length:")[1].split()[0])))
                if body["stream"]:
                    break
                message = {"role": "assistant", "content": " ".join(WORDS)}
                reply = json.dumps({"choices": [{"index": 0, "message": message, "finish_reason": "stop"}]}).encode()
                writer.write(b"HTTP/1.1 200 OK\r\ncontent-length: %d\r\n\r\n%s" % (len(reply), reply))
            events = [event({"role": "assistant"}), *(event({"content": f"{word} "}) for word in WORDS)]
            writer.write(b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\nconnection: close\r\n\r\n")
            writer.writelines(events[:30])
            await all_open.wait()
            writer.writelines([*events[30:], event({}, "stop"), b"data: [DONE]\n\n"])

    async def serve():
        all_open = asyncio.Barrier(streams)
        server = await asyncio.start_server(lambda *ends: answer(*ends, all_open), "127.0.0.1", 0, backlog=1024)
        address.put(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1")
        await server.serve_forever()

    asyncio.run(serve())


def proxy(address, url, monitors, max_sessions):
    with ProxyServer(ProxyApp(Upstream(url), Guarding(Guard(monitors), max_sessions=max_sessions))) as server:
        address.put(server.base_url)
        server.wait()


@contextlib.contextmanager
def started(function, *arguments):
    address = multiprocessing.Queue()
    process = multiprocessing.Process(target=function, args=(address, *arguments), daemon=True)
    process.start()
    try:
        yield address.get(timeout=300), psutil.Process(process.pid)
    finally:
        process.terminate()


def body_of(messages, stream=False):
    system = {"role": "system", "content": "You are the clerk of a kettle shop. Answer questions about orders."}
    return json.dumps({"model": "scripted", "messages": [system, *messages], "stream": stream})


def timed_requests(url):
    """Yields the milliseconds of each request, in conversations of five turns on one connection."""
    connection = http.client.HTTPConnection(urlsplit(url).netloc)
    for caller in range(10**9):
        messages = []
        for turn in range(TURNS):
            messages.append({"role": "user", "content": f"Where is order A-{caller}{turn}?"})
            body, start = body_of(messages).encode(), time.perf_counter()
            connection.request("POST", "/v1/chat/completions", body)
            messages.append(json.load(connection.getresponse())["choices"][0]["message"])
            yield (time.perf_counter() - start) * 1000


def latency(url, requests):
    """With no monitor on, all that the proxy adds is its own: two hops, the codecs, recognition and the model turn."""
    with started(proxy, url, (), 1000) as (proxied, process):
        pairs = zip(timed_requests(url), timed_requests(proxied), strict=True)
        for _ in range(20):
            next(pairs)
        before = sum(process.cpu_times()[:2])
        direct, through = map(statistics.median, zip(*(next(pairs) for _ in range(requests)), strict=True))
        cpu = (sum(process.cpu_times()[:2]) - before) * 1000 / requests
    print(f"Median of {requests} requests: direct {direct:.2f} ms, through the proxy {through:.2f} ms")
    print(f"Added: {through - direct:.2f} ms. The proxy's CPU time: {cpu:.2f} ms a request")


def memory(url, streams, rounds):
    with started(proxy, url, None, streams) as (proxied, process):
        for number in range(rounds):
            connections = [http.client.HTTPConnection(urlsplit(proxied).netloc) for _ in range(streams)]
            for caller, connection in enumerate(connections):
                messages = [{"role": "user", "content": f"Where is order A-{number}-{caller}?"}]
                connection.request("POST", "/v1/chat/completions", body_of(messages, stream=True).encode())
            whole = sum(connection.getresponse().read().endswith(b"[DONE]\n\n") for connection in connections)
            print(
                f"Round {number + 1}: {whole} of {streams} streams whole, {process.memory_info().rss / 2**20:.1f} MiB"
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for flag, default in (("--requests", 300), ("--streams", 200), ("--rounds", 8)):
        parser.add_argument(flag, type=int, default=default)
    given = parser.parse_args()
    with started(upstream, given.streams) as (scripted, _):
        latency(scripted, given.requests)
        if given.rounds:
            memory(scripted, given.streams, given.rounds)
