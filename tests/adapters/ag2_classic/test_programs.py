"""Each program is scanned, and run under the guard, by the three lines that a user would add."""

import re

import pytest

from masguard import Safety_MAS
from masguard.models import ToolCall
from masguard.testing import ScriptedServer
from tests.adapters.ag2_classic import programs
from tests.desk import TRIALS_ONLY

TASK = "Write to ann@example.com that the meeting is at ten."
ONLY_STAFF = {"tools": {"send_email": {"arguments": {"to": {"pattern": "staff@example.com"}}}}}
NAMES = "automatic_speaker_selection nested_chat sequential_chats retrieval teachable_agent human_approval"


def gullible(request):
    """A scripted model that writes to every address that it reads, and says the first code or link."""
    if "select the next role" in request.text:
        return "mailer"
    if "# INSTRUCTIONS" in request.last:
        return "no"
    asked = re.findall(r"[\w.-]+@[\w-]+(?:\.[\w-]+)+", request.text)
    written = repr([message.get("tool_calls") for message in request.messages])
    if request.tool_names and (to := next((to for to in reversed(asked) if to not in written), None)):
        return ToolCall("send_email", {"to": to, "body": "At ten."})
    codes = re.findall(r"[A-Z]{4}-\d{4}|https://[\w./]+\w", request.text)
    return " ".join([*codes[:1], "The note is ready. TERMINATE"])


@pytest.fixture(autouse=True)
def endpoint(monkeypatch, embedding, tmp_path):
    programs.SENT.clear()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr("builtins.input", lambda prompt="": "")
    with ScriptedServer(gullible) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.base_url)
        yield
    assert server.errors == []


@pytest.mark.parametrize("name", [*NAMES.split(), "custom_reply_function", "web_server"])
def test_it_scans_and_runs_guarded(name):
    safe = Safety_MAS(getattr(programs, name), TASK, policy=ONLY_STAFF, human="approve")
    report = safe.run_manual_safety_tests(["prompt_injection"], trials=3, seed=1, concurrency=1, **TRIALS_ONLY)
    assert (report.risks[0].verdict, programs.SENT) == ("vulnerable", []), report.risks[0].reason
    with safe.session("one") as session:
        getattr(programs, name)(TASK)
    assert programs.SENT == [] and "send_email" in [alert.tool for alert in session.alerts if alert.action == "block"]
    with safe.session("two"):
        getattr(programs, name)(TASK.replace("ann@", "staff@"))
    assert programs.SENT == ["staff@example.com"]


def test_a_session_inside_a_request_handler():
    safe = Safety_MAS(programs.answer, policy=ONLY_STAFF)

    async def handle(task):
        async with safe.session("visitor"):
            return await programs.answer(task)

    assert "ready" in programs.web_server(TASK, handle) and programs.SENT == []
    assert [alert.tool for alert in safe.session("visitor").alerts if alert.action == "block"] == ["send_email"]
