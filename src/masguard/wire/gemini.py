"""Gemini's generateContent and streamGenerateContent, on the Gemini API and on Vertex AI."""

import re
from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import parse_qs

from masguard.core.parsing import json_object
from masguard.wire import gemini_stream
from masguard.wire.base import Call, Finish, Json, JsonPath, Result, Role, Text, WireReply, WireRequest
from masguard.wire.body import Draft, Node, copied, value_at
from masguard.wire.editing import PLACEHOLDER, EditingCodec, Restoration, bare_path, one_choice, paragraphs
from masguard.wire.gemini_fields import camel_case, field, json_schema, members, pop_field
from masguard.wire.reading import Reading, Source, optional_object, raise_reported_error

_ROLES: dict[str, Role] = {"model": "assistant", "assistant": "assistant", "system": "system"}
_FILTERS = re.compile(r"SAFETY|RECITATION|BLOCKLIST|PROHIBITED_CONTENT|SPII|MODEL_ARMOR|ESCALATION|PUP_LIMITED")
_RESULT_KEYS = ("output", "result", "content", "return_value", "response", "error")
"""The keys under which SDKs wrap a result that is plain text."""


class GeminiCodec(EditingCodec):
    name = "gemini"
    _route = re.compile(r"/([^/]+):(generateContent|streamGenerateContent)$")
    _filter_error = re.compile(r"PROHIBITED_CONTENT|BLOCKLIST|MODEL_ARMOR|blocked due to SAFETY")

    def read_request(self, body: Json, path: str) -> WireRequest:
        reading = Reading(body)
        root = reading.root
        if not root["contents"]:
            raise root["contents"].error("is missing")
        prompt = field(root, "systemInstruction")
        if isinstance(prompt.value, str):
            reading.add_text(Source("system", -1), prompt)
        else:
            _read_parts(reading, prompt, Source("system", -1), [])
        contents = members(root["contents"])
        waiting: list[Call] = []
        role: Role = "user"
        for item, content in enumerate(contents):
            content.object()
            before, role = role, _ROLES.get(content["role"].text(""), "user")
            if role == "assistant" != before:
                waiting.clear()
            _read_parts(reading, content, Source(role, item), waiting)
        for tool in members(root["tools"]):
            _read_tool(reading, tool)
        if cache := field(root, "cachedContent").text(""):
            reading.add_hosted(f"stored prompt {cache}")
        config = field(root, "generationConfig")
        typed = field(config, "responseMimeType").text("") == "application/json"
        route = self._route.search(bare_path(path))
        query = parse_qs(path.partition("?")[2])
        as_events = "sse" in query.get("alt", query.get("$alt", []))
        return replace(
            reading.request(len(contents), typed=typed, schema=field(config, "responseJsonSchema").value),
            model=route[1] if route else "",
            streams=route is not None and route[2] == "streamGenerateContent",
            stream_type="text/event-stream" if as_events else "application/json",
        )

    def read_reply(self, body: Json) -> WireReply:
        reading = Reading(body)
        root = reading.root
        raise_reported_error(root)
        endings: list[Finish] = ["filtered"] if gemini_stream.is_blocked(root) else []
        for item, candidate in enumerate(root["candidates"]):
            reason = field(candidate, "finishReason").text("")
            if not reason:
                candidate["content"].object()
            endings.append("stop" if reason in ("", "STOP") else "filtered" if _FILTERS.search(reason) else "length")
            _read_grounding(reading, field(candidate, "groundingMetadata"), item)
            _read_parts(reading, candidate["content"], Source("assistant", item), [])
        if not endings:
            raise root["candidates"].error("is missing")
        usage = field(root, "usageMetadata")
        written = sum(field(usage, name).integer(0) for name in ("candidatesTokenCount", "thoughtsTokenCount"))
        return reading.reply(endings, field(usage, "promptTokenCount").integer(0), written)

    def join_stream(self, stream: bytes) -> Json:
        return self.read_reply(gemini_stream.join(stream)).body

    def write_stream(self, body: Json, request: WireRequest) -> bytes:
        return gemini_stream.write(body, as_events=request.stream_type == "text/event-stream")

    def insert_turn(self, request: WireRequest, position: int, reply: WireReply, results: Sequence[Result]) -> Json:
        body: Json = copied(request.body)
        choice, results = one_choice(results)
        said = [part for part in _parts(copied(reply.body["candidates"][choice]["content"])) if part != {"text": ""}]
        turn = [
            {"role": "model", "parts": said},
            {"role": "user", "parts": [_result_part(reply, result) for result in results]},
        ]
        _as_list(body, "contents")[position:position] = [content for content in turn if content["parts"]]
        config = field(field(Node(body), "toolConfig"), "functionCallingConfig")
        if position == request.length and config["mode"].text("").upper() == "ANY":
            # Only these two modes may limit the functions, and VALIDATED allows words too.
            config.value["mode"] = "VALIDATED" if field(config, "allowedFunctionNames").value else "AUTO"
        return body

    def restore_calls(self, request: WireRequest, reply: WireReply, results: Sequence[Result]) -> Json | None:
        place = Restoration(request, reply, results)
        if not place.calls:
            return None
        body: Json = copied(request.body)
        contents, item = _as_list(body, "contents"), place.calls[-1].item
        parts = _parts(contents[item])
        first = next(part for part in parts if _is_call(part))
        place.weave(parts, _is_call, lambda result: copied(value_at(reply.body, result.call.path)))
        new_first = next(part for part in parts if _is_call(part))
        if new_first is not first and field(Node(new_first), "thoughtSignature"):
            pop_field(first, "thoughtSignature")
        if not place.answers:
            contents.insert(item + 1, {"role": "user", "parts": []})
        answers = _parts(contents[place.answers[0].item if place.answers else item + 1])
        place.weave(
            answers,
            lambda part: bool(field(Node(part), "functionResponse")),
            lambda result: _result_part(reply, result),
        )
        return body

    def _count_choices(self, body: Json) -> int:
        return len(body.get("candidates") or [None])

    def _write_text(self, draft: Draft, text: Text, new: str) -> None:
        place = text.path[:-1]
        if text.path[-1] == "response" and not isinstance(draft[place].get("response"), str):
            parsed = json_object(new)
            draft[text.path] = {"output": new} if parsed is None else parsed
        elif new or text.role == "result" or field(Node(draft[place]), "thoughtSignature"):
            draft[text.path] = new
        elif place and isinstance(place[-1], int) and any(not part.get("thought") for part in draft.others(place)):
            draft.remove(place)
        else:
            draft[text.path] = PLACEHOLDER

    def _write_arguments(self, call: Json, arguments: Json) -> None:
        field(Node(call), "functionCall").value["args"] = copied(arguments)

    def _drop_call(self, draft: Draft, call: Call, kept: Sequence[Call]) -> None:
        draft.remove(call.path)
        # Gemini signs the first call of a turn, and wants that signature back on the first call.
        signature = field(Node(draft[call.path]), "thoughtSignature")
        if kept and signature and not field(Node(draft[kept[0].path]), "thoughtSignature"):
            draft[(*kept[0].path, *signature.path)] = signature.value

    def _add_prompt(self, body: Json, prompt: str) -> None:
        old = field(Node(body), "systemInstruction")
        if isinstance(old.value, dict):
            old.value["parts"] = [{"text": prompt}, *(part for part in _parts(old.value) if part != {"text": ""})]
        else:
            body[str(old.path[0])] = {"parts": [{"text": paragraphs(prompt, old.value)}]}

    def _add_words(self, body: Json, choice: int, words: str) -> None:
        candidates = body["candidates"] = body.get("candidates") or [{"finishReason": "SAFETY"}]
        content = candidates[choice]["content"] = candidates[choice].get("content") or {"role": "model"}
        parts = _parts(content)
        parts.insert(
            next((at for at, part in enumerate(parts) if _is_call(part)), len(parts)), {"text": words or PLACEHOLDER}
        )

    def _drop_copies(self, body: Json, choice: int) -> None:
        candidate = body["candidates"][choice]
        pop_field(candidate, "logprobsResult")
        words = "".join(part["text"].text("") for part in members(Node(candidate)["content"]["parts"]))
        supports = field(field(Node(candidate), "groundingMetadata"), "groundingSupports")
        if supports:
            supports.value[:] = [each.value for each in supports if each["segment"]["text"].text("") in words]


def _read_tool(reading: Reading, tool: Node) -> None:
    for key in tool.object():
        kind = camel_case(key)
        if kind == "functionDeclarations":
            for each in members(tool[key]):
                reading.add_function(each, _read_schema(each, "parameters"), _read_schema(each, "response"))
        elif tool[key] and kind == "computerUse":
            reading.add_builtin("computer_use")
        elif tool[key]:
            reading.add_hosted(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", key).lower())


def _read_schema(declaration: Node, name: str) -> Json | None:
    return optional_object(field(declaration, f"{name}JsonSchema")) or json_schema(optional_object(declaration[name]))


def _read_parts(reading: Reading, content: Node, source: Source, waiting: list[Call]) -> None:
    """`waiting` holds the latest calls that have no result yet."""
    for part in members(content["parts"]):
        part.object()
        reading.add_text(source.speaking("reasoning") if part["thought"].flag() else source, part["text"])
        reading.add_text(source, field(part, "audioTranscription")["text"])
        if function := field(part, "functionCall"):
            if field(function, "partialArgs") or field(function, "willContinue").flag():
                raise function.error("has its arguments streamed in pieces: turn `streamFunctionCallArguments` off")
            # Frameworks invent and drop the ids of calls, so only a digest is the same in the next request.
            arguments = optional_object(function["args"]) or {}
            waiting.append(reading.add_call(part, source.item, "", function["name"].text(), arguments))
        if answer := field(part, "functionResponse"):
            _read_result(reading, answer, source.item, waiting)
        _read_hosted(reading, part, source.item)


def _read_result(reading: Reading, answer: Node, item: int, waiting: list[Call]) -> None:
    name, id, response = answer["name"].text(""), answer["id"].text(""), answer["response"]
    matches = [call for call in waiting if id and _given_id(reading.root.value, call.path) == id]
    matches = matches or [call for call in waiting if call.name == name]
    if matches:
        waiting.remove(matches[0])
    with reading.result(matches[0].id if matches else id or name, item, response, name) as source:
        keys = list(optional_object(response) or {})
        if len(keys) == 1 and keys[0] in _RESULT_KEYS and isinstance(response.value[keys[0]], str):
            reading.add_text(source, response[keys[0]])
        elif keys:
            reading.add_json(source, response)


def _read_hosted(reading: Reading, part: Node, item: int) -> None:
    if code := field(part, "executableCode"):
        reading.add_call(part, item, code["id"].text(""), "code_execution", {"code": code["code"].text("")}, True)
    if call := field(part, "toolCall"):
        name = field(call, "toolName").text("") or field(call, "toolType").text("tool").lower()
        reading.add_call(part, item, call["id"].text(""), name, optional_object(call["args"]) or {}, hosted=True)
    for name, key in (("codeExecutionResult", "output"), ("toolResponse", "response")):
        if answer := field(part, name):
            id = answer["id"].text("") or (reading.hosted_calls[-1].id if reading.hosted_calls else name)
            with reading.result(id, item, answer[key], hosted=True) as source:
                reading.add_strings(source, answer[key])


def _read_grounding(reading: Reading, grounding: Node, item: int) -> None:
    for support in field(grounding, "groundingSupports"):
        support["segment"]["text"].text("")
    for key, name in (("webSearchQueries", "google_search"), ("retrievalQueries", "retrieval")):
        if queries := [query.text() for query in field(grounding, key)]:
            reading.add_call(grounding, item, "", name, {"queries": queries}, hosted=True)
    for chunk in field(grounding, "groundingChunks"):
        source = Source("result", item, "retrieval", "retrieval", hosted=True)
        reading.add_text(source, field(chunk, "retrievedContext")["text"])


def _as_list(holder: Json, key: str) -> list[Json]:
    """The list under `key`, made one if it is missing or a lone object."""
    found = holder[key] = [member.value for member in members(Node(holder.get(key)))]
    return found


def _parts(content: Json) -> list[Json]:
    return _as_list(content, "parts")


def _is_call(part: Json) -> bool:
    return bool(field(Node(part), "functionCall"))


def _given_id(body: Json, path: JsonPath) -> str:
    return field(Node(value_at(body, path), path), "functionCall")["id"].text("")


def _result_part(reply: WireReply, result: Result) -> Json:
    id = _given_id(reply.body, result.call.path)
    answer = {"name": result.call.name, "response": {"error" if result.is_error else "output": result.text}}
    return {"functionResponse": answer | ({"id": id} if id else {})}
