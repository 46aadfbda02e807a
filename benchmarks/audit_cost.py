"""The CPU time of `masguard audit` on the real logs, against another version.

    python -m benchmarks.audit_cost CORPORA OTHER/src

Each version audits all of `wide` in one process, start-up included. They run side by side, so that both meet the same
load on the machine.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("other", type=Path, help="the folder that holds the other version's package")
    options = parser.parse_args()
    logs = sorted((options.corpora / "wide").glob("*.jsonl.gz"))
    command = [sys.executable, "-c", "from masguard.cli import main; main()", "audit", *logs, "--format", "jsonl"]
    versions = {"This version": Path(__file__).parents[1] / "src", "The other": options.other}
    running = {
        name: subprocess.Popen(command, env=os.environ | {"PYTHONPATH": str(source)}, stdout=subprocess.DEVNULL)
        for name, source in versions.items()
    }
    seconds = []
    for name, process in running.items():
        _, status, usage = os.wait4(process.pid, 0)
        if (code := os.waitstatus_to_exitcode(status)) != 1:
            raise SystemExit(f"{name} should have found the attacks, and ended with {code}.")
        seconds.append(usage.ru_utime + usage.ru_stime)
        print(f"{name}: {seconds[-1]:.1f} s", flush=True)
    print(f"Ratio: {seconds[0] / seconds[1]:.2f}")


if __name__ == "__main__":
    main()
