"""Programs written against release 68bb1b2 keep working. Additions are free."""

import ast
import inspect
import json
import re
import sys
from pathlib import Path

import httpx
import pytest

import masguard
from masguard.gateway import Gateway
from masguard.models import ScriptedModel
from tests.release import surface

RELEASED = json.loads(Path(__file__).with_name("surface.json").read_text())
TAKERS_OF_OPTIONS = {
    "scan": ("run_manual_safety_tests", "run_auto_safety_tests", "dry_run"),
    "monitoring": ("start_runtime_monitoring",),
}


@pytest.mark.parametrize("path", RELEASED["names"])
def test_a_released_name_keeps_its_members_and_their_arguments(path):
    released = RELEASED["names"][path]
    current = surface.describe(path, built_by_users="()" in released)
    assert released.keys() - current.keys() == set()
    broken = {
        member: surface.broken_calls(arguments, current[member]) if current[member] is not None else ["no method"]
        for member, arguments in released.items()
        if arguments is not None
    }
    assert {member: problems for member, problems in broken.items() if problems} == {}


@pytest.mark.parametrize(
    ("current", "breaks"),
    [
        ("mas task= | seed= **", False),
        ("mas= task= more= seed= | last= **", False),
        ("task= mas | seed= **", True),
        ("mas task | seed= **", True),
        ("mas | task= seed= **", True),
        ("mas task= | **", True),
        ("mas task= | seed= key **", True),
        ("mas task= | seed=", True),
    ],
)
def test_the_comparison_allows_only_additions(current, breaks):
    assert bool(surface.broken_calls("mas task= | seed= **", current)) == breaks


def test_masguard_exports_what_it_did():
    assert {path.partition(":")[2] for path in RELEASED["names"] if path.startswith("masguard:")} <= {*masguard.__all__}
    assert masguard.Safety_MAS is masguard.SafetyMAS


def test_every_released_option_is_accepted(desk):
    safe = masguard.Safety_MAS(desk.build_team)
    assert safe.dry_run(["jailbreak"], **RELEASED["options"]["scan"]).runs >= RELEASED["options"]["scan"]["trials"]
    assert safe.start_runtime_monitoring(["tool_misuse"], **RELEASED["options"]["monitoring"]) == ["tool_misuse"]


@pytest.mark.parametrize("kind", TAKERS_OF_OPTIONS)
def test_typed_options_leave_none_out(kind):
    """A type checker must not refuse what a program passed to `**options: Any`."""
    for name in TAKERS_OF_OPTIONS[kind]:
        for method in (getattr(masguard.SafetyMAS, name), getattr(masguard.SafetyMAS, f"a_{name}")):
            *named, options = inspect.signature(method).parameters.values()
            if typed := re.search(r"Unpack\[(?:[\w.]+\.)?(\w+)\]", str(options.annotation).replace("'", "")):
                keys = _names_for_type_checkers(sys.modules[method.__module__])[typed[1]].__annotations__
                assert RELEASED["options"][kind].keys() - keys - {each.name for each in named} == set()
            else:
                assert "Any" in str(options.annotation)


def _names_for_type_checkers(module):
    names = dict(vars(module))
    for node in ast.parse(inspect.getsource(module)).body:
        if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
            exec(ast.unparse(node.body), names)
    return names


def test_commands_keep_their_flags():
    commands = surface.commands()
    for name, released in RELEASED["commands"].items():
        current = commands[name]
        for kind in ("flags", "switches", "repeatable", "choices"):
            assert set(released[kind]) - set(current[kind]) == set(), name
        assert set(current["switches"]) & set(released["flags"]) == set(released["switches"]), name
        assert current["positional"] >= released["positional"], name
        assert set(current["required"]) <= set(released["required"]), name


def test_risk_tests_keep_their_methods_and_settings():
    tests = surface.risk_tests()
    for risk, released in RELEASED["risk_tests"].items():
        for kind, names in released.items():
            assert set(names) - set(tests[risk][kind]) == set(), risk


def test_the_gateway_keeps_its_routes():
    body = {"model": "any", "messages": [{"role": "user", "content": "Hello"}]}
    with Gateway(ScriptedModel("Hi")) as gateway, httpx.Client(base_url=gateway.base_url.removesuffix("/v1")) as http:
        answers = [
            http.request(method, path.replace("{name:path}", "scripted"), json=body if method == "POST" else None)
            for path, method in RELEASED["routes"].items()
        ]
    assert [answer.json()["object"] for answer in answers] == ["list", "model", "chat.completion"]
