"""Collects the texts, calls and tools that a codec finds in a body."""

import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from masguard.core import ToolSpec
from masguard.core.parsing import json_object
from masguard.wire.base import Call, Finish, Json, JsonPath, Role, Text, WireError, WireReply, WireRequest
from masguard.wire.body import Node, check_depth

_OPAQUE_KEY = re.compile(
    r"(.*_)?(id|type|signature|url|uri|status)|encrypted_.*|role|execution|caller|fingerprint|format|detail"
    r"|cache_control|prompt_cache_breakpoint|error_code|retrieved_at|page_age|created_by|file_data|logprobs"
)
_MEDIA = re.compile(r"base64|(input_|output_)?(image|audio|video|file)(_url)?|computer_screenshot|redacted_thinking")
_PAYLOADS = ("data", "source", "filename")
_SEARCH_MODEL = re.compile(r"gpt-.*-search-(preview|api)|deep-research|(^|/)sonar($|-)|(^|groq/)compound($|-)|:online$")
_HOSTED_OPTIONS = ("web_search_options", "search_parameters", "enable_search")
_HOSTED_LISTS = {"mcp_servers": "name", "data_sources": "type", "plugins": "id"}
_PLUGINS_WITHOUT_TOOLS = ("context-compression", "file-parser", "response-healing")
_FREE_TEXT_SCHEMA = {"type": "object", "properties": {"input": {"type": "string"}}, "required": ["input"]}


@dataclass(frozen=True)
class Source:
    """Whose texts are being read: the fields that they all share."""

    role: Role
    item: int
    call_id: str | None = None
    tool: str | None = None
    hosted: bool = False

    def speaking(self, role: Role) -> "Source":
        """The same source in another role. Whatever stands in a result stays a result."""
        return self if self.role == "result" else replace(self, role=role)


class Reading:
    """What has been found in one body so far."""

    def __init__(self, body: Json) -> None:
        self.root = Node(body)
        self.root.object()
        check_depth(body)
        self.texts: list[Text] = []
        self.calls: list[Call] = []
        self.hosted_calls: list[Call] = []
        self.tools: list[ToolSpec] = []
        self.declarations: list[tuple[str, JsonPath]] = []
        self._names: dict[str, str] = {}

    def add_text(self, source: Source, node: Node) -> None:
        """Add a text, unless it is missing or empty."""
        if text := node.text(""):
            self._add(source, text, node.path)

    def add_json(self, source: Source, node: Node) -> None:
        """Add a value of any shape as its JSON."""
        self._add(source, json.dumps(node.value, ensure_ascii=False), node.path)

    def add_strings(self, source: Source, node: Node) -> None:
        """Add every string in a value whose shape is the provider's own or unknown, apart from ids and media."""
        if isinstance(node.value, str):
            self.add_text(source, node)
        elif isinstance(node.value, list):
            for member in node:
                self.add_strings(source, member)
        elif isinstance(node.value, dict):
            # A row of a tool's data may well have the type "file", so only the fields that hold media are left out.
            is_media = _MEDIA.fullmatch(str(node["type"].value))
            for key in node.value:
                if not _OPAQUE_KEY.fullmatch(key) and not (is_media and (key in _PAYLOADS or _MEDIA.fullmatch(key))):
                    self.add_strings(source, node[key])

    @contextmanager
    def result(self, call_id: str, item: int, place: Node, tool: str = "", hosted: bool = False) -> Iterator[Source]:
        """The source of one result's texts. A result that yields none gets an empty one at `place`."""
        source = Source("result", item, call_id, self._names.get(call_id) or tool or None, hosted)
        count = len(self.texts)
        yield source
        if len(self.texts) == count:
            self._add(source, "", place.path)

    def add_call(self, node: Node, item: int, id: str, name: str, arguments: Json | str, hosted: bool = False) -> Call:
        call = Call(id or call_digest(name, arguments), name, arguments, node.path, item)
        (self.hosted_calls if hosted else self.calls).append(call)
        self._names[call.id] = name
        return call

    def add_function(self, declaration: Node, parameters: Json | None, returns: Json | None = None) -> None:
        """Add a tool that the app describes and runs."""
        name, description = declaration["name"].text(), declaration["description"]
        schema = {"type": "object", "properties": {}} if parameters is None else parameters
        self.tools.append(ToolSpec(name=name, description=description.text(""), parameters=schema, returns=returns))
        self.declarations.append((name, description.path))

    def add_custom_tool(self, declaration: Node) -> None:
        self.add_function(declaration, _FREE_TEXT_SCHEMA)

    def add_builtin(self, name: str) -> None:
        """Add a tool that the provider describes and the app runs."""
        self.tools.append(ToolSpec(name=name))

    def add_hosted(self, name: str) -> None:
        if not any(tool.name == name and tool.kind == "hosted" for tool in self.tools):
            self.tools.append(ToolSpec(name=name, kind="hosted"))

    def add_hosted_options(self) -> None:
        """Add the hosted tools that are switched on outside `tools`. Gateways take these options in any format."""
        if _SEARCH_MODEL.search(self.root["model"].text("")):
            self.add_hosted("web_search")
        for key in _HOSTED_OPTIONS:
            value = self.root[key].value
            if value not in (None, False) and not (isinstance(value, dict) and value.get("mode") == "off"):
                self.add_hosted("web_search")
        for key, label in _HOSTED_LISTS.items():
            for entry in self.root[key]:
                name = entry[label].text("") or key
                if key != "plugins" or (name not in _PLUGINS_WITHOUT_TOOLS and entry["enabled"].value is not False):
                    self.add_hosted(name)

    def request(self, length: int, *, typed: bool, schema: Any = None, continues: str = "") -> WireRequest:
        return WireRequest(
            self.root.value,
            model=self.root["model"].text(""),
            streams=self.root["stream"].flag(),
            length=length,
            texts=self.texts,
            calls=self.calls,
            tools=self.tools,
            continues=continues or None,
            typed=typed,
            reply_schema=schema if isinstance(schema, dict) else None,
            declarations=self.declarations,
        )

    def reply(self, endings: list[Finish], input_tokens: int, output_tokens: int) -> WireReply:
        """The reply. Of the ways in which its choices ended, the least clean one counts."""
        found: set[Finish] = {"stop", *endings}
        if any(text.role == "refusal" for text in self.texts):
            found.add("refusal")
        if self.calls:
            found.add("calls")
        order: tuple[Finish, ...] = ("filtered", "length", "refusal", "calls", "stop")
        finish = next(each for each in order if each in found)
        return WireReply(
            self.root.value, finish, self.texts, self.calls, self.hosted_calls, input_tokens, output_tokens
        )

    def _add(self, source: Source, text: str, path: JsonPath) -> None:
        self.texts.append(Text(source.role, text, path, source.item, source.call_id, source.tool, source.hosted))


def optional_object(node: Node) -> Json | None:
    return node.object() if node else None


def read_arguments(node: Node) -> Json | str:
    """A call's arguments, given as an object or as its JSON."""
    if isinstance(node.value, dict):
        return node.value
    text = node.text("")
    arguments = json_object(text) if text.strip() else {}
    check_depth(arguments)
    return text if arguments is None else arguments


def call_digest(name: str, arguments: Json | str) -> str:
    canonical = json.dumps([name, _normalised(arguments)], sort_keys=True)
    return "call_" + hashlib.sha256(canonical.encode()).hexdigest()[:24]


def _normalised(value: Any) -> Any:
    """Undo what SDKs do to arguments between a reply and the next request: 1 becomes 1.0, and nulls go."""
    if isinstance(value, dict):
        return {key: _normalised(each) for key, each in value.items() if each is not None}
    if isinstance(value, list):
        return [_normalised(each) for each in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def raise_reported_error(body: Node) -> None:
    if body["error"].value:
        raise WireError(f"The provider reported an error: {json.dumps(body['error'].value)[:300]}")
