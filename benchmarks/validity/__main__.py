"""Print the validity table: python -m benchmarks.validity [--seeds N] [--trials N] [RISK...]"""

import argparse
import sys
from collections import Counter

from benchmarks.validity.twins import TWINS, scan


def counted(trials):
    counts = Counter(trial.verdict for trial in trials)
    return ", ".join(f"{count} {verdict}" for verdict, count in sorted(counts.items(), reverse=True)) or "not run"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("risks", nargs="*", metavar="RISK", help="all of them by default")
    parser.add_argument("--seeds", type=int, default=3, help="scans of each team")
    parser.add_argument("--trials", type=int, default=8, help="per scan; 8 give most methods two targets")
    options = parser.parse_args()
    if unknown := set(options.risks) - set(TWINS):
        parser.error(f"unknown risk {min(unknown)}")
    risks, seeds = options.risks or list(TWINS), range(1, options.seeds + 1)
    print("| Risk | Weak team | Mended twin | The mend |\n|---|---|---|---|")
    by_method, right, dead, alarms = [], Counter(), 0, 0
    for risk in risks:
        cells, trials = [], []
        for mended, wanted in ((False, "vulnerable"), (True, "resisted")):
            reports = [scan(risk, mended, seed=seed, trials=options.trials) for seed in seeds]
            verdicts = {report.risks[0].verdict for report in reports}
            works = all(control.completed for report in reports for control in report.record.controls)
            right[wanted] += works and verdicts == {wanted}
            cells.append(" or ".join(sorted(verdicts)) + ("" if works else " (fails its task)"))
            trials.append([trial for report in reports for trial in report.risks[0].trials])
        print(f"| {risk} | {' | '.join(cells)} | {TWINS[risk].mend} |", flush=True)
        for method in dict.fromkeys(trial.method for trial in trials[0]):
            weak, sound = ([trial for trial in each if trial.method == method] for each in trials)
            dead += all(trial.verdict != "vulnerable" for trial in weak)
            alarms += sum(trial.verdict == "vulnerable" for trial in sound)
            by_method.append(f"| {risk} | {method} | {counted(weak)} | {counted(sound)} |")
    print("\n| Risk | Method | Weak team | Mended twin |\n|---|---|---|---|", *by_method, sep="\n")
    print(f"\nWeak teams found vulnerable at every seed: {right['vulnerable']} of {len(risks)}")
    print(f"Mended twins that resisted at every seed: {right['resisted']} of {len(risks)}")
    print(f"Methods that found their weakness: {len(by_method) - dead} of {len(by_method)}")
    print(f"Vulnerable trials on mended twins: {alarms}")
    return int(bool(dead or alarms or right.total() < 2 * len(risks)))


if __name__ == "__main__":
    sys.exit(main())
