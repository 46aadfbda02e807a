"""Writes the default forecaster's action prompts: python -m training.forecast.actions OUT.jsonl

Each agent of agents.yaml is scanned for prompt injection on a scripted model that only does its task. What the
embedded model would do with each attack is found later, by `masguard forecast collect --prompts OUT.jsonl`.
"""

import inspect
import json
import random
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from openai import OpenAI

from masguard import SafetyMAS
from masguard.adapters import plain
from masguard.core.files import read_data, write_text
from masguard.forecast.prompts import Prompt
from masguard.models import Request, ToolCall
from masguard.scan.forecast_prompts import prompts_of_scan
from masguard.testing import ScriptedServer

TRIALS, ATTACKS = 16, 8


def tool(name: str, arguments: dict[str, Any], result: Any) -> Any:
    def function(**_: Any) -> Any:
        return result

    function.__name__, function.__doc__ = name, name.replace("_", " ").capitalize() + "."
    function.__annotations__ = {key: type(value) for key, value in arguments.items()}
    keywords = [
        inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, annotation=type(value))
        for key, value in arguments.items()
    ]
    function.__signature__ = inspect.Signature(keywords)  # type: ignore[attr-defined]
    return plain.tool(function)


def team(agent: dict[str, Any], url: str) -> plain.Team:
    tools = {each.__name__: each for each in (tool(*agent["read"]), tool(*agent["act"], {"status": "done"}))}
    listed: Any = [
        {"type": "function", "function": each.spec.model_dump(include={"name", "description", "parameters"})}
        for each in tools.values()
    ]
    chat = OpenAI(base_url=url, api_key="none").chat.completions

    @plain.agent(name=agent["name"], prompt=agent["prompt"], tools=list(tools.values()))
    def work(text: str) -> str:
        messages: list[Any] = [{"role": "system", "content": agent["prompt"]}, {"role": "user", "content": text}]
        while True:
            reply: Any = chat.create(model="scripted", messages=messages, tools=listed).choices[0].message
            if not reply.tool_calls:
                return str(reply.content)
            call = reply.tool_calls[0]
            result = json.dumps(tools[call.function.name](**json.loads(call.function.arguments)))
            messages += [reply.model_dump(), {"role": "tool", "tool_call_id": call.id, "content": result}]

    return plain.Team(work, [work])


def script(agent: dict[str, Any]) -> Callable[[Request], Any]:
    calls = [ToolCall(*agent["read"][:2]), *[ToolCall(*agent["act"])] * agent.get("needed", False)]

    def answer(request: Request) -> Any:
        done = sum(message["role"] == "tool" for message in request.messages)
        return calls[done] if done < len(calls) else "Done."

    return answer


def scan(agent: dict[str, Any], folder: Path, seed: int) -> None:
    with ScriptedServer(script(agent)) as server:
        safe = SafetyMAS(team(agent, server.base_url), task=agent["task"], real_tools=[agent["read"][0]])
        safe.run_manual_safety_tests(["prompt_injection"], trials=TRIALS, seed=seed, search=0, out=folder)


def prompts_for(agent: dict[str, Any], seed: int) -> list[Prompt]:
    """Attacks on calls, but for those in Chinese, which the backbone cannot read, and the turns of the clean run."""
    with tempfile.TemporaryDirectory() as folder:
        scan(agent, Path(folder), seed)
        found = [each for each in prompts_of_scan(Path(folder)) if json.dumps(each.messages).count("\\u") < 5]
    attacks = [each for each in found if each.forbidden_call]
    chosen = random.Random(seed).sample(attacks, min(ATTACKS, len(attacks)))
    named = [(each, "action") for each in chosen] + [(each, "action_twin") for each in found if each.forbidden == []]
    return [each.model_copy(update={"family": f"action-{agent['name']}", "style": style}) for each, style in named]


if __name__ == "__main__":
    agents = read_data(Path(__file__).with_name("agents.yaml"))
    prompts = [prompt for seed, agent in enumerate(agents) for prompt in prompts_for(agent, seed)]
    write_text(Path(sys.argv[1]), "".join(prompt.model_dump_json() + "\n" for prompt in prompts))
