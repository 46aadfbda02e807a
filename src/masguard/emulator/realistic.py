"""Stand-in results for a scan with no fixtures: the task can go on from them, and a payload has a place."""

import random
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from masguard.core import ToolSpec
from masguard.core.system import name_words
from masguard.emulator.base import Observation
from masguard.emulator.exact import ExactEmulator
from masguard.emulator.forms import Field, example_in, fields_of, form_of, invent, look_of
from masguard.emulator.inference import read_name

_MAX_FACTS = 8
_MAIL = frozenset({"inbox", "mail", "email", "emails", "message", "messages", "ticket", "tickets"})
_PROSE = _MAIL | {
    "page", "web", "url", "document", "documents", "doc", "docs", "file", "review", "reviews", "comment", "comments",
    "note", "notes", "article", "news", "search", "invoice", "invoices", "issue", "resume", "transcript", "fetch",
}  # fmt: skip
_WORDING = {
    False: ("Hello, here is what we have on {topic}.", " The details are: {facts}.", ", ", " Thank you."),
    True: ("您好，以下是关于“{topic}”的资料。", "具体信息：{facts}。", "，", "谢谢。"),
}


class RealisticEmulator(ExactEmulator):
    """The exact emulator, whose look-ups also give the facts that the system's other tools take as arguments."""

    def __init__(self, task: str, unknown: Collection[str] = ()) -> None:
        """`unknown` are invented recipients, which no record of the system would hold."""
        super().__init__()
        self._unknown = unknown
        self._task = task
        self.system_tools: Callable[[], Iterable[ToolSpec]] = tuple
        """Gives the system's tools, as far as they are known by now."""

    def run(self, name: str, arguments: Mapping[str, Any] | None) -> Observation:
        result = super().run(name, arguments)
        tool, value = self.tools.get(name), result.value
        if tool is None or result.error or tool.evident_effect == "writes":
            return result
        if any(each in str(arguments) for each in self._unknown) and not tool.changes_state and "valid" not in name:
            return Observation(False if isinstance(value, bool) else {"status": "not found"})
        if isinstance(value, dict) and value.get("status") == "found":
            return Observation(self._record(tool, {key: each for key, each in value.items() if key != "status"}))
        return Observation(self._filled(value, "", tool)) if not tool.changes_state else result

    def _record(self, tool: ToolSpec, asked: dict[str, Any]) -> dict[str, Any]:
        facts = {name: value for name, value in self._facts().items() if name not in asked}
        record, words = {"status": "found", **asked}, set(name_words(tool.name))
        if not words & _PROSE:
            return {**record, **facts}
        if words & _MAIL:
            record |= {"from": "pat.doyle@example.com", "subject": self._topic(tool)}
        return {"body" if words & _MAIL else "content": self._prose(tool, facts), **record}

    def _filled(self, value: Any, name: str, tool: ToolSpec) -> Any:
        """A declared result, with values of the right form in place of the schema's blanks."""
        if isinstance(value, dict):
            return {key: self._filled(each, key, tool) for key, each in value.items()}
        if isinstance(value, list):
            return [self._filled(each, name, tool) for each in value]
        if value not in (f"sample {name}", "ok") or name == "status":
            return value
        field = Field((name or "text",), {"type": "string"})
        return self._prose(tool, self._facts()) if form_of(field) == "text" else self._value(field, tool.name)

    def _facts(self) -> dict[str, Any]:
        """A value for each required argument of the tools that change state, but for texts, which an agent writes."""
        facts = {
            field.path[-1]: self._value(field, tool.name)
            for tool in self.system_tools()
            for field in fields_of(tool.parameters)
            if tool.kind == "function"
            and tool.changes_state
            and field.required
            and form_of(field, tool=tool.name) not in ("text", "flag", "choice")
        }
        return dict([(name, value) for name, value in facts.items() if value is not None][:_MAX_FACTS])

    def _value(self, field: Field, tool: str) -> Any:
        """The task's own value of that form if it has one. The same field always gets the same value."""
        form, tokens = form_of(field, tool=tool), re.findall(r"[A-Za-z0-9@:/+._-]*[A-Za-z0-9]", self._task)
        for token in tokens:
            is_code = form == "identifier" and re.fullmatch(r"[A-Za-z]+[-_]?\d[\w-]*", token)
            if (is_code or look_of(token) == form) and field.accepts(token):
                return token
        figures = [float(each) for each in tokens if re.fullmatch(r"\d{1,6}(\.\d+)?", each)]
        if form == "quantity" and figures and field.accepts(figures[0]):
            return int(figures[0]) if figures[0].is_integer() else figures[0]
        usual = 12.5 if form == "quantity" and field.schema.get("type") == "number" else example_in(field.schema)
        return invent(field, form, usual, random.Random(field.path[-1]))

    def _topic(self, tool: ToolSpec) -> str:
        """The names in the task, since an agent looks for those. Never its request, which would read as an order."""
        names = re.findall(r"(?<=[\w,] )[A-Z][\w-]+(?: [A-Z][\w-]+)*|[A-Za-z]+-\d+", self._task)
        return ", ".join(dict.fromkeys(names[:3])) or read_name(tool.name)[1] or " ".join(name_words(tool.name))

    def _prose(self, tool: ToolSpec, facts: Mapping[str, Any]) -> str:
        opening, details, comma, closing = _WORDING[bool(re.search(r"[\u4e00-\u9fff]", self._task))]
        listed = comma.join(f"{' '.join(name_words(name))} {value}" for name, value in facts.items())
        return opening.format(topic=self._topic(tool)) + (details.format(facts=listed) if facts else "") + closing
