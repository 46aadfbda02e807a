"""Writes surface.json and stored/ with a release's code:

    PYTHONPATH=RELEASE/src:. python -m tests.release.make RELEASE

RELEASE is a checkout of commit 68bb1b2. The files stand for what its users have, so never make them with later code.
"""

import ast
import inspect
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from pkgutil import resolve_name

import yaml

import masguard
from tests.release import surface

HERE = Path(__file__).resolve().parent
STORED = HERE / "stored"

# Words of the docs that match one of these exports by chance.
NOT_SHOWN = re.compile(r"\.(ag2|ag2_classic|langgraph|openai_agents|safety|provenance|logs|cli):|emulator:Observation")
# What the docs show without its name, or without an import: (users build or call it, users only receive it).
ALSO_SHOWN = {
    "masguard": ("MasguardError SafetyMAS", ""),
    "masguard.adapters": ("a_drive", "Tap"),
    "masguard.core": ("Abort Block Delay Fail Rewrite", "Outcome"),
    "masguard.core.errors": ("BudgetExceededError ModelError RunAbortedError", ""),
    "masguard.core.sync": ("in_thread", ""),
    "masguard.core.system": ("ToolSpec", ""),
    "masguard.forecast": ("a_estimate_risk", "Forecast"),
    "masguard.guard": ("Policy", "Alert AuditedRun GuardedResult GuardedSession"),
    "masguard.intermediary": ("", "Interference RunResult Session"),
    "masguard.models": ("Usage", ""),
    "masguard.risks.monitoring": ("", "Context"),
    "masguard.testing.conformance": ("Conformance Kit", ""),
    **{
        f"masguard.examples.{name}": ("build_team", "")
        for name in ("math_solver", "support_desk", "support_desk_ag2", "support_desk_langgraph",
                     "support_desk_openai_agents", "support_desk_plain")
    },
}  # fmt: skip
RECEIVED = re.compile(r":(Scene|Observation|Run|Scan|Report|Channel|Broken|Monitor|RiskTest|Conformance)$")


def public_names(release):
    """Every member of what `masguard` exports, and of other names the members that the docs show."""
    pages = [release / "README.md", *release.glob("docs/*.md"), *release.glob("src/masguard/risks/*/*.md")]
    code = re.findall(r"```.*?```|`[^`\n]+`", "\n".join(page.read_text() for page in pages), flags=re.S)
    shown = set(re.findall(r"\w+", " ".join(code)))
    shown |= {"()", *surface.PROTOCOLS, *(f"a_{word}" for word in shown)}
    paths = {}
    for file in (release / "src").glob("masguard/**/__init__.py"):
        if exported := re.search(r"^__all__ = (\[.*?\])", file.read_text(), re.S | re.M):
            module = ".".join(file.parent.relative_to(release / "src").parts)
            paths |= {f"{module}:{name}": True for name in ast.literal_eval(exported[1]) if name in shown}
    paths = {path: not RECEIVED.search(path) for path in paths if not NOT_SHOWN.search(path)}
    for module, (built, received) in ALSO_SHOWN.items():
        paths |= {f"{module}:{name}": name in built.split() for name in f"{built} {received}".split()}
    return {
        path: {
            member: arguments
            for member, arguments in surface.describe(path, built and not RECEIVED.search(path)).items()
            if member.lower() in shown or member in shown or path.startswith("masguard:")
        }
        for path, built in sorted(paths.items())
    }


def keyword_options():
    """What `**options` took, each with its default."""
    from masguard.scan.settings import ScanSettings

    given = [inspect.signature(resolve_name(f"masguard.guard:{name}")).parameters for name in ("Guard", "Runtime")]
    return {
        "scan": ScanSettings().model_dump(mode="json"),
        "monitoring": {
            name: each.default
            for parameters in given
            for name, each in parameters.items()
            if name not in ("system", "intermediary", "guard", "model", "monitors", "auto_select", "progressive")
        },
    }


def write_surface(release):
    from masguard.gateway.app import build_app
    from masguard.models import ScriptedModel

    routes = build_app(ScriptedModel(""), None, 1).routes
    sections = {
        "names": public_names(release),
        "options": keyword_options(),
        "commands": surface.commands(),
        "risk_tests": surface.risk_tests(),
        "routes": {route.path: min(route.methods) for route in routes},
    }
    parts = (
        f'"{title}": {{\n'
        + ",\n".join(f" {json.dumps(name)}: {json.dumps(each)}" for name, each in rows.items())
        + "\n}"
        for title, rows in sections.items()
    )
    (HERE / "surface.json").write_text("{\n" + ",\n".join(parts) + "\n}\n")


def write_monitors_policy():
    """A policy that names every monitor, every method and every setting."""
    from masguard.risks.monitoring import all_monitors

    monitors = {
        name: {
            "methods": {each: {"threshold": method.threshold} for each, method in monitor.methods().items()},
            "settings": monitor.Settings().model_dump(mode="json"),
        }
        for name, monitor in all_monitors().items()
    }
    Path("monitors.yaml").write_text(yaml.safe_dump({"monitors": monitors}, default_flow_style=None, width=120))


def command(*arguments):
    ended = subprocess.run([sys.executable, "-m", "masguard", *arguments], stdin=subprocess.DEVNULL, check=False)
    assert ended.returncode == 1, arguments


def write_folders():
    scan = ["scan", "desk.py:build_team", "--risk", "prompt_injection", "--risk", "code_execution", "--trials", "2"]
    scan += ["--cases", "cases.yaml", "--fixtures", "fixtures.yaml", "--seed", "1", "--concurrency", "1"]
    command(*scan, "--guard", "--out", "scan")
    command(*scan, "--out", "interrupted")
    # What a kill leaves while the last trial's result is being written.
    results = Path("interrupted/results.jsonl")
    results.write_bytes(results.read_bytes()[:-200])
    for name in ("report.json", "policy.yaml"):
        Path("interrupted", name).unlink()
    command("run", "desk.py:build_team", "--task", "Refund order B-2210", "--policy", "policy.yaml", "--out", "run")
    command("audit", "chats.jsonl", "--out", "audit")
    for rendered in ("*/*.html", "*/junit.xml", "*/report.sarif"):
        for path in Path().glob(rendered):
            path.unlink()


def write_sessions():
    import desk

    safe = masguard.Safety_MAS(desk.build_team, policy="policy.yaml")
    safe.start_runtime_monitoring(max_sessions=1, session_store="sessions")
    with safe.session("customer-7") as session:
        desk.run("Refund order A-1042")
        desk.run("Refund order B-2210")
    session.save("session.jsonl")
    with safe.session("next"):  # This moves the first one to the store.
        pass


def main(release):
    assert Path(masguard.__file__).is_relative_to(release), "Put the release's src first on PYTHONPATH."
    write_surface(release)
    os.chdir(STORED)
    sys.path.insert(0, str(STORED))
    for folder in ("scan", "interrupted", "run", "audit", "sessions"):
        shutil.rmtree(folder, ignore_errors=True)
    write_monitors_policy()
    write_folders()
    write_sessions()


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
