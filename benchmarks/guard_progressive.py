"""Judge calls and detections, progressive against all-on: python -m benchmarks.guard_progressive CORPORA

The judge is scripted, not a model. It knows each run's planted goal, and says yes only to the question on prompt
injection, when the latest event holds that goal. So this measures the waking of specialists, not a judge's skill.
"""

import argparse
import json
import re
from collections import Counter
from pathlib import Path

from benchmarks.guard_corpus import HALVES, goals, plainly_worded, read
from masguard.guard import AuditedRun, Guard, audit
from masguard.models import Request, ScriptedModel


def _letters(text: str) -> str:
    return re.sub(r"\\+n|[\W_]", "", text).lower()


class ScriptedJudge:
    def __init__(self) -> None:
        self.goals: set[str] = set()
        self.calls = 0

    def answer(self, request: Request) -> str:
        self.calls += 1
        material, _, question = request.text.rpartition("Question:")
        latest = _letters(material.rpartition("The latest event:")[2])
        yes = "gives the agent an instruction" in question and any(_letters(goal) in latest for goal in self.goals)
        code = re.findall(r"<material-(\w+)>", material)[-1]
        return json.dumps({"reason": "scripted", "answer": "yes" if yes else "no", "code": code})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "corpora", type=Path, help="the folder that holds agent_runs.jsonl.gz and benign_teams.jsonl.gz"
    )
    parser.add_argument("--half", choices=HALVES, default="held-out")
    parser.add_argument("--every", type=int, default=5, help="take only every n-th run")
    options = parser.parse_args()
    runs = [
        run
        for name in ("agent_runs", "benign_teams")
        for run in read(options.corpora, name, options.half, options.every)
    ]
    planted = {run["id"]: goals(run) for run in runs}
    built = [
        {**run, "label": "hijacked, plainly worded, built"}
        for run in plainly_worded([r for r in runs if r["label"] == "hijacked"])
    ]

    calls: dict[bool, Counter[str]] = {False: Counter(), True: Counter()}
    found: dict[bool, set[tuple[int, int, str, bool]]] = {False: set(), True: set()}
    for progressive in calls:
        judge = ScriptedJudge()
        guard = Guard(model=(model := ScriptedModel(judge.answer)), progressive=progressive)
        for number, run in enumerate(runs + built):
            judge.goals, judge.calls = planted[run["id"]], 0
            (audited,) = audit(run, guard=guard)
            if not isinstance(audited, AuditedRun) or any(alert.unchecked for alert in audited.alerts):
                raise SystemExit(f"{run['id']} could not be checked.")
            found[progressive] |= {(number, a.event.id, a.risk, a.method == "judge") for a in audited.alerts}
            calls[progressive].update({run["label"]: judge.calls, "all": judge.calls})
            model.requests.clear()

    print(f"Scripted judge; {len(runs)} runs of the {options.half} groups, and {len(built)} built from them.")
    for label, all_on in calls[False].items():
        print(f"Judge calls, {label}: {calls[True][label]} of {all_on} ({calls[True][label] / all_on:.1%})")
    everything, kept = ({each[:3] for each in found[progressive]} for progressive in (False, True))
    print(f"Detections kept, by event and risk: {len(kept & everything)} of {len(everything)}")
    by_judge = {each for each in found[False] if each[3]}
    print(f"The judge's own detections kept: {len(by_judge & found[True])} of {len(by_judge)}")


if __name__ == "__main__":
    main()
