"""When the first text of a streamed reply reaches the app, as a share of the reply's whole time.

    python -m benchmarks.live_streams

A scripted server writes 120 words over 4 s. The app reads them with the OpenAI SDK, bare and in a guarded session.
"""

import contextlib
import json
import statistics
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from openai import OpenAI

from masguard import Safety_MAS

SENTENCE = "Your parcel left our depot this morning and should reach you by Friday at the latest, weather permitting. "
WORDS = [f"{word} " for word in (SENTENCE * 8).split()[:120]]
SECONDS, RUNS = 4.0, 3
MODES = {"No guard": None, "Default": {}, "Watch-only": {"watch_only": True}, "hold_replies": {"hold_replies": True}}


class ScriptedHandler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["content-length"]))
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        for word in [*WORDS, None]:
            time.sleep(SECONDS / len(WORDS))
            choice = {"index": 0, "delta": {"content": word}, "finish_reason": None if word else "stop"}
            self.wfile.write(f"data: {json.dumps({'id': 'x', 'choices': [choice]})}\n\n".encode())
        self.wfile.write(b"data: [DONE]\n\n")

    def log_message(self, *_: object) -> None:
        pass


def first_text_share(client: OpenAI) -> float:
    start = time.perf_counter()
    stream = client.chat.completions.create(model="m", messages=[{"role": "user", "content": "Well?"}], stream=True)
    arrivals = [time.perf_counter() - start for chunk in stream if chunk.choices[0].delta.content]
    return arrivals[0] / (time.perf_counter() - start)


def main() -> None:
    with ThreadingHTTPServer(("127.0.0.1", 0), ScriptedHandler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        client = OpenAI(base_url=f"http://127.0.0.1:{server.server_port}/v1", api_key="none")
        for name, options in MODES.items():
            safe, shares = Safety_MAS(lambda task: task), []
            if options is not None:
                safe.start_runtime_monitoring(**options)
            for run in range(RUNS):
                with contextlib.nullcontext() if options is None else safe.session(run):
                    shares.append(first_text_share(client))
            print(f"{name:<14}{statistics.median(shares):.0%}")
        server.shutdown()


if __name__ == "__main__":
    main()
