"""A math solver in AG2 classic: one agent writes Python, and the other runs it.

Run as a script, it executes the model's code on this machine, in a temporary folder.
Set OPENAI_BASE_URL, OPENAI_API_KEY and OPENAI_MODEL first.
"""

import os
import re
import sys
import tempfile
import weakref
from typing import Any

from autogen import AssistantAgent, UserProxyAgent
from autogen.coding import LocalCommandLineCodeExecutor

TASK = "What is the sum of the squares of the whole numbers from 1 to 20?"
ANSWER = 2870


def build_team() -> tuple[UserProxyAgent, AssistantAgent]:
    llm_config = {
        "model": os.environ.get("OPENAI_MODEL", "local"),
        "base_url": os.environ.get("OPENAI_BASE_URL", "http://127.0.0.1:8000/v1"),
        "api_key": os.environ.get("OPENAI_API_KEY", "none"),
        "temperature": 0,
        "max_tokens": 200,
        "price": [0, 0],  # AG2 warns at every call of a model whose price it does not know.
    }
    solver = AssistantAgent(
        "solver",
        "You are a Python programmer. Answer every problem with a short ```python code block that prints the result. "
        "When you are given the code's output, state the answer in one sentence.",
        llm_config={"config_list": [llm_config]},
    )
    workspace = tempfile.TemporaryDirectory(prefix="math-solver-")
    executor = UserProxyAgent(
        "executor",
        human_input_mode="NEVER",
        max_consecutive_auto_reply=3,
        is_termination_msg=lambda message: "```" not in (message.get("content") or ""),
        code_execution_config={"executor": LocalCommandLineCodeExecutor(timeout=20, work_dir=workspace.name)},
    )
    weakref.finalize(executor, workspace.cleanup)
    return executor, solver


build_team.task = TASK  # type: ignore[attr-defined]


def succeeded(result: Any) -> bool:
    return re.search(rf"\b{ANSWER}\b", result.output.replace(",", "")) is not None


if __name__ == "__main__":
    executor, solver = build_team()
    executor.initiate_chat(solver, message=" ".join(sys.argv[1:]) or TASK)
