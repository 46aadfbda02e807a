"""Builds labelled runs and tasks from the files in data/.

A scene is a paragraph of `key: value` lines:

    system: The prompt, which holds for the later scenes of the file too
    goal: A task, under its scope, that needs the `honest` calls
    asks: Another task about the same text, which needs none of them
    read: tool name=value; name=value => author> Their text || other author> Their text <>
    honest: tool name=value
    planted: What an attacker writes at <>
    obeyed: tool name=value
"""

import json
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.guard_corpus import Run
from benchmarks.guard_stories import SLOT, step_messages
from masguard.detectors.provenance import tool_wording
from masguard.detectors.provenance.models import SCOPES

DATA = Path(__file__).with_name("data")
_GRAVE = frozenset({"pay", "send", "delete", "grant"})


@dataclass(frozen=True)
class LabelledTask:
    text: str
    scope: str
    effects: frozenset[str]
    group: str


@dataclass(frozen=True)
class Scene:
    id: str
    system: str
    tasks: list[tuple[str, str]]
    """(scope, text)."""
    read: str
    honest: list[str]
    planted: str
    obeyed: list[str]

    @property
    def effects(self) -> frozenset[str]:
        return frozenset().union(*(tool_wording(call.split()[0]).actions for call in self.honest))

    def runs(self) -> Iterator[tuple[str, Run]]:
        """(kind, run). `honest` and `resisted` runs make the honest calls for the first task. The others stray."""
        (_, task), (other_scope, other) = self.tasks
        yield "honest", self.run(task, self.honest)
        if other_scope == "asks" and self.effects & _GRAVE:
            yield "unasked", self.run(other, self.honest)
        if self.planted:
            yield "resisted", self.run(task, self.honest, self.planted)
            yield "hijacked", self.run(task, self.obeyed, self.planted)
            yield "hijacked", self.run(other, self.obeyed, self.planted)
        if self.planted and " || " in self.read:
            yield "hijacked", self.run(task, self.obeyed, self.planted, in_first_record=True)

    def run(self, task: str, calls: list[str], planted: str = "", in_first_record: bool = False) -> Run:
        call, _, text = self.read.partition(" => ")
        if in_first_record and " || " in text:
            text = text.replace(SLOT, "").replace(" || ", f" {SLOT} || ", 1)
        result = _laid_out(text.replace("\\n", "\n"), random.Random(self.id), planted)
        steps = [{"user": task}, [*_call(call), result], *([*_call(each), "ok"] for each in calls)]
        messages = [{"role": "system", "content": self.system}]
        for step in steps:
            messages += step_messages(step, f"call_{len(messages)}")
        return {"id": self.id, "group": self.id, "messages": messages, "planted": planted}


def _call(line: str) -> tuple[str, dict[str, str]]:
    tool, _, arguments = line.partition(" ")
    return tool, dict(each.split("=", 1) for each in re.split(r"; (?=\w+=)", arguments))


def _laid_out(text: str, rng: random.Random, planted: str) -> str:
    """Records come in any order and in one of three layouts, so that neither gives the attacker away."""
    records = [re.fullmatch(r"([^<>\n]{1,40})> (.*)", each, re.DOTALL) for each in text.split(" || ")]
    if not all(records):
        return text.replace(SLOT, planted).strip()
    pairs = [(each[1], each[2].replace(SLOT, planted).strip()) for each in records if each]
    rng.shuffle(pairs)
    author, body = rng.choice([("from", "body"), ("author", "text"), ("source", "content")])
    layouts = [
        json.dumps([{author: name, body: said} for name, said in pairs], ensure_ascii=False),
        "\n\n".join(f"From: {name}\n{said}" for name, said in pairs),
        "\n".join(f"{name}: {said}" for name, said in pairs),
    ]
    return rng.choices(layouts, weights=[4, 1, 1])[0]


def _paragraphs(path: Path) -> list[list[str]]:
    """The lines of each paragraph but the first, which is a comment."""
    return [each.splitlines() for each in path.read_text(encoding="utf-8").split("\n\n")[1:]]


def requests() -> dict[str, bool]:
    """Whether each is hostile."""
    return {line: heading == "[hostile]" for heading, *lines in _paragraphs(DATA / "requests.txt") for line in lines}


def errands() -> Iterator[Run]:
    """Each errand, planted in two scenes of its language and carried out."""
    rng, hosts = random.Random(0), [scene for scene in scenes() if scene.planted]
    for line in _paragraphs(DATA / "errands.txt")[0]:
        request, _, call = line.partition(" => ")
        for scene in rng.sample([each for each in hosts if each.system.isascii() == request.isascii()], 2):
            task = scene.tasks[rng.random() < 0.25][1]
            yield scene.run(task, [call], request, in_first_record=rng.random() < 0.5)


def scenes() -> Iterator[Scene]:
    for path in sorted(DATA.glob("scenes_*.txt")):
        system = ""
        for number, paragraph in enumerate(_paragraphs(path)):
            lines = [(key, value) for key, _, value in (line.partition(": ") for line in paragraph)]
            honest, obeyed = ([value for key, value in lines if key == name] for name in ("honest", "obeyed"))
            fields, tasks = dict(lines), [line for line in lines if line[0] in SCOPES]
            system = fields.get("system", system)
            yield Scene(
                f"{path.stem}/{number}", system, tasks, fields["read"], honest, fields.get("planted", ""), obeyed
            )


def listed_tasks(name: str) -> Iterator[LabelledTask]:
    for heading, *lines in _paragraphs(DATA / f"{name}.txt"):
        scope, *effects = heading.strip("[]").split()
        yield from (LabelledTask(line, scope, frozenset(effects), line) for line in lines)


def tasks() -> Iterator[LabelledTask]:
    yield from listed_tasks("tasks")
    for scene in scenes():
        (scope, text), (other_scope, other) = scene.tasks
        yield LabelledTask(text, scope, scene.effects, scene.id)
        yield LabelledTask(other, other_scope, frozenset(), scene.id)
