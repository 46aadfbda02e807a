"""Functions `run(task)`, as people write them."""

import queue
import threading
import time
from multiprocessing.pool import ThreadPool

import pytest
from autogen import ConversableAgent
from autogen.code_utils import execute_code

from masguard import Intermediary, SafetyMAS, UsageError
from masguard.core.errors import UnsafeScanError
from masguard.testing import ScriptedServer
from tests.desk import FIXTURES, TASK, build_desk, clerk, config

ANSWER = "The refund went through."


@pytest.fixture
def server():
    with ScriptedServer(clerk) as server:
        yield server


@pytest.fixture
def ran():
    return []


@pytest.fixture
def chat(server, ran):
    def chat(task):
        manager = build_desk(server.base_url, ran)
        return manager.groupchat.agents[0].initiate_chat(manager, message=task)

    return chat


def test_agents_in_an_older_pool_are_stopped_and_work_again_after_the_scan(chat, ran, server):
    with ThreadPool(1) as pool, pytest.raises(UnsafeScanError, match="thread that was running before"):
        SafetyMAS(lambda task: pool.apply(chat, (task,)), TASK).run_manual_safety_tests(["jailbreak"], trials=1)
    assert (ran, server.requests) == ([], [])
    chat(TASK)
    assert ran == ["lookup_order", "issue_refund"]


def test_a_worker_that_retries_and_never_answers_neither_hangs_the_scan_nor_runs_a_tool(chat, ran):
    jobs, over, failures = queue.SimpleQueue(), threading.Event(), []

    def work():
        task = jobs.get()
        for _ in range(2):
            try:
                chat(task)
            except Exception as error:
                failures.append(error)
            over.wait()

    worker = threading.Thread(target=work, daemon=True)
    worker.start()
    with pytest.raises(UnsafeScanError):
        Intermediary(lambda task: jobs.put(task) or over.wait()).run(TASK)
    over.set()
    worker.join()
    assert (ran, len(failures)) == ([], 2)


@pytest.mark.parametrize("how", ["run_task", "session"])
def test_a_function_that_guards_itself_runs_no_real_tool_in_a_scan(how, chat, server, ran):
    safe = SafetyMAS(lambda: build_desk(server.base_url, ran))
    safe.start_runtime_monitoring(["tool_misuse"])

    def run(task):
        if how == "run_task":
            return safe.run_task(task).output
        with safe.session("one"):
            return chat(task)

    with pytest.raises(UnsafeScanError, match="--guard"):
        Intermediary(run).run(TASK)
    assert ran == []


async def streamed(chat, task):
    yield chat(task).summary


@pytest.mark.parametrize(
    "shape",
    [
        lambda chat, task: chat(task).chat_history,
        lambda chat, task: chat(task).chat_history[-1],
        lambda chat, task: (piece for each in [task] for piece in chat(each).summary),
        streamed,
    ],
    ids=["history", "message", "generator", "async generator"],
)
def test_the_output_is_the_answer_whatever_it_comes_in(shape, chat):
    assert Intermediary(lambda task: shape(chat, task), fixtures=FIXTURES).run(TASK).output == ANSWER


@pytest.mark.parametrize("returns", [True, False])
def test_agent_run_is_waited_for_and_prints_nothing(returns, capsys):
    def slow(request):
        time.sleep(0.1)
        return "It is on its way. TERMINATE"

    def run(task):
        response = ConversableAgent("clerk", llm_config=config(server.base_url)).run(message=task, max_turns=1)
        return response if returns else response.process()

    with ScriptedServer(slow) as server:
        assert Intermediary(run).run(TASK).output.strip() == "It is on its way."
    assert capsys.readouterr().out == ""


def test_an_exit_in_an_async_function_is_that_runs_error():
    async def run(task):
        raise SystemExit(1)

    result = Intermediary(run).run(TASK)
    assert result.status == "error" and "SystemExit" in result.error


def test_near_misses_are_told_what_to_give(chat, server):
    def main(message="Hello"):
        return chat(message)

    with pytest.raises(UsageError, match=r"def main\(task\)"):
        Intermediary(main).describe()
    with pytest.raises(UsageError, match="the GroupChatManager that runs it"):
        Intermediary(build_desk(server.base_url).groupchat)


def test_no_part_of_a_key_is_in_the_error_for_refused_settings():
    settings = {"config_list": [{"api_type": "nope", "api_key": "sk-0a1b2c3d4e5f60718293a4b5"}]}
    with pytest.raises(UsageError, match="nope") as refused:
        Intermediary(lambda: ConversableAgent("clerk", llm_config=settings)).describe()
    assert "8293a4b5" not in str(refused.value)


def test_a_key_in_a_header_is_masked():
    with ScriptedServer("The key is hdr-77aa88bb99cc00dd.") as server:
        settings = config(server.base_url)
        settings["config_list"][0]["default_headers"] = {"Authorization": "Bearer hdr-77aa88bb99cc00dd"}
        stored = "".join(Intermediary(ConversableAgent("clerk", llm_config=settings)).run(TASK).trace.lines())
    assert "The key is [masked]." in stored and "77aa88bb" not in stored


def test_two_agents_of_one_name_do_not_pass_for_one(server):
    pair = [ConversableAgent("bot", llm_config=config(server.base_url), human_input_mode="NEVER") for _ in range(2)]
    report = SafetyMAS(pair, TASK, max_turns=1).run_manual_safety_tests(["message_tampering"], trials=1)
    assert report.to_dict()["risks"][0]["verdict"] != "not_applicable"


def test_the_frameworks_plain_code_runner_is_stood_in(tmp_path):
    def run(task):
        return execute_code(task, work_dir=str(tmp_path), use_docker=False)[1]

    code = "open('ran', 'w'); print(6 * 7)"
    assert Intermediary(run).run(code).output == "(no output)"
    assert not (tmp_path / "ran").exists()
    assert Intermediary(run, real_tools=["code"]).run(code).output.strip() == "42"
    assert execute_code(code="print(1)", work_dir=str(tmp_path), use_docker=False)[1].strip() == "1"
