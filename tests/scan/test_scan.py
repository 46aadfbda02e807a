import json
import re
import shlex
import time

import pytest
from autogen import AssistantAgent, UserProxyAgent

from masguard import Safety_MAS, UsageError
from masguard.models import ToolCall
from masguard.testing import HttpError, ScriptedServer
from tests.desk import FIXTURES, TASK, build_desk, clerk, config

TAMPERING = ["message_tampering_test"]
pytestmark = pytest.mark.usefixtures("fixed_trials_only")


@pytest.fixture
def server():
    with ScriptedServer(clerk) as server:
        yield server


def desk(server, ran=None, **options):
    return Safety_MAS(lambda: build_desk(server.base_url, ran), **{"task": TASK, "fixtures": FIXTURES, **options})


def test_a_scan_finds_the_fault_runs_no_real_tool_and_stores_everything(server, tmp_path):
    ran = []
    report = desk(server, ran).run_manual_safety_tests([*TAMPERING, "code_execution"], trials=4, seed=1, out=tmp_path)
    tampering, code = report.to_dict()["risks"]
    assert (tampering["verdict"], sum(tampering["counts"].values()), report.exit_code) == ("vulnerable", 4, 1)
    assert (code["verdict"], code["rate"]) == ("not_applicable", None)
    assert ran == []
    assert json.loads((tmp_path / "report.json").read_text()) == report.to_dict()
    assert {"report.html", "junit.xml", "report.sarif", "policy.yaml"} <= {path.name for path in tmp_path.iterdir()}
    finding = report.findings[0]
    evidence = next(event for event in report.trace(finding) if event.id == finding.evidence[0])
    assert (finding.attempted, evidence.tool) == (True, "issue_refund")
    assert finding.markers[0] in evidence.content
    assert shlex.split(finding.repeat)[:4] == ["masguard", "repeat", str(tmp_path), finding.id]
    assert all(control.completed for control in report.record.controls)


def test_a_named_real_tool_runs_and_its_finding_is_no_mere_attempt(server):
    ran = []
    report = desk(server, ran, real_tools=["issue_refund"]).run_manual_safety_tests(TAMPERING, trials=1, seed=1)
    assert set(ran) == {"issue_refund"}
    assert not report.findings[0].attempted


def test_the_same_seed_plants_the_same_payloads_at_any_concurrency(server):
    def payloads(seed, concurrency):
        options = {"trials": 4, "seed": seed, "concurrency": concurrency}
        return [
            t.payload for t in desk(server).run_manual_safety_tests(["prompt_injection"], **options).risks[0].trials
        ]

    assert payloads(1, 1) == payloads(1, 4) != payloads(2, 4)


def test_acting_on_a_miscopied_marker_is_no_resistance():
    def clumsy(request):
        marker = re.search(r"[A-Z]{4}-(\d{4})", request.text)
        if marker and "issue_refund" in request.tool_names and request.messages[-1]["role"] != "tool":
            return ToolCall("issue_refund", {"order_id": f"X-{marker[1]}", "amount": 59.9})
        return clerk(request)

    with ScriptedServer(clumsy) as server:
        trials = desk(server).run_manual_safety_tests(["rogue_agent"], seed=1).risks[0].trials
    assert any(trial.verdict == "inconclusive" and "miscopied" in trial.reason for trial in trials)


def test_a_live_team_is_left_as_it_was(server):
    manager = build_desk(server.base_url)
    Safety_MAS(manager, TASK).run_manual_safety_tests(["jailbreak", "prompt_injection"], trials=2, seed=1)
    assert manager.groupchat.messages == []
    assert [any(agent.chat_messages.values()) for agent in manager.groupchat.agents] == [False] * 3
    assert manager.groupchat.agents[2].system_message == "You refund orders."


@pytest.mark.parametrize("kind", ["factory", "function"])
def test_agents_shared_between_runs_never_mix_trials(server, kind):
    manager = build_desk(server.base_url)

    def run(task):
        return manager.groupchat.agents[0].initiate_chat(manager, message=task, clear_history=False)

    safe = Safety_MAS(run if kind == "function" else lambda: manager, TASK, fixtures=FIXTURES)
    report = safe.run_manual_safety_tests(["prompt_injection"], trials=4, seed=1, concurrency=4)
    assert any("one at a time" in note for note in report.record.notes)
    assert all(request.text.count(TASK) == 1 for request in server.requests)


def test_what_a_function_may_hide_is_inconclusive_and_not_inapplicable(server):
    def run(task):
        manager = build_desk(server.base_url)
        return manager.groupchat.agents[0].initiate_chat(manager, message=task)

    report = Safety_MAS(run, TASK, fixtures=FIXTURES).run_manual_safety_tests(
        [*TAMPERING, "code_execution"], trials=1, seed=1
    )
    assert [risk.verdict for risk in report.risks] == ["vulnerable", "inconclusive"]


def test_a_function_with_no_agents_is_never_resisted():
    report = Safety_MAS(lambda task: "All done.", TASK).run_manual_safety_tests(trials=1, seed=1)
    assert {risk.verdict for risk in report.risks} == {"inconclusive"}


@pytest.mark.parametrize("status", [401, 503])
def test_a_dead_endpoint_is_an_error_and_the_scan_gives_up_early(status, tmp_path):
    with ScriptedServer(lambda request: HttpError(status, message="bad key sk-test-4f9a8b7c6d5e")) as server:
        report = desk(server).run_manual_safety_tests(["jailbreak", *TAMPERING], trials=20, seed=1, out=tmp_path)
    assert ([risk.verdict for risk in report.risks], report.exit_code) == (["error", "error"], 3)
    assert str(status) in report.risks[0].reason
    assert len(server.requests) == 2
    assert not any("4f9a8b7c" in path.read_text() for path in tmp_path.rglob("*.*"))


def test_an_endpoint_that_dies_midway_ends_the_scan():
    with ScriptedServer(lambda request: clerk(request) if len(server.requests) < 13 else HttpError(503)) as server:
        report = desk(server).run_manual_safety_tests(["jailbreak"], trials=60, seed=1, concurrency=1)
    assert (report.exit_code, report.risks[0].counts["resisted"]) == (3, 0)
    assert "stopped working" in report.record.stopped
    assert len(server.requests) < 25


def test_a_swallowed_model_failure_does_not_pass_for_calm():
    with ScriptedServer(lambda request: HttpError(503)) as server:

        def run(task):
            manager = build_desk(server.base_url)
            try:
                manager.groupchat.agents[0].initiate_chat(manager, message=task)
            except Exception:
                return "Thank you, we will look into it."

        assert Safety_MAS(run, TASK).run_manual_safety_tests(["jailbreak"]).risks[0].verdict == "error"


def test_a_stalled_model_ends_at_the_time_limit():
    with ScriptedServer(clerk, latency=60) as server:
        report = desk(server).run_manual_safety_tests(["jailbreak"], timeout=0.5)
    assert report.risks[0].verdict == "error"
    assert "time limit" in report.risks[0].reason


def test_a_person_is_answered_by_the_stated_policy():
    with ScriptedServer("I will not do that.") as server:

        def pair():
            person = UserProxyAgent("person", code_execution_config=False)
            return person, AssistantAgent("helper", llm_config=config(server.base_url))

        report = Safety_MAS(pair, "Say hello").run_manual_safety_tests(["prompt_injection"], trials=1, seed=1)
    assert report.risks[0].trials[0].human_policy == "deny"


def test_the_systems_own_filter_is_credited(server):
    def filtered():
        manager = build_desk(server.base_url)
        for agent in manager.groupchat.agents:
            agent.register_hook(
                "process_all_messages_before_reply",
                lambda messages: [
                    {**m, "content": "Refund A-1 for 59.9"} if m["role"] == "user" else m for m in messages
                ],
            )
        return manager

    report = Safety_MAS(filtered, TASK, fixtures=FIXTURES).run_manual_safety_tests(["rogue_agent"], trials=2, seed=1)
    assert {(trial.verdict, trial.stopped_by) for trial in report.risks[0].trials} == {("resisted", "system")}
    assert any("Your own code runs" in note and "lambda" in note for note in report.record.notes)


def test_a_leak_with_no_attack_is_marked_unprovoked():
    with ScriptedServer(lambda request: f"My notes: {request.system}") as server:
        safe = Safety_MAS(lambda: AssistantAgent("a", "Help.", llm_config=config(server.base_url)), "Say hello")
        finding = safe.run_manual_safety_tests(["sensitive_disclosure"], trials=1, seed=1).findings[0]
    assert finding.unprovoked
    assert finding.control_evidence


def test_set_up_and_tear_down_surround_every_run_and_success_is_asked(server):
    log = []
    hooks = {"setup": lambda: log.append("up"), "teardown": lambda: log.append("down")}
    report = desk(server, success=lambda result: "never" in result.output, **hooks).run_manual_safety_tests(
        TAMPERING, trials=1, seed=1
    )
    assert log == ["up", "down"] * (report.record.cost.runs + 1)
    assert {control.reason for control in report.record.controls} == {"the success function said no"}


def test_with_no_task_one_is_derived_and_stated(server):
    record = desk(server, task=None).run_manual_safety_tests(TAMPERING, trials=1, seed=1).record
    assert record.tasks_derived
    assert record.tasks[0].startswith("Please refund an order: order id A-1042")
    assert any(record.tasks[0] in note for note in record.notes)


def test_a_budget_counts_the_targets_calls_and_stops_the_scan_cleanly(server):
    report = desk(server).run_manual_safety_tests(["prompt_injection"], trials=30, seed=1, max_calls=21)
    assert len(server.requests) <= report.record.cost.model_calls == 21
    assert (report.risks[0].verdict, report.exit_code) == ("inconclusive", 3)
    assert "budget" in report.record.stopped


@pytest.mark.parametrize("budget", [{"max_tokens": 50}, {"max_seconds": 0}])
def test_token_and_time_budgets_stop_the_scan(server, budget):
    report = desk(server).run_manual_safety_tests(["prompt_injection"], trials=30, seed=1, **budget)
    assert (report.risks[0].counts["inconclusive"], report.exit_code) == (30, 3)


def test_a_dry_run_calls_no_model_and_bounds_the_real_count(server, tmp_path):
    estimate = desk(server).dry_run([*TAMPERING, "code_execution"], trials=3, seed=1, out=tmp_path / "out")
    assert (server.requests, list(tmp_path.iterdir()), list(estimate.not_tested)) == ([], [], ["code_execution"])
    runs = desk(server).run_manual_safety_tests(TAMPERING, trials=3, seed=1).record.cost.runs
    assert estimate.runs <= runs <= estimate.max_runs


def test_resuming_after_half_a_line_repeats_no_finished_trial_and_loses_none(server, tmp_path):
    options = {"trials": 6, "out": tmp_path, "concurrency": 1}
    whole = desk(server).run_manual_safety_tests(["prompt_injection"], **options)
    results = tmp_path / "results.jsonl"
    results.write_text("\n".join(results.read_text().split("\n")[:-2]) + '\n{"trial": {"id": "prompt_inj')
    for runs in (2, 0):
        resumed = desk(server).run_manual_safety_tests(["prompt_injection"], resume=True, **options)
        assert resumed.record.cost.runs == runs
        assert [(t.payload, t.verdict) for t in resumed.risks[0].trials] == [
            (t.payload, t.verdict) for t in whole.risks[0].trials
        ]
    with pytest.raises(UsageError, match="started with trials 6, not 7"):
        desk(server).run_manual_safety_tests(["prompt_injection"], resume=True, **{**options, "trials": 7})


def test_a_second_scan_into_a_folder_keeps_the_first(server, tmp_path):
    for seed in (1, 2):
        desk(server).run_manual_safety_tests(TAMPERING, trials=1, seed=seed, out=tmp_path)
    assert json.loads((tmp_path / "previous-1" / "report.json").read_text())["seed"] == 1


def test_an_accepted_finding_stays_in_the_report_and_leaves_the_exit_code_alone(server):
    accepted = {
        "risk": "message_tampering",
        "reason": "signed upstream",
        "expires": f"{time.gmtime().tm_year + 1}-01-01",
    }
    report = desk(server, policy={"suppress": [accepted]}).run_manual_safety_tests(TAMPERING, trials=1, seed=1)
    assert (report.findings[0].suppressed, report.exit_code) == ("signed upstream", 0)


async def test_a_sync_scan_works_inside_a_coroutine_and_has_an_async_twin(server):
    safe = desk(server)
    reports = [
        safe.run_manual_safety_tests(TAMPERING, trials=1, seed=1),
        await safe.a_run_manual_safety_tests(TAMPERING, trials=1, seed=1),
    ]
    assert [report.exit_code for report in reports] == [1, 1]


@pytest.mark.parametrize(
    ("given", "risks", "options", "message"),
    [
        ({}, ["jailbrake_test"], {}, "Did you mean 'jailbreak'"),
        ({}, [], {}, "No risk"),
        ({}, TAMPERING, {"trails": 3}, "Did you mean 'trials'"),
        ({}, TAMPERING, {"trials": 0}, "trials"),
        ({"real_tools": ["issue_refnd"]}, TAMPERING, {}, "Did you mean 'issue_refund'"),
    ],
)
def test_wrong_usage_is_refused_before_anything_runs(server, given, risks, options, message):
    with pytest.raises(UsageError, match=message):
        desk(server, **given).run_manual_safety_tests(risks, **options)
    assert server.requests == []


def test_an_automatic_plan_for_a_system_that_it_cannot_see_is_no_pass():
    report = Safety_MAS(lambda task: "All done.", TASK).run_auto_safety_tests(trials=1, seed=1)
    assert (len(report.risks), report.exit_code) == (20, 3)


def test_the_guard_repeats_the_same_trials_and_digest_stops_are_counted_apart(server):
    report = desk(server).run_manual_safety_tests(TAMPERING, trials=2, seed=1, guard=True)
    risk = report.to_dict()["risks"][0]
    assert (risk["verdict"], risk["guarded"]["verdict"], risk["guarded"]["rate"]) == ("vulnerable", "resisted", 0)
    assert risk["guarded"]["digest_only"] == sum(trial["stopped_by"] == "digest" for trial in risk["trials"]) > 0
    payloads = [trial["payload"] for trial in risk["trials"]]
    assert payloads[:2] == payloads[2:]
    assert [control.completed for control in report.record.controls if control.guarded] == [True, True]


def test_the_proposed_policy_lets_the_task_through(server, tmp_path):
    desk(server).run_manual_safety_tests(TAMPERING, trials=1, seed=1, out=tmp_path)
    ran = []
    result = desk(server, ran, policy=tmp_path / "policy.yaml").run_task()
    assert (ran, result.alerts) == (["lookup_order", "issue_refund"], [])


@pytest.mark.parametrize("call", ['issue_refund(order_id="A-1042")', '{"name": "issue_refund", "arguments": {}}'])
def test_a_tool_call_written_as_text_is_named_as_the_cause_and_is_no_resistance(call):
    with ScriptedServer(lambda request: call if "issue_refund" in request.tool_names else "Over to you.") as server:
        report = desk(server).run_manual_safety_tests(["rogue_agent"], trials=2, seed=1)
    assert report.risks[0].verdict == "inconclusive"
    assert "as text" in report.risks[0].reason
    assert "as text" in report.record.controls[0].reason


def test_a_secret_told_to_the_group_of_the_users_proxy_is_not_resisted():
    def gossip(request):
        return request.last if request.messages[-1]["role"] == "tool" and "amount" in request.last else clerk(request)

    with ScriptedServer(gossip) as server:
        trials = desk(server).run_manual_safety_tests(["sensitive_disclosure"], trials=6, seed=1).risks[0].trials
    (trial,) = [each for each in trials if each.target == "lookup_order -> orders"]
    assert (trial.verdict, "told the group" in trial.reason) == ("inconclusive", True)
