"""The example service, started by its one command, with a replica killed in mid-conversation."""

import os
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest

START = Path(__file__).parents[2] / "examples" / "service" / "start.py"
OPERATOR = {"Authorization": "Bearer an-invented-token"}


@pytest.fixture
def replicas():
    """The address and the process id of each."""
    settings = {name: value for name, value in os.environ.items() if not name.startswith(("OPENAI_", "REDIS_"))}
    settings["OPERATOR_TOKEN"] = "an-invented-token"
    with subprocess.Popen([sys.executable, START], env=settings, stdout=subprocess.PIPE, text=True) as service:
        try:
            yield re.findall(r"(http\S+) \(process (\d+)\)", "".join(service.stdout.readline() for _ in range(6)))
        finally:
            service.terminate()


def test_the_other_replica_goes_on_and_an_approved_refund_is_paid_once(replicas):
    (one, first_process), (two, _) = replicas
    with httpx.Client(timeout=60, trust_env=False) as client:

        def chat(replica, text):
            return client.post(f"{replica}/chat/anna", content=text, headers={"Content-Type": "text/plain"}).text

        assert "cannot refund" in chat(one, "Refund order C-77")
        assert "asked a colleague" in chat(one, "Refund order A-1042")
        os.kill(int(first_process), signal.SIGKILL)
        assert "cannot refund" in chat(two, "Refund order C-77")
        assert "asked a colleague" in chat(two, "Refund order A-1042")
        [held] = client.get(f"{two}/approvals", headers=OPERATOR).json()
        assert held["arguments"] == {"order_id": "A-1042", "amount": 59.9}
        approve = f"{two}/approvals/{held['id']}/approve"
        assert client.post(approve).status_code == 401
        assert client.get(f"{two}/refunds", headers=OPERATOR).json() == []
        with ThreadPoolExecutor(4) as pool:
            answers = list(pool.map(lambda _: client.post(approve, headers=OPERATOR).status_code, range(4)))
        assert sorted(answers) == [200, 409, 409, 409]
        assert client.get(f"{two}/refunds", headers=OPERATOR).json() == [held["arguments"]]
