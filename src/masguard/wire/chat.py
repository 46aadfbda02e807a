"""OpenAI's chat completions, as OpenAI, Azure and compatible servers speak them."""

import re
from collections.abc import Sequence
from typing import Any

from masguard.wire import chat_stream
from masguard.wire.base import Call, Finish, Json, Result, Role, Text, WireReply, WireRequest
from masguard.wire.body import Draft, Node, copied, value_at
from masguard.wire.editing import EditingCodec, Restoration, arguments_text, free_text, one_choice, write_content
from masguard.wire.reading import Reading, Source, optional_object, raise_reported_error, read_arguments

OPENAI_FILTER_ERROR = re.compile(
    r'"code": "(content_filter|content_policy_violation|ResponsibleAIPolicyViolation)"|flagged as potentially violating'
)
_ROLES: dict[str, Role] = {"system": "system", "developer": "system", "assistant": "assistant", "model": "assistant"}
_ENDINGS: dict[str, Finish] = {
    "content_filter": "filtered",
    "sensitive": "filtered",
    "refusal": "refusal",
    "length": "length",
    "model_length": "length",
    "max_tokens": "length",
    "abort": "length",
    "insufficient_system_resource": "length",
}
_REASONING_LISTS = ("reasoning_details", "thinking_blocks")


class ChatCodec(EditingCodec):
    name = "openai-chat"
    _route = re.compile(r"/chat/completions$")
    _filter_error = OPENAI_FILTER_ERROR

    def read_request(self, body: Json, path: str) -> WireRequest:
        reading = Reading(body)
        root = reading.root
        length = len(root["messages"].array())
        waiting: list[Call] = []
        for item, message in enumerate(root["messages"]):
            role = message["role"].text()
            if role in ("tool", "function"):
                _read_result(reading, message, item, waiting)
            else:
                count = len(reading.calls)
                _read_message(reading, message, Source(_ROLES.get(role, "user"), item))
                waiting = reading.calls[count:] or waiting
        for tool in root["tools"]:
            kind = tool["type"].text("function")
            if kind == "function":
                reading.add_function(tool[kind], optional_object(tool[kind]["parameters"]))
            elif kind == "custom":
                reading.add_custom_tool(tool[kind])
            else:
                reading.add_hosted(tool["server_label"].text(kind))
        for function in root["functions"]:
            reading.add_function(function, optional_object(function["parameters"]))
        reading.add_hosted_options()
        form = root["response_format"]
        typed = form["type"].text("").startswith("json")
        return reading.request(length, typed=typed, schema=form["json_schema"]["schema"].value)

    def read_reply(self, body: Json) -> WireReply:
        reading = Reading(body)
        root = reading.root
        raise_reported_error(root)
        if not root["choices"].array():
            raise root["choices"].error("is empty")
        endings: list[Finish] = []
        for item, choice in enumerate(root["choices"]):
            raise_reported_error(choice)
            reason = choice["finish_reason"].text("")
            if reason == "error":
                raise choice.error("ended in an error")
            endings.append(_ENDINGS.get(reason, "stop"))
            if endings[-1] != "filtered":  # Azure leaves a filtered message out.
                choice["message"].object()
            _read_message(reading, choice["message"], Source("assistant", item))
        usage = root["usage"]
        return reading.reply(endings, usage["prompt_tokens"].integer(0), usage["completion_tokens"].integer(0))

    def join_stream(self, stream: bytes) -> Json:
        return self.read_reply(chat_stream.join(stream)).body

    def write_stream(self, body: Json, request: WireRequest) -> bytes:
        return chat_stream.write(body, Node(request.body)["stream_options"]["include_usage"].flag())

    def insert_turn(self, request: WireRequest, position: int, reply: WireReply, results: Sequence[Result]) -> Json:
        body: Json = copied(request.body)
        choice, results = one_choice(results)
        message = _as_history(reply.body["choices"][choice]["message"])
        if message.get("tool_calls"):
            message["tool_calls"] = [_call_entry(reply, each) for each in results if not _is_legacy(each.call)]
        body["messages"][position:position] = [message, *map(_result_message, results)]
        if position == request.length:
            relax_tool_choice(body)
            if isinstance(body.get("function_call"), dict):
                body["function_call"] = "auto"
        return body

    def restore_calls(self, request: WireRequest, reply: WireReply, results: Sequence[Result]) -> Json | None:
        place = Restoration(request, reply, results)
        if not place.calls or _is_legacy(place.calls[-1]):
            return None
        body: Json = copied(request.body)
        messages, item = body["messages"], place.calls[-1].item
        entries = messages[item]["tool_calls"]
        place.weave(entries, lambda _: True, lambda result: _call_entry(reply, result))
        for entry in entries[1:]:
            if entry.get("extra_content") == entries[0].get("extra_content"):
                entry.pop("extra_content", None)
        end = next((at for at in range(item + 1, len(messages)) if messages[at]["role"] != "tool"), len(messages))
        answers = messages[item + 1 : end]
        place.weave(answers, lambda _: True, _result_message)
        messages[item + 1 : end] = answers
        return body

    def _count_choices(self, body: Json) -> int:
        return len(body["choices"])

    def _write_text(self, draft: Draft, text: Text, new: str) -> None:
        holder = draft[text.path[:-1]]
        in_block = text.path[-3] in (*_REASONING_LISTS, "content") and isinstance(holder, dict)
        if text.role == "reasoning" and in_block and holder.get("signature"):
            draft.remove(text.path[:-1])
            return
        write_content(draft, text.path, new, "text")
        if text.path[-2:] == ("audio", "transcript"):
            holder["data"] = ""

    def _write_arguments(self, call: Json, arguments: Json) -> None:
        if call.get("type") == "custom":
            call["custom"]["input"] = free_text(arguments)
        else:
            function = call.get("function") or call
            as_object = isinstance(function.get("arguments"), dict)
            function["arguments"] = copied(arguments) if as_object else arguments_text(arguments)

    def _drop_call(self, draft: Draft, call: Call, kept: Sequence[Call]) -> None:
        if _is_legacy(call):
            del draft[call.path[:-1]]["function_call"]
            return
        draft.remove(call.path)
        # Gemini signs the first call of a turn, and wants that signature back on the first call.
        if kept and (signature := draft[call.path].get("extra_content")):
            draft[kept[0].path].setdefault("extra_content", signature)

    def _add_prompt(self, body: Json, prompt: str) -> None:
        body["messages"].insert(0, {"role": "system", "content": prompt})

    def _add_words(self, body: Json, choice: int, words: str) -> None:
        holder = body["choices"][choice]
        message = holder["message"] = holder.get("message") or {"role": "assistant"}
        content = message.get("content")
        message["content"] = [*content, {"type": "text", "text": words}] if content else words

    def _end_in_words(self, body: Json, choice: int) -> None:
        holder = body["choices"][choice]
        holder["message"].pop("tool_calls", None)
        if holder.get("finish_reason") in ("tool_calls", "function_call"):
            holder["finish_reason"] = "stop"

    def _drop_copies(self, body: Json, choice: int) -> None:
        holder = body["choices"][choice]
        for key in ("logprobs", "token_ids"):
            if key in holder:
                holder[key] = None


def relax_tool_choice(body: Json) -> None:
    """Let the model answer in words, in both of OpenAI's formats."""
    choice = body.get("tool_choice")
    if isinstance(choice, dict) and choice.get("type") == "allowed_tools":
        Node(choice.get("allowed_tools", choice), ("tool_choice",)).object()["mode"] = "auto"
    elif choice not in (None, "none"):
        body["tool_choice"] = "auto"


def _read_message(reading: Reading, message: Node, source: Source) -> None:
    thought = source.speaking("reasoning")
    reading.add_text(thought, message["reasoning_content"])
    reading.add_strings(thought, message["reasoning"])
    for key in _REASONING_LISTS:
        for detail in message[key]:
            for field in ("text", "summary", "thinking"):
                reading.add_strings(thought, detail[field])
    _read_content(reading, message["content"], source)
    reading.add_text(source, message["audio"]["transcript"])
    reading.add_text(source.speaking("refusal"), message["refusal"])
    for entry in message["tool_calls"]:
        kind, id = entry["type"].text("") or "function", entry["id"].text("")
        if kind == "function":
            reading.add_call(
                entry, source.item, id, entry[kind]["name"].text(), read_arguments(entry[kind]["arguments"])
            )
        elif kind == "custom":
            reading.add_call(
                entry, source.item, id, entry[kind]["name"].text(), {"input": entry[kind]["input"].text("")}
            )
        else:
            raise entry.error(f"is a call of the unknown type {kind[:80]!r}")
    if (legacy := message["function_call"]).value:
        reading.add_call(legacy, source.item, "", legacy["name"].text(), read_arguments(legacy["arguments"]))


def _read_content(reading: Reading, content: Node, source: Source) -> None:
    if not isinstance(content.value, list):
        reading.add_text(source, content)
        return
    for part in content:
        kind = "" if isinstance(part.value, str) else part["type"].text("")
        if kind == "text":
            reading.add_text(source, part["text"])
        elif kind == "refusal":
            reading.add_text(source.speaking("refusal"), part["refusal"])
        else:
            reading.add_strings(source.speaking("reasoning") if kind in ("thinking", "reasoning") else source, part)


def _read_result(reading: Reading, message: Node, item: int, waiting: list[Call]) -> None:
    id, name = message["tool_call_id"].text(""), message["name"].text("")
    matches = [call for call in waiting if (call.id == id if id else name in ("", call.name))]
    if matches:
        waiting.remove(matches[0])
    with reading.result(matches[0].id if matches else id or name, item, message["content"], name) as source:
        _read_content(reading, message["content"], source)


def _is_legacy(call: Call) -> bool:
    return call.path[-1] == "function_call"


def _as_history(message: Json) -> Json:
    """A reply's message without the fields that providers write but do not accept."""
    kept: Json = {key: copied(value) for key, value in message.items() if value and key != "annotations"}
    if "audio" in kept:
        kept["audio"] = {"id": kept["audio"].get("id")}
    if message.get("reasoning_content") == "":  # DeepSeek wants the field back even so.
        kept["reasoning_content"] = ""
    return {"role": "assistant", "content": None, **kept}


def _call_entry(reply: WireReply, result: Result) -> Any:
    entry = copied(value_at(reply.body, result.call.path))
    entry.pop("index", None)
    return entry | {"id": result.call.id, "type": entry.get("type") or "function"}


def _result_message(result: Result) -> Json:
    if _is_legacy(result.call):
        return {"role": "function", "name": result.call.name, "content": result.text}
    return {"role": "tool", "tool_call_id": result.call.id, "content": result.text}
