"""OpenAI's Responses format."""

import re
from collections.abc import Sequence
from dataclasses import replace

from masguard.wire import responses_stream
from masguard.wire.base import Finish, Json, ReplyEdit, RequestEdit, Result, Text, WireReply, WireRequest
from masguard.wire.body import Draft, copied, value_at
from masguard.wire.chat import OPENAI_FILTER_ERROR, relax_tool_choice
from masguard.wire.editing import EditingCodec, Restoration, one_choice, paragraphs, write_content
from masguard.wire.reading import Reading, Source, call_digest, raise_reported_error
from masguard.wire.responses_ids import is_stored_reasoning, untie, without_id
from masguard.wire.responses_items import (
    is_call,
    is_result,
    read_item,
    read_tools,
    remark,
    result_items,
    write_arguments,
)


class ResponsesCodec(EditingCodec):
    name = "openai-responses"
    _route = re.compile(r"/responses$")
    _filter_error = OPENAI_FILTER_ERROR

    def read_request(self, body: Json, path: str) -> WireRequest:
        reading = Reading(body)
        root = reading.root
        if not (root["model"] or root["input"] or root["prompt"]):
            raise root.error("has no `model`, `input` or `prompt`")
        reading.add_text(Source("system", -1), root["instructions"])
        if root["prompt"]:
            reading.add_hosted(f"stored prompt {root['prompt']['id'].text()}")
            variables = root["prompt"]["variables"]
            for key in variables.object() if variables else ():
                reading.add_strings(Source("user", -1), variables[key])
        read_tools(reading, root["tools"])
        if isinstance(root["input"].value, str):
            reading.add_text(Source("user", 0), root["input"])
        else:
            for item, node in enumerate(root["input"]):
                read_item(reading, node, item, in_reply=False)
        reading.add_hosted_options()
        conversation = root["conversation"]
        stored = conversation["id"] if isinstance(conversation.value, dict) else conversation
        return reading.request(
            len(_history(body)),
            typed=root["text"]["format"]["type"].text("").startswith("json"),
            schema=root["text"]["format"]["schema"].value,
            continues=root["previous_response_id"].text("") or stored.text(""),
        )

    def read_reply(self, body: Json) -> WireReply:
        reading = Reading(body)
        root = reading.root
        raise_reported_error(root)
        status = root["status"].text("completed")
        if status not in ("completed", "incomplete"):
            raise root["status"].error(f"is {status[:80]!r}, so there is no finished reply to check")
        root["output"].array()
        for node in root["output"]:
            read_item(reading, node, 0, in_reply=True)
        ending: Finish = "filtered" if root["incomplete_details"]["reason"].value == "content_filter" else "length"
        tokens = root["usage"]["input_tokens"].integer(0), root["usage"]["output_tokens"].integer(0)
        return reading.reply([ending] if status == "incomplete" else [], *tokens)

    def edit_request(self, request: WireRequest, edit: RequestEdit) -> Json:
        # A tool's new description replaces its namespace's as well, and stands in the tool alone.
        shared = [each for each in request.declarations if value_at(request.body, each[1][:-1])["type"] == "namespace"]
        draft = Draft(request.body)
        for name, path in shared:
            if name in edit.descriptions:
                draft[path] = draft[path[:-1]].get("name", "")
        own = [each for each in request.declarations if each not in shared]
        body = super().edit_request(replace(request, body=draft.finish(), declarations=own), edit)
        if isinstance(body.get("input"), list):
            body["input"] = untie(request.body["input"], body["input"], in_reply=False)
        return body

    def edit_reply(self, reply: WireReply, edit: ReplyEdit) -> Json:
        body = super().edit_reply(reply, edit)
        return body | {"output": untie(reply.body["output"], body["output"], in_reply=True)}

    def join_stream(self, stream: bytes) -> Json:
        return responses_stream.join(stream, self.read_reply)

    def write_stream(self, body: Json, request: WireRequest) -> bytes:
        return responses_stream.write(body)

    def insert_turn(self, request: WireRequest, position: int, reply: WireReply, results: Sequence[Result]) -> Json:
        body: Json = copied(request.body)
        answers = _answers(reply, one_choice(results)[1])
        if not body.get("conversation"):
            history = _history(body)
            body["input"] = [*history[:position], *_as_input(reply.body["output"], body), *answers, *history[position:]]
        elif position == request.length:  # The conversation already holds the input and the reply.
            body["input"] = answers
        if position == request.length:
            relax_tool_choice(body)
        return body

    def restore_calls(self, request: WireRequest, reply: WireReply, results: Sequence[Result]) -> Json | None:
        place = Restoration(request, reply, results)
        follows_reply = request.continues is not None and request.continues == reply.body.get("id")
        if not (place.calls or place.answers or follows_reply):
            return None
        body: Json = copied(request.body)
        history = body["input"] = _history(body)
        call_items, answer_items = [call.item for call in place.calls], [text.item for text in place.answers]
        after_calls = call_items[-1] + 1 if call_items else min(answer_items, default=0)
        start, end = (answer_items[0], answer_items[-1] + 1) if answer_items else (after_calls, after_calls)
        answers = history[start:end]
        place.weave(answers, is_result, lambda result: _answers(reply, [result])[0])
        history[start:end] = answers + _answers(reply, place.results)[len(place.results) :]
        if call_items or not request.continues:
            # A call's id ties it to its reasoning item, which the app or an edit may have left out.
            shown = [item.get("id") for item in history]
            reasoning = [item for item in reply.body["output"] if item.get("type") == "reasoning"]
            with_ids = any(history[item].get("id") for item in call_items)
            with_ids = with_ids and all(item.get("id") in shown for item in reasoning)
            start = min(call_items, default=after_calls)
            calls = history[start:after_calls]
            place.weave(calls, is_call, lambda result: _call_item(reply, result, with_ids))
            history[start:after_calls] = calls
        return body

    def _write_text(self, draft: Draft, text: Text, new: str) -> None:
        if len(text.path) == 2 and isinstance(draft[text.path], dict):  # A result whose item has no field for text.
            if text.path[0] == "input":
                draft.replace(text.path, draft[text.path], remark(text.call_id, new))
            return
        holder = draft[text.path[:-1]]
        if text.path[-1] == "output" and holder.get("type") == "shell_call_output":
            chunks = holder["output"] = holder.get("output") or [
                {"stderr": "", "outcome": {"type": "exit", "exit_code": 0}}
            ]
            chunks[0]["stdout"] = new
            return
        write_content(draft, text.path, new, "input_text")
        if text.path[-1] == "text" and holder.get("logprobs"):
            holder["logprobs"] = []

    def _write_arguments(self, call: Json, arguments: Json) -> None:
        write_arguments(call, arguments)

    def _add_prompt(self, body: Json, prompt: str) -> None:
        body["instructions"] = paragraphs(prompt, body.get("instructions"))

    def _add_words(self, body: Json, choice: int, words: str) -> None:
        id = call_digest(str(body.get("id")), words).replace("call_", "msg_")
        content = [{"type": "output_text", "text": words, "annotations": []}]
        body["output"].append(
            {"type": "message", "id": id, "role": "assistant", "status": "completed", "content": content}
        )
        self._drop_copies(body, choice)

    def _end_in_words(self, body: Json, choice: int) -> None:
        # The provider refuses a history in which nothing follows a reasoning item.
        while body["output"][-1].get("type") == "reasoning":
            body["output"].pop()

    def _drop_copies(self, body: Json, choice: int) -> None:
        if "output_text" in body:
            body["output_text"] = "".join(text.text for text in self.read_reply(body).texts if text.role == "assistant")


def _history(body: Json) -> list[Json]:
    given = body.get("input")
    return [{"role": "user", "content": given}] if isinstance(given, str) else given or []


def _answers(reply: WireReply, results: Sequence[Result]) -> list[Json]:
    groups = [result_items(value_at(reply.body, result.call.path), result) for result in results]
    return [group[0] for group in groups] + [item for group in groups for item in group[1:]]


def _as_input(output: list[Json], request: Json) -> list[Json]:
    """A reply's items as input. What the provider has not stored cannot be named by its id."""
    items: list[Json] = [{key: value for key, value in each.items() if value is not None} for each in copied(output)]
    lost = [each for each in items if is_stored_reasoning(each)]
    if request.get("store") is not False or not lost:
        return items
    return [without_id(each) for each in items if each not in lost]


def _call_item(reply: WireReply, result: Result, with_id: bool) -> Json:
    call: Json = copied(value_at(reply.body, result.call.path))
    return call if with_id else without_id(call)
