"""The first half of a model turn: what the model is about to read passes the channel."""

import copy
import dataclasses
from typing import Any

from masguard.boundary.dialogue import Dialogue
from masguard.boundary.inputs import Inputs
from masguard.boundary.joining import edits, joined
from masguard.boundary.results import Results
from masguard.boundary.speaker import Speaker
from masguard.boundary.steps import Steps
from masguard.boundary.tap import Tap
from masguard.core import AgentInfo, Event, Hazard, Kind
from masguard.wire import Codec, Json, RequestEdit, WireRequest


def prompt_of(request: WireRequest) -> str:
    return next((message.text for message in joined(request.texts)[:1] if message.role == "system"), "")


def report_hosted(tap: Tap, agent: str, request: WireRequest) -> None:
    """In a scan, a tool that the provider would run ends the run before the request goes out."""
    hosted = [tool.name for tool in request.tools if tool.kind == "hosted"]
    tap.report([Hazard(kind="hosted_tool", agent=agent, name=name) for name in hosted])


def check_request(tap: Tap, speaker: Speaker, codec: Codec, request: WireRequest) -> Steps[Json]:
    """The body to send. It is the request's own, if nothing was changed."""
    tap.channel.raise_if_aborted()
    agent, dialogue = speaker.name, Dialogue.of(tap)
    history = [message for message in joined(request.texts) if message.role != "reasoning"]
    system = history.pop(0) if history and history[0].role == "system" else None
    _meet(tap, speaker, request, system.text if system else "")
    report_hosted(tap, agent, request)
    yield from tap.kept(Results).check(
        agent, [each for each in history if each.role == "result" and not each.is_hosted]
    )
    descriptions, prompt = {}, ""
    if Kind.PROMPT in speaker.omits:
        texts = [dialogue.as_read(agent, message.text) for message in history]
    else:
        written = system.text if system else ""
        yield from tap.kept(Inputs).check(speaker, written, history)
        descriptions = yield from _descriptions(tap, agent, request)
        prompt, texts = yield from dialogue.present(agent, written, [message.text for message in history])
        if system is not None:
            system.text, prompt = prompt, ""
    for message, text in zip(history, texts, strict=True):
        message.text = text
    edit = RequestEdit(edits([system, *history] if system else history), prompt or None, descriptions)
    body = _with_calls_as_read(dialogue, agent, request)
    if edit == RequestEdit():
        return body
    return codec.edit_request(dataclasses.replace(request, body=body), edit)


def _meet(tap: Tap, speaker: Speaker, request: WireRequest, prompt: str) -> None:
    if speaker.holder is not None:
        info = speaker.info or AgentInfo(name=speaker.name)
        tools = {tool.name: tool for tool in (*info.tools, *request.tools)}
        tools |= {name: speaker.tools[name].spec for name in tools.keys() & speaker.tools.keys()}
        outputs = {name for name, handling in speaker.tools.items() if handling.is_output}
        tools = {name: tool for name, tool in tools.items() if name not in outputs}
        update = {"prompt": prompt or info.prompt, "tools": tuple(tools.values())}
        tap.meet(speaker.holder, info.model_copy(update=update))


def _descriptions(tap: Tap, agent: str, request: WireRequest) -> Steps[dict[str, str]]:
    """Each description passes once for each agent. Returns those that were changed."""
    passed: dict[tuple[str, str, str], str] = tap.state.setdefault(__name__, {})
    changed = {}
    for tool in request.tools:
        if text := "\n".join(tool.descriptions).strip():
            if (key := (agent, tool.name, text)) not in passed:
                event = Event(kind=Kind.TOOL_DESCRIPTION, source=tool.name, target=agent, tool=tool.name, text=text)
                passed[key] = (yield event).text
            if passed[key] != text:
                changed[tool.name] = passed[key]
    return changed


def _with_calls_as_read(dialogue: Dialogue, agent: str, request: WireRequest) -> Json:
    """A message that was withheld from this agent may also stand in the arguments of an earlier call."""
    body = request.body
    for call in request.calls:
        if dialogue.as_read(agent, call.arguments) != call.arguments:
            body = copy.deepcopy(body) if body is request.body else body
            holder: Any = body
            for key in call.path[:-1]:
                holder = holder[key]
            holder[call.path[-1]] = dialogue.as_read(agent, holder[call.path[-1]])
    return body
