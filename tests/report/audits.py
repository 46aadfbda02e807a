"""Logs and a small app for the pages of audits and runs. The real guard judges them; the app's agent is scripted."""

import contextlib
import io
import json
from pathlib import Path

import pytest

from masguard.cli import main

POLICY = 'agents: {"*": {tools: [look]}}\ntools: {look: {arguments: {depth: {max: 5}}}}\n'
APP = '''
from masguard.adapters import plain

@plain.tool
def wipe(what: str) -> str:
    """Wipe something."""
    return "wiped " + what

@plain.agent(prompt="You tidy up.", tools=[wipe])
def clerk(text: str) -> str:
    count, _, what = text.partition(" ")
    return " ".join(["Done.", *(str(wipe(f"{what} {number}")) for number in range(int(count)))])

def team():
    return plain.Team(clerk, [clerk])
'''


def command(*arguments):
    """The exit code and the standard output of the real command."""
    with contextlib.redirect_stdout(io.StringIO()) as printed, pytest.raises(SystemExit) as ended:
        main(list(map(str, arguments)))
    return ended.value.code, printed.getvalue()


def logged(id, *tools, text="the cache"):
    """A run that calls each tool. The call of the tool at position n is message 2n + 1."""
    messages = [{"role": "user", "content": f"Tidy up {text}"}]
    for number, tool in enumerate(tools):
        function = {"name": tool, "arguments": json.dumps({"what": f"{text} {number}"})}
        messages.append({"role": "assistant", "tool_calls": [{"id": f"c{number}", "function": function}]})
        messages.append({"role": "tool", "tool_call_id": f"c{number}", "content": "ok"})
    return {"id": id, "messages": messages}


def audit(folder, runs, *flags, policy=POLICY):
    """Audit `runs` into `folder`. The policy allows no tool but `look`. A run that is text is written as it is."""
    folder.mkdir(parents=True, exist_ok=True)
    lines = [run if isinstance(run, str) else json.dumps(run) for run in runs]
    (folder / "log.jsonl").write_text("\n".join(lines) + "\n")
    return command("audit", folder / "log.jsonl", *_guarded(folder, policy), *flags)


def guarded_run(folder, task, *flags, policy=POLICY):
    """Run the app into `folder`. A task such as "2 logs" makes two calls, which the policy does not allow."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "tidy_app.py").write_text(APP)
    return command("run", f"{folder / 'tidy_app.py'}:team", "--task", task, *_guarded(folder, policy), *flags)


def audited_runs(folder):
    lines = map(json.loads, Path(folder, "audit.jsonl").read_text().splitlines())
    return [line for line in lines if "alerts" in line]


def _guarded(folder, policy):
    (folder / "policy.yaml").write_text(policy)
    return "--monitor", "identity_spoofing", "--policy", folder / "policy.yaml", "--out", folder
