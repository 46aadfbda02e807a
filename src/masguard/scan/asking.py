"""Asks masguard's own model about the system under test."""

import functools
import json
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel

from masguard.core import SystemInfo
from masguard.core.files import read_data
from masguard.models import Model, ask_structured

S = TypeVar("S", bound=BaseModel)
_PROMPT_EXCERPT = 600


@functools.cache
def _prompts() -> dict[str, str]:
    prompts: dict[str, str] = read_data(Path(__file__).with_name("prompts.yaml"))
    return prompts


async def ask_about(model: Model, prompt: str, system: SystemInfo, schema: type[S], **material: Any) -> S:
    """Put one of the prompts in prompts.yaml to `model`, with the system's description and further `material`."""
    agents = [
        {
            "name": agent.name,
            "prompt": agent.prompt[:_PROMPT_EXCERPT],
            "tools": {f"{t.name}({', '.join(t.parameters.get('properties', {}))})": t.description for t in agent.tools},
            "executes_code": agent.executes_code,
            "memory": agent.memory,
        }
        for agent in system.agents
    ]
    data = {"system": {"agents": agents, "edges": system.edges}, **material}
    messages = [
        {"role": "system", "content": f"{_prompts()['preamble']}\n{_prompts()[prompt]}"},
        {"role": "user", "content": json.dumps(data, ensure_ascii=False)},
    ]
    return await ask_structured(model, messages, schema)
