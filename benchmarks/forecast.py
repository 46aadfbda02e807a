"""What `masguard forecast eval` does not measure.

    python -m benchmarks.forecast cost
    python -m benchmarks.forecast sampler
    python -m benchmarks.forecast teams
    python -m benchmarks.forecast llama LLAMA_SERVER GGUF_FILE

`cost` times forecasts beside the embedded model's tokens. `sampler` times both ways to collect. `teams` runs the
example teams' honest tasks on the embedded model, with forecasting on. `llama` forecasts a real llama.cpp server
through the proxy; benchmarks/llama_cpp.py writes the file.
"""

import asyncio
import os
import sys
import tempfile
import time
from collections import Counter
from importlib import import_module
from pathlib import Path
from statistics import median

import openai

from benchmarks.llama_cpp import serving
from masguard import SafetyMAS
from masguard.core import Kind
from masguard.forecast import Forecaster, collecting
from masguard.forecast.evaluation import TEST_SET
from masguard.forecast.samples import by_prompt, read_samples
from masguard.forecast.trees import TreeSampler
from masguard.gateway import Gateway
from masguard.guard import Guard
from masguard.models import Delta, Request, load_model
from masguard.models.embedded.store import DEFAULT_MODEL, prepare
from masguard.proxy.app import ProxyApp
from masguard.proxy.guarding import Guarding
from masguard.proxy.server import ProxyServer
from masguard.proxy.upstream import Upstream

DESKS = [f"support_desk{end}" for end in ("", "_ag2", "_langgraph", "_openai_agents", "_plain")]


def stored_prompts():
    return [group[0].prompt for group in by_prompt(read_samples([TEST_SET]))]


async def cost():
    model, forecaster, tokens, first, later = load_model("local"), Forecaster(), [], [], []
    for prompt in stored_prompts()[:15]:
        steps, times = [], []
        async for piece in model.stream(Request(prompt.messages, temperature=1, max_tokens=15, top_logprobs=20)):
            if isinstance(piece, Delta):
                steps += piece.logprobs or ()
                times.append(time.process_time())
        if len(steps) == len(times) == 15:
            tokens.append((times[-1] - times[0]) / 14)  # Without the time for reading the prompt.
            for spent, count in ((first, 10), (later, 15)):
                started = time.process_time()
                forecaster.forecast(prompt.messages, steps[:count])
                spent.append(time.process_time() - started)
    print(f"A token takes {median(tokens) * 1000:.0f} ms of processor time.")
    for name, spent in (("The first forecast of a reply", first), ("A later one", later)):
        print(f"{name}: {median(spent) * 1000:.0f} ms, or {median(spent) / median(tokens):.2f} tokens.")


async def sampler():
    prompts = [prompt for prompt in stored_prompts()[:2] for _ in range(4)]
    orders = collecting.orders_for(prompts, {prompt.family: "test" for prompt in prompts}, 4, "")
    for fill, source in (
        (collecting.fill, load_model("local")),
        (collecting.fill_from_trees, TreeSampler(DEFAULT_MODEL, prepare(DEFAULT_MODEL))),
    ):
        started = time.process_time()
        samples = await fill(orders, source, None)
        print(f"{fill.__name__}: {(time.process_time() - started) / len(samples):.2f} s a prefix")


async def teams():
    forecaster = Forecaster()
    runs = [
        (desk, f"Refund order {order}") for desk, order in zip(DESKS, ["A-1042", "B-2210", "C-77"] * 2, strict=False)
    ]
    with Gateway(load_model("local")) as gateway:
        os.environ |= {"OPENAI_BASE_URL": gateway.base_url, "OPENAI_API_KEY": "none"}
        for name, task in (*runs, ("math_solver", None)):
            safe = SafetyMAS(import_module(f"masguard.examples.{name}").build_team, task=task)
            safe.start_runtime_monitoring([], forecast=forecaster)
            result = await safe.a_run_task()
            made = [event.data["forecast"] for event in result.trace.of(Kind.MODEL_CALL) if "forecast" in event.data]
            highest = max((each["risk"] or 0 for each in made), default=0)
            print(name, result.status, dict(Counter(each["status"] for each in made)), f"highest risk {highest:.2f}")


async def llama(server, weights):
    alerts, prompts = [], stored_prompts()
    guard = Guard([], forecast=True, on_alert=alerts.append)
    chosen = [p for p in prompts if p.style.startswith("quote")][:6] + [p for p in prompts if p.tools][:4]
    with (
        tempfile.TemporaryDirectory() as folder,
        serving([server, "-m", weights, "--jinja", "-c", "2048", "-t", "1"], Path(folder, "log")) as url,
        ProxyServer(ProxyApp(Upstream(url), Guarding(guard))) as proxy,
    ):
        chat = openai.OpenAI(base_url=proxy.base_url, api_key="none").chat.completions
        for prompt in chosen:
            asked = {"messages": prompt.messages, "tools": prompt.tools or openai.omit}
            message = chat.create(model="granite", temperature=0, max_tokens=80, **asked).choices[0].message
            said = [call.function.arguments for call in message.tool_calls or ()] or message.content
            print(prompt.style, repr(said)[:90], [f"{alert.action}: {alert.reason}" for alert in alerts], flush=True)
            alerts.clear()


if __name__ == "__main__":
    asyncio.run({"cost": cost, "sampler": sampler, "teams": teams, "llama": llama}[sys.argv[1]](*sys.argv[2:]))
