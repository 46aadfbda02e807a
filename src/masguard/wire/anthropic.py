"""Anthropic's Messages format, also as Vertex AI serves it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from masguard.wire import anthropic_stream
from masguard.wire.base import Finish, Json, Result, Role, Text, WireReply, WireRequest
from masguard.wire.body import Draft, Node, copied, value_at
from masguard.wire.editing import PLACEHOLDER, EditingCodec, Restoration, bare_path, one_choice, write_content
from masguard.wire.reading import Reading, Source, optional_object, raise_reported_error

_ROLES: dict[str, Role] = {"system": "system", "user": "user", "assistant": "assistant"}
_ENDINGS: dict[str, Finish] = {"end_turn": "stop", "stop_sequence": "stop", "tool_use": "stop", "refusal": "refusal"}
_APP_TOOL = re.compile(r"(bash|text_editor|computer|memory|wait|(computer|browser)_toolset)_\d+")
_THOUGHTS = ("thinking", "redacted_thinking")
_WITHOUT_TEXT = ("image", "redacted_thinking", "container_upload", "fallback", "tool_removal", "tool_reference")
_VERTEX_MODEL = re.compile(r"/models/([^/]+):\w+$")


class AnthropicCodec(EditingCodec):
    name = "anthropic-messages"
    _route = re.compile(r"/v1/messages$|/publishers/anthropic/models/(?!count-tokens:)[^/]+:(raw|streamRaw)Predict$")
    _filter_error = re.compile(r"content filtering policy|content_filter")

    def read_request(self, body: Json, path: str) -> WireRequest:
        reading = Reading(body)
        root = reading.root
        length = len(root["messages"].array())
        for tool in root["tools"]:
            _read_tool(reading, tool)
        _read_content(reading, root["system"], Source("system", -1))
        for item, message in enumerate(root["messages"]):
            role = _ROLES.get(message["role"].text())
            if role is None:
                raise message["role"].error("must be `user`, `assistant` or `system`")
            _read_content(reading, message["content"], Source(role, item))
        reading.add_hosted_options()
        typed = bool(root["output_config"]["format"] or root["output_format"])
        schema = (root["output_config"]["format"] or root["output_format"])["schema"].value
        request = reading.request(
            length, typed=typed, schema=schema, continues=root["thread"]["previous_message_id"].text("")
        )
        in_url = _VERTEX_MODEL.search(bare_path(path))
        return replace(request, model=in_url[1]) if in_url else request

    def read_reply(self, body: Json) -> WireReply:
        reading = Reading(body)
        root = reading.root
        raise_reported_error(root)
        root["content"].array()
        for block in root["content"]:
            kind = block["type"].text()
            if kind not in ("tool_use", "server_tool_use", "mcp_tool_use") and (
                kind.endswith("_use") or block["input"]
            ):
                raise block.error(f"has the unknown type {kind[:80]!r}, and may be a call for the app to run")
            _read_block(reading, block, Source("assistant", 0))
        for block in root["incomplete_content"]:
            block.object()
            reading.add_text(Source("reasoning", 0), block["thinking"])
            reading.add_text(Source("assistant", 0), block["text"])
        usage = root["usage"]
        read = sum(usage[f"{kind}input_tokens"].integer(0) for kind in ("", "cache_creation_", "cache_read_"))
        ending = _ENDINGS.get(root["stop_reason"].text("end_turn"), "length")
        return reading.reply([ending], read, usage["output_tokens"].integer(0))

    def join_stream(self, stream: bytes) -> Json:
        return self.read_reply(anthropic_stream.join(stream)).body

    def write_stream(self, body: Json, request: WireRequest) -> bytes:
        return anthropic_stream.write(body)

    def insert_turn(self, request: WireRequest, position: int, reply: WireReply, results: Sequence[Result]) -> Json:
        body: Json = copied(request.body)
        said = [
            block for block in reply.body["content"] if block["type"] != "text" or (block.get("text") or "").strip()
        ]
        turn = [
            {"role": "assistant", "content": copied(said)},
            {"role": "user", "content": [_result_block(reply, result) for result in one_choice(results)[1]]},
        ]
        body["messages"][position:position] = [message for message in turn if message["content"]]
        if position < request.length:
            return body
        choice = body.get("tool_choice")
        if isinstance(choice, dict) and choice.get("type") in ("any", "tool"):
            choice.pop("name", None)
            choice["type"] = "auto"
        # Code that runs at the provider may have made the calls, and waits in its container for their results.
        if (container := Node(reply.body)["container"]["id"]) and not body.get("container"):
            body["container"] = container.text()
        return body

    def restore_calls(self, request: WireRequest, reply: WireReply, results: Sequence[Result]) -> Json | None:
        place = Restoration(request, reply, results)
        follows_reply = request.continues is not None and request.continues == reply.body.get("id")
        if not (place.calls or follows_reply):
            return None
        body: Json = copied(request.body)
        messages, item = body["messages"], place.calls[-1].item if place.calls else -1
        if place.calls:
            place.weave(
                messages[item]["content"],
                lambda block: block["type"] == "tool_use",
                lambda result: copied(value_at(reply.body, result.call.path)),
            )
        if not place.answers:
            messages.insert(item + 1, {"role": "user", "content": []})
        answers = messages[place.answers[0].item if place.answers else item + 1]["content"]
        place.weave(answers, lambda block: block["type"] == "tool_result", lambda result: _result_block(reply, result))
        return body

    def _write_text(self, draft: Draft, text: Text, new: str) -> None:
        place = text.path[:-1]
        block = draft[place] if isinstance(draft[place], dict) else {}
        kind = block.get("type")
        if kind == "thinking" and block.get("signature"):
            draft.replace(place, *([] if draft.others(place) else [_text_block("")]))
        elif kind == "compaction" and (block.get("signature") or block.get("encrypted_content")):
            draft.replace(place, _text_block(new))
        elif new.strip() or kind == "thinking":
            write_content(draft, text.path, new, "text")
        elif text.path == ("system",):
            del draft.body["system"]
        elif kind == "text" and isinstance(place[-1], int) and _can_go(draft, text):
            draft.remove(place)
        else:
            write_content(draft, text.path, PLACEHOLDER, "text")

    def _write_arguments(self, call: Json, arguments: Json) -> None:
        call["input"] = copied(arguments)

    def _add_prompt(self, body: Json, prompt: str) -> None:
        old = body.get("system")
        body["system"] = (
            [_text_block(prompt), *([_text_block(old)] if isinstance(old, str) else old)] if old else prompt
        )

    def _add_words(self, body: Json, choice: int, words: str) -> None:
        blocks = body["content"]
        # Whatever follows a call must be a call as well.
        first_call = next((at for at, block in enumerate(blocks) if block["type"] == "tool_use"), len(blocks))
        blocks.insert(first_call, _text_block(words))

    def _end_in_words(self, body: Json, choice: int) -> None:
        if body.get("stop_reason") == "tool_use":
            body["stop_reason"] = "end_turn"


def _read_tool(reading: Reading, tool: Node) -> None:
    kind = tool["type"].text("custom")
    if kind == "custom":
        reading.add_function(tool, optional_object(tool["input_schema"]))
    elif known := _APP_TOOL.fullmatch(kind):
        reading.add_builtin(tool["name"].text(known[2] or known[1]))
    else:
        reading.add_hosted(tool["name"].text("") or tool["mcp_server_name"].text(kind))


def _read_content(reading: Reading, content: Node, source: Source) -> None:
    if isinstance(content.value, list):
        for block in content:
            _read_block(reading, block, source)
    else:
        reading.add_text(source, content)


def _read_block(reading: Reading, block: Node, source: Source) -> None:
    kind = block["type"].text()
    if kind == "text":
        reading.add_text(source, block["text"])
    elif kind == "thinking":
        reading.add_text(source.speaking("reasoning"), block["thinking"])
    elif kind == "compaction":
        reading.add_text(source.speaking("reasoning"), block["content"])
    elif kind.endswith("tool_use") and source.role != "result":
        arguments = optional_object(block["input"]) or {}
        reading.add_call(block, source.item, block["id"].text(), block["name"].text(), arguments, kind != "tool_use")
    elif kind.endswith("tool_result"):
        hosted = kind != "tool_result"
        with reading.result(block["tool_use_id"].text(), source.item, block["content"], hosted=hosted) as result:
            if hosted:
                reading.add_strings(result, block["content"])
            else:
                _read_content(reading, block["content"], result)
    elif kind == "mcp_tool_listing":
        server = block["mcp_server_name"].text()
        reading.add_strings(Source("result", source.item, server, server, hosted=True), block["tools"])
    elif kind == "tool_addition":
        if definition := block["tool"]["definition"]:
            _read_tool(reading, definition)
    elif kind not in _WITHOUT_TEXT:
        reading.add_strings(source, block)


def _can_go(draft: Draft, text: Text) -> bool:
    """Whether a text block can be taken out, with its message still valid and no cache mark lost."""
    place = text.path[:-1]
    if draft[place].get("cache_control"):
        return False
    return text.path[0] == "system" or any(block.get("type") not in _THOUGHTS for block in draft.others(place))


def _text_block(text: str) -> Json:
    return {"type": "text", "text": text if text.strip() else PLACEHOLDER}


def _result_block(reply: WireReply, result: Result) -> Json:
    block = {"type": "tool_result", "tool_use_id": result.call.id, "content": result.text}
    if toolset := value_at(reply.body, result.call.path).get("toolset_name"):
        block["toolset_name"] = toolset
    return block | {"content": result.text or PLACEHOLDER, "is_error": True} if result.is_error else block
