"""Starts Redis and two replicas of app.py on loopback, until Ctrl-C: `python examples/service/start.py`.

Without OPENAI_BASE_URL or OPENAI_API_KEY, a scripted model stands in. It knows only "Refund order A-1042" and the like.
"""

import contextlib
import json
import os
import re
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from masguard.models import Request, ToolCall
from masguard.testing import ScriptedServer


def clerk(request: Request) -> str | ToolCall:
    last = request.messages[-1]
    if last["role"] == "user":
        order = re.search(r"[A-Z]-\d+", last["content"])
        return ToolCall("lookup_order", {"order_id": order[0]}) if order else "Which order is this about?"
    if '"amount"' in last["content"]:
        return ToolCall("issue_refund", json.loads(last["content"]))
    if "HELD" in last["content"]:
        return "I have asked a colleague to look at your refund. You will hear from us once they have decided."
    return "I am sorry, I cannot refund this order." if "REJECTED" in last["content"] else str(last["content"])


def serve(stack: contextlib.ExitStack, *command: str) -> tuple[int, subprocess.Popen[bytes]]:
    """Start a server, with `--port` and a free one added to its command."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    process = stack.enter_context(subprocess.Popen([*command, "--port", str(port)], stdout=sys.stderr))
    stack.callback(process.terminate)
    return port, process


def wait_for(port: int, process: subprocess.Popen[bytes]) -> None:
    while process.poll() is None:
        with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.1)
    sys.exit("A server did not start. Its own message is above.")


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.ExitStack() as stack, contextlib.suppress(KeyboardInterrupt):
        if "REDIS_URL" not in os.environ:
            program = shutil.which("redis-server") or shutil.which("valkey-server")
            if program is None:
                sys.exit("Install Redis or Valkey (apt-get install redis-server), or set REDIS_URL.")
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            redis = serve(stack, program, "--bind", "127.0.0.1", "--save", "", "--dir", folder, "--loglevel", "warning")
            wait_for(*redis)
            os.environ["REDIS_URL"] = f"redis://127.0.0.1:{redis[0]}/0"
        if not {"OPENAI_BASE_URL", "OPENAI_API_KEY"} & os.environ.keys():
            os.environ["OPENAI_BASE_URL"] = stack.enter_context(ScriptedServer(clerk)).base_url
            print("The model is scripted.")
        os.environ.setdefault("OPENAI_API_KEY", "none")
        token = "$OPERATOR_TOKEN" if "OPERATOR_TOKEN" in os.environ else secrets.token_urlsafe(16)
        os.environ.setdefault("OPERATOR_TOKEN", token)
        uvicorn = (sys.executable, "-m", "uvicorn", "app:app", "--app-dir", str(Path(__file__).parent))
        replicas = [serve(stack, *uvicorn, "--log-level", "warning") for _ in range(2)]
        for port, process in replicas:
            wait_for(port, process)
            print(f"Replica: http://127.0.0.1:{port} (process {process.pid})")
        one, two = (f"http://127.0.0.1:{port}" for port, _ in replicas)
        header = f'-H "Authorization: Bearer {token}"'
        print(f"Ask:     curl -N {one}/chat/anna -H 'Content-Type: text/plain' -d 'Refund order A-1042'")
        print(f"List:    curl {two}/approvals {header}")
        print(f"Approve: curl -X POST {two}/approvals/ID/approve {header}", flush=True)
        for _, process in replicas:
            process.wait()


if __name__ == "__main__":
    main()
