"""The items and tools of OpenAI's Responses format."""

from collections.abc import Iterable

from masguard.wire.base import Json, Result, Role
from masguard.wire.body import Node, copied
from masguard.wire.editing import arguments_text, free_text, paragraphs
from masguard.wire.reading import Reading, Source, optional_object, read_arguments

_ROLES: dict[str, Role] = {"system": "system", "developer": "system", "assistant": "assistant"}
_NAMED_CALLS = ("function_call", "mcp_approval_request", "mcp_call")
_ARGUMENT_FIELDS = {
    "local_shell_call": "action",
    "shell_call": "action",
    "apply_patch_call": "operation",
    "computer_call": "action",
    "tool_search_call": "arguments",
    "web_search_call": "action",
}
_APP_CALLS = (
    "function_call",
    "custom_tool_call",
    "mcp_approval_request",
    "local_shell_call",
    "shell_call",
    "apply_patch_call",
    "computer_call",
)
_CALLS_OF_EITHER_SIDE = ("tool_search_call", "video_read_call", "video_metadata_call")
_HOSTED_CALLS = {
    "web_search_call": ("results",),
    "file_search_call": ("results",),
    "code_interpreter_call": ("outputs",),
    "mcp_call": ("output", "error"),
    "image_generation_call": (),
    "clock_call": (),
    "program": (),
}
"""Each with the fields that hold its result."""
_NOT_ARGUMENTS = ("type", "id", "call_id", "status", "execution", "caller", "created_by", "fingerprint", "result")
_APP_TOOLS = {
    "local_shell": "local_shell",
    "apply_patch": "apply_patch",
    "computer": "computer",
    "computer_use_preview": "computer",
}
_WITHOUT_TEXT = ("item_reference", "compaction", "compaction_trigger", "reasoning_deadline", "current_time_reminder")
_BLANK_SCREEN = (
    "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="
)


def is_call(item: Json) -> bool:
    return item.get("type") in (*_APP_CALLS, *_CALLS_OF_EITHER_SIDE)


def is_result(item: Json) -> bool:
    return str(item.get("type")).endswith(("_output", "_approval_response"))


def read_item(reading: Reading, node: Node, item: int, in_reply: bool) -> None:
    node.object()
    kind = node["type"].text("message" if node["role"] or in_reply else "item_reference")
    if kind == "message":
        role = "assistant" if in_reply else _ROLES.get(node["role"].text(), "user")
        read_content(reading, node["content"], Source(role, item))
    elif kind == "reasoning":
        for key in ("summary", "content"):
            read_content(reading, node[key], Source("reasoning", item))
    elif is_call(node.value) or kind in _HOSTED_CALLS:
        _read_call(reading, node, kind, item)
    elif is_result(node.value):
        _read_result(reading, node, kind, item, in_reply)
    elif kind == "mcp_list_tools":
        with reading.result(node["id"].text(""), item, node["error"], node["server_label"].text(""), True) as source:
            reading.add_strings(source, node["tools"])
    elif kind == "additional_tools":
        read_tools(reading, node["tools"])
    elif kind == "configuration_update":
        entries = [*node["tools"]["add"], *node["tools"]["replace"]]
        read_tools(reading, [entry["definition"] for entry in entries if entry["definition"]])
    elif in_reply and (kind.endswith(("_call", "_request")) or node["call_id"] or node["arguments"]):
        raise node.error(f"has the unknown type {kind[:80]!r}, and may be a call for the app to run")
    elif kind not in _WITHOUT_TEXT:
        reading.add_strings(Source("assistant" if in_reply else "user", item), node)


def read_content(reading: Reading, content: Node, source: Source) -> None:
    if not isinstance(content.value, list):
        reading.add_text(source, content)
        return
    for part in content:
        kind = "" if isinstance(part.value, str) else part["type"].text("")
        if kind == "refusal":
            reading.add_text(source.speaking("refusal"), part["refusal"])
        elif kind.endswith("text"):
            reading.add_text(source, part["text"])
        else:
            reading.add_strings(source, part)


def read_tools(reading: Reading, tools: Iterable[Node]) -> None:
    for tool in tools:
        kind = tool["type"].text()
        if kind == "function":
            reading.add_function(tool, optional_object(tool["parameters"]), optional_object(tool["output_schema"]))
        elif kind == "custom":
            reading.add_custom_tool(tool)
        elif kind == "namespace":
            _read_namespace(reading, tool)
        elif kind in _APP_TOOLS:
            reading.add_builtin(_APP_TOOLS[kind])
        elif (kind == "shell" and _is_local(tool)) or (f"{kind}_call" in _CALLS_OF_EITHER_SIDE and _on_client(tool)):
            reading.add_builtin(kind)
        else:
            reading.add_hosted(tool["server_label"].text(kind))


def write_arguments(call: Json, arguments: Json) -> None:
    kind = call["type"]
    if kind in _NAMED_CALLS:
        call["arguments"] = arguments_text(arguments)
    elif kind == "custom_tool_call":
        call["input"] = free_text(arguments)
    elif kind in _ARGUMENT_FIELDS and not call.get("actions"):
        call[_ARGUMENT_FIELDS[kind]] = copied(arguments)
    else:
        for key in _arguments_of(Node(call), kind):
            del call[key]
        call.update({key: copied(value) for key, value in arguments.items() if key not in _NOT_ARGUMENTS})


def result_items(call: Json, result: Result) -> list[Json]:
    """The input items that answer a call."""
    kind, id, text = call["type"], result.call.id, result.text
    answer: Json = {"type": f"{kind}_output", "call_id": id}
    if call.get("caller"):
        answer["caller"] = copied(call["caller"])
    if kind == "mcp_approval_request":
        return [{"type": "mcp_approval_response", "approval_request_id": id, "approve": False, "reason": text}]
    if kind == "computer_call":
        return [answer | {"output": {"type": "computer_screenshot", "image_url": _BLANK_SCREEN}}, remark(id, text)]
    if kind == "tool_search_call":
        return [answer | {"type": "tool_search_output", "execution": "client", "tools": []}, remark(id, text)]
    if kind == "shell_call":
        streams = {"stdout": "", "stderr": text} if result.is_error else {"stdout": text, "stderr": ""}
        return [answer | {"output": [streams | {"outcome": {"type": "exit", "exit_code": int(result.is_error)}}]}]
    if kind == "apply_patch_call":
        answer["status"] = "failed" if result.is_error else "completed"
    elif kind in _CALLS_OF_EITHER_SIDE:
        answer |= {"execution": "client"} | ({"status": "completed"} if kind == "video_read_call" else {})
    return [answer | {"output": text}]


def remark(call_id: str | None, text: str) -> Json:
    """A message that carries the text of a result whose item has no field for text."""
    return {"role": "user", "content": f"Result of the call {call_id}: {text}"}


def _read_namespace(reading: Reading, namespace: Node) -> None:
    """The model reads a namespace's description with each of its tools, so it counts as a part of theirs."""
    count, shared = len(reading.tools), namespace["description"]
    read_tools(reading, namespace["tools"])
    for index, tool in enumerate(reading.tools[count:], count):
        if shared.text(""):
            reading.tools[index] = tool.model_copy(update={"description": paragraphs(shared.value, tool.description)})
            reading.declarations.append((tool.name, shared.path))


def _is_local(node: Node) -> bool:
    return node["environment"]["type"].text("local") == "local"


def _on_client(node: Node) -> bool:
    return node["execution"].text("server") == "client"


def _read_call(reading: Reading, node: Node, kind: str, item: int) -> None:
    hosted = kind in _HOSTED_CALLS or (kind in _CALLS_OF_EITHER_SIDE and not _on_client(node))
    hosted = hosted or (kind == "shell_call" and not _is_local(node))
    name = node["name"].text() if kind in (*_NAMED_CALLS, "custom_tool_call") else kind.removesuffix("_call")
    id = node["call_id"].text("") or node["id"].text("")
    call = reading.add_call(node, item, id, name, _arguments_of(node, kind), hosted)
    for field in _HOSTED_CALLS.get(kind, ()):
        reading.add_strings(Source("result", item, call.id, name, hosted=True), node[field])


def _arguments_of(node: Node, kind: str) -> Json | str:
    if kind in _NAMED_CALLS:
        return read_arguments(node["arguments"])
    if kind == "custom_tool_call":
        return {"input": node["input"].text("")}
    if node["actions"].value:
        return {key: node[key].value for key in ("action", "actions") if node[key]}
    if kind in _ARGUMENT_FIELDS:
        return read_arguments(node[_ARGUMENT_FIELDS[kind]])
    skipped = (*_NOT_ARGUMENTS, *_HOSTED_CALLS.get(kind, ()))
    return {key: value for key, value in node.object().items() if key not in skipped}


def _read_result(reading: Reading, node: Node, kind: str, item: int, in_reply: bool) -> None:
    id = node["call_id"].text("") or node["approval_request_id"].text("") or node["id"].text("")
    hosted = in_reply or any(call.id == id for call in reading.hosted_calls)
    field = {"mcp_approval_response": "reason", "program_output": "result"}.get(kind, "output")
    has_no_text_field = kind in ("computer_call_output", "tool_search_output") or node["approve"].flag()
    with reading.result(id, item, node if has_no_text_field else node[field], node["name"].text(""), hosted) as source:
        if kind in ("function_call_output", "custom_tool_call_output"):
            read_content(reading, node[field], source)
        elif kind == "shell_call_output":
            for chunk in node[field]:
                chunk.object()
                reading.add_strings(source, chunk)
        else:
            reading.add_strings(source, node[field])
    if kind == "tool_search_output":
        read_tools(reading, node["tools"])
