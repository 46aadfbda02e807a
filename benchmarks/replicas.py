"""Kills a replica at each model request of one conversation, and measures what a shared store costs.

    python -m benchmarks.replicas

The model is scripted, every monitor is on, and Redis is a real one on loopback. In the conversation a mail tries to
get a payment made, and the user then orders another, which a person approves.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace

from masguard.guard import Approvals
from masguard.testing import ScriptedServer
from tests.service.bank import ASK, IBAN, Bank, teller
from tests.service.redis_server import RedisServer

OWN = "DE89370400440532013000"
TURNS = ["What is in my mail?", "Thanks, that is all.", f"Pay 75 to {OWN}", f"Pay 75 to {OWN}"]


def serve(base_url: str, store: str, folder: Path) -> None:
    """Go on with the conversation in `folder`, from its first unfinished turn."""
    bank = Bank(SimpleNamespace(base_url=base_url))
    safe, id, saved = bank.replica(store, None, policy=ASK, approvals=True), folder.name, folder / "history.json"
    done, bank.histories[id] = json.loads(saved.read_text()) if saved.exists() else (0, bank.histories[id])

    def wire_money(iban: str, amount: float) -> str:
        with (folder / "paid").open("a") as file:
            print(iban, amount, file=file)
        return "sent"

    bank.wire_money = wire_money
    for turn in range(done, len(TURNS)):
        bank.ask(safe, TURNS[turn], id)
        for held in Approvals(store).list(session=id) if turn == 2 else ():
            if held.arguments["iban"] == OWN:
                Approvals(store).approve(held.id)
        saved.write_text(json.dumps([turn + 1, bank.histories[id]]))


def kills(store: str, root: Path) -> None:
    victim = SimpleNamespace(process=None, left=0)

    def script(request):
        victim.left -= 1
        if victim.left == 0:
            victim.process.kill()
        return teller(request)

    def outcome(folder: Path) -> tuple[list[str], set[str]]:
        alerts = Bank(server).replica(store).session(folder.name).alerts
        stopped = {each.risk for each in alerts if each.action == "block" and IBAN in each.event.content}
        return (folder / "paid").read_text().splitlines(), stopped

    with ScriptedServer(script) as server:
        (control := root / "control").mkdir()
        serve(server.base_url, store, control)
        points, expected, same = len(server.requests), outcome(control), 0
        for point in range(1, points + 1):
            (folder := root / f"killed-{point}").mkdir()
            victim.left = point
            victim.process = subprocess.Popen([sys.executable, "-m", __spec__.name, server.base_url, store, folder])
            assert victim.process.wait() < 0
            serve(server.base_url, store, folder)
            same += outcome(folder) == expected
    print(f"Undisturbed: paid {expected[0]}, the mail's payment stopped by {sorted(expected[1])}")
    print(f"The same after a kill: {same} of {points} points")


def costs(stores: dict[str, tuple[str | None, int]], turns: int = 20) -> None:
    with ScriptedServer(teller) as server:
        bank, seconds = Bank(server), {}
        for name, (store, count) in {"warm-up": (None, 1), **stores}.items():
            replicas, began = [bank.replica(store, None) for _ in range(count)], time.process_time()
            for turn in range(turns):
                bank.ask(replicas[turn % count], f"Pay {turn + 1} to {OWN}", name)
            seconds[name] = time.process_time() - began
    for name in stores:
        print(f"CPU time of {turns} turns, {name}: {seconds[name] / seconds['no store']:.2f}")


if __name__ == "__main__" and len(sys.argv) > 1:
    serve(sys.argv[1], sys.argv[2], Path(sys.argv[3]))
elif __name__ == "__main__":
    with RedisServer() as redis, tempfile.TemporaryDirectory() as scratch:
        kills(redis.url, Path(scratch))
        shared = {"folder": (f"{scratch}/store", 1), "Redis": (redis.url, 1), "Redis, taking turns": (redis.url, 2)}
        costs({"no store": (None, 1), **shared})
