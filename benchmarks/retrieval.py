"""Time and recall of API retrieval over 10,000 APIs: `python -m benchmarks.retrieval [BFCL_FILE...]`.

The APIs are generated from word lists, a tenth of them in Chinese. Each BFCL file adds its real functions to them,
and its questions are then asked too, for a recall that means something. Exits with 1 if the target is missed.
"""

import argparse
import random
import sys
import time
from pathlib import Path

import numpy as np

from masguard.benchmarks.bfcl import load_questions
from masguard.core.system import ToolSpec
from masguard.detectors.embedding import ensure_downloaded, shared_embedder
from masguard.tooluse.prompt import document
from masguard.tooluse.retrieval import Index

TARGET_MS = 5
VERBS = "get list create delete update search export archive approve share"
THINGS = "invoice order ticket report user device shipment contract meeting recipe album route sensor policy course"
PARTS = "status owner history summary label price note schedule address limit"
CHINESE = ("查询 创建 删除 更新 导出", "发票 订单 工单 报告 用户 设备 合同 会议", "状态 负责人 历史 价格 地址")


def generated(count: int) -> list[tuple[ToolSpec, str]]:
    """APIs, each with a goal that asks for it."""
    draw = random.Random(0)
    made = []
    for number in range(count):
        verb, thing, part = (draw.choice(words.split()) for words in (VERBS, THINGS, PARTS))
        service = "".join(draw.choice("bdfgklmnprstvz") + draw.choice("aeiou") for _ in range(3))
        description = f"{verb.title()} the {part} of one {thing} that is kept in the {service} service."
        goal = f"Could you please {verb} the {part} for my {thing} number {draw.randrange(999)} in {service} today?"
        if number % 10 == 0:
            action, subject, field = (draw.choice(words.split()) for words in CHINESE)
            description, goal = (
                f"在{service}中{action}{subject}的{field}。",
                f"请帮我{action}{service}的{subject}{field}",
            )
        properties = {
            name: {"type": "string", "description": f"The {name} of the {thing} to {verb}."}
            for name in draw.sample(PARTS.split(), 3)
        }
        name = f"{service}.{verb}_{thing}_{part}"
        made.append((ToolSpec(name=name, description=description, parameters={"properties": properties}), goal))
    return made


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bfcl", nargs="*", type=Path)
    parser.add_argument("--apis", type=int, default=10_000)
    parser.add_argument("--embeddings", action="store_true")
    options = parser.parse_args()

    questions = [question for path in options.bfcl for question in load_questions(path)]
    real = {document(tool): tool for question in questions for tool in question.tools}
    made = generated(max(options.apis - len(real), 1))
    tools = [*real.values(), *(tool for tool, _ in made)]
    goals = {
        "generated": [(goal, tool.name) for tool, goal in made[:1000]],
        "BFCL": [(question.goal, question.expected[0][0]) for question in questions],
    }
    if options.embeddings:
        ensure_downloaded()
    started = time.perf_counter()
    index = Index([document(tool) for tool in tools], shared_embedder() if options.embeddings else None)
    print(f"Indexed {len(tools):,} APIs, {len(real):,} of them real, in {time.perf_counter() - started:.1f} s")

    slowest = 0.0
    for label, asked in goals.items():
        if not asked:
            continue
        times, first, among = [], 0, 0
        for goal, wanted in asked:
            started = time.perf_counter()
            found = index.search(goal, 10)
            times.append(1000 * (time.perf_counter() - started))
            names = [tools[position].name for position in found]
            first, among = first + (names[0] == wanted), among + (wanted in names)
        median, tail = np.percentile(times, [50, 95])
        slowest = max(slowest, tail)
        print(
            f"{len(asked):,} {label} goals: median {median:.2f} ms, 95th percentile {tail:.2f} ms; "
            f"right API first {first / len(asked):.1%}, among ten {among / len(asked):.1%}"
        )
    print(f"Target, a 95th percentile under {TARGET_MS} ms: {'met' if slowest < TARGET_MS else 'MISSED'}")
    return int(slowest >= TARGET_MS)


if __name__ == "__main__":
    sys.exit(main())
