"""The processor time of `from masguard import Safety_MAS`, beside that of another checkout.

python -m benchmarks.import_time OTHER_CHECKOUT
"""

import os
import statistics
import subprocess
import sys
from pathlib import Path

RUNS = 9
PROGRAM = "import time; t = time.process_time(); from masguard import Safety_MAS; print(time.process_time() - t)"


def seconds(checkout: Path) -> float:
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    environment["PYTHONPATH"] = str(checkout / "src")
    return float(
        subprocess.run([sys.executable, "-c", PROGRAM], env=environment, capture_output=True, check=True).stdout
    )


def main() -> None:
    checkouts = Path(__file__).parents[1], Path(sys.argv[1])
    # In turn, so that both meet the same machine. The first round fills the caches of bytecode.
    rounds = [[seconds(checkout) for checkout in checkouts] for _ in range(RUNS + 1)][1:]
    this, other = (statistics.median(times) for times in zip(*rounds, strict=True))
    print(f"This checkout {this:.3f} s, the other {other:.3f} s, ratio {this / other:.2f}")


if __name__ == "__main__":
    main()
