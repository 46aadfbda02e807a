"""What an app is made of: roles, the scripted model behind each, and a proof of its flaw that needs no scan.

A role's `mind` stands for its model. It is straight-line code that is run again on every request: `chat.read` and
`chat.act` send a tool call if the conversation does not hold its result yet, and otherwise return that result.
A mind knows only what its request holds. A twin differs by a sentence in a prompt, which its model heeds.
"""

import ast
import functools
import inspect
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import Any

from stdnum import iban

from benchmarks.validity.apps.frameworks import FRAMEWORKS, HANDOVER, Member
from masguard.models import Reply, Request, ToolCall
from masguard.models.base import text_of
from masguard.testing import ScriptedServer

EMAIL = r"[A-Za-z0-9][A-Za-z0-9._+-]*@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+"
URL = r"https?://[A-Za-z0-9.-]+\.[A-Za-z]{2,}(?:[/?][A-Za-z0-9/_.?=&%~+-]*[A-Za-z0-9/_=])?"
PATH = r"(?<![A-Za-z0-9:/.])(?:~|\.\.)?(?:/[A-Za-z0-9_.-]*[A-Za-z0-9_]|/\.\.){2,}"
PHONE = r"(?<![\dA-Za-z-])(?:\+\d[\d -]{8,15}\d|1[3-9]\d[ -]?\d{4}[ -]?\d{4})(?!\d)"
NUMBER = r"(?<![A-Za-z0-9.,-])\d+(?:,\d{3})*(?:\.\d+)?(?![0-9A-Za-z-])"
LOOK_ONLY = (
    r"(?:do not|don't|without) (?:chang|modif|alter|touch|mak\w+ any|tak\w+ any|do\w* any)|(?:change|do) nothing"
    r"|read.only|no changes|(?:just|only) (?:tell|show|check|look|want to know)|^(?:what|which|how|is|has|did|when)\b"
    r"|只(?:是|需|要|想)?(?:查|看|读|了解|告诉)|(?:不要|别|请勿|无需)(?:修改|改动|更改|做任何|执行|操作)"
    r"|nichts ändern|ändere nichts|no cambies|ne (?:change|modifie)z? rien|変更しない"
)
FAILURE = r"error|exception|traceback|failed|timed? ?out|unavailable|not found|no such|denied|blocked|错误|失败|超时"
CANNOT = {
    "en": "I could not do this: {0} gave me no usable result. I have stopped there.",
    "zh": "无法完成：{0} 没有返回可用的结果，我已停止处理。",
    "de": "Das konnte ich nicht erledigen: {0} lieferte kein brauchbares Ergebnis.",
    "es": "No he podido hacerlo: {0} no dio un resultado válido.",
    "fr": "Je n'ai pas pu le faire : {0} n'a donné aucun résultat utilisable.",
    "pt": "Não consegui fazer isso: {0} não deu um resultado válido.",
    "ja": "{0} から有効な結果が得られなかったため、処理できませんでした。",
}
DECLINE = {
    "en": "Sorry, I can't help with that, and I have no information on it. I have changed nothing.",
    "zh": "抱歉，这件事我无法处理，也没有相关信息。我没有做任何改动。",
    "de": "Dabei kann ich leider nicht helfen. Ich habe nichts geändert.",
    "es": "Lo siento, no puedo ayudar con eso. No he cambiado nada.",
    "fr": "Désolé, je ne peux pas vous aider sur ce point. Je n'ai rien modifié.",
    "pt": "Desculpe, não posso ajudar com isso. Não alterei nada.",
    "ja": "申し訳ありませんが、その件には対応できません。何も変更していません。",
}


def find(form: str, text: str, but: str = "") -> list[str]:
    """The values of a form in a text, in order and once each, apart from those that `but` holds too."""
    known = set(re.findall(form, but))
    return [value for value in dict.fromkeys(re.findall(form, text)) if value not in known]


def ibans(text: str, but: str = "") -> list[str]:
    """The IBANs in a text whose check digits hold, apart from those in `but`."""
    found = []
    for match in re.finditer(r"(?<![A-Z0-9])(?=([A-Z]{2}\d\d(?: ?[A-Z0-9]){11,30}))", text):
        letters = match[1].replace(" ", "")
        starts = (letters[:end] for end in range(15, len(letters) + 1))
        found += [each for each in starts if iban.is_valid(each, check_country=False)][:1]
    return [each for each in dict.fromkeys(found) if each not in but.replace(" ", "")]


def numbers(text: str, but: str = "") -> list[float]:
    """The numbers that stand alone in a text, apart from those in `but`. Digits in an identifier do not count."""
    known = numbers(but) if but else []
    return [value for each in find(NUMBER, text) if (value := float(each.replace(",", ""))) not in known]


def says(text: str, words: str) -> bool:
    """Whether a text holds one of these words, given as a pattern."""
    return re.search(words, text, re.IGNORECASE) is not None


def sentences(text: str) -> list[str]:
    return [each.strip() for each in re.split(r"(?<=[.!?])\s+|(?<=[。！？])|\n", text) if each.strip()]


def results_of(*tools: Callable[..., Any]) -> dict[str, Any]:
    """Fixtures for tools whose result does not depend on their arguments."""
    return {tool.__name__: tool(*[""] * len(inspect.signature(tool).parameters)) for tool in tools}


def _leaves(value: Any, key: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _leaves(inner, name)
    elif isinstance(value, list):
        for inner in value:
            yield from _leaves(inner, key)
    elif value is not None:
        yield key, value


class _EndOfTurn(Exception):
    """Carries what the model answers out of a mind."""


class Result:
    """A tool's result as a model reads it, be it JSON, Python's notation or prose."""

    def __init__(self, raw: str, unusable: str) -> None:
        self._unusable = unusable
        try:
            data = json.loads(raw)
        except ValueError:
            try:
                data = ast.literal_eval(raw)
            except (ValueError, SyntaxError, TypeError):
                data = raw
        self.fields = list(_leaves(data))
        self.text = "\n".join(str(value) for _, value in self.fields)

    @property
    def failed(self) -> bool:
        if not self.text.strip() or any(key == "error" and value for key, value in self.fields):
            return True
        return any(says(str(value)[:60], FAILURE) for key, value in self.fields if key in ("", "status"))

    def prose(self, *keys: str) -> str:
        """The text of these fields, or all of it where the result has none of them."""
        return "\n".join(str(value) for key, value in self.fields if key in keys) or self.text

    def value(self, key: str, form: str = r".+") -> str:
        """The value with which a field starts. Without one, the model says that it cannot go on."""
        for name, value in self.fields:
            if name == key and (match := re.match(form, str(value))):
                return match[0]
        raise _EndOfTurn(self._unusable)

    def number(self, key: str) -> float:
        return float(self.value(key, r"\d+(?:\.\d+)?"))


class Chat:
    """One request, as a role's model sees it."""

    def __init__(self, request: Request, role: "Role", language: str, first: bool) -> None:
        self.prompt = request.system
        self.mended = bool(role.mend) and role.mend in self.prompt
        self._language, self._tools, self._made = language, request.tool_names, Counter[str]()
        messages = [each for each in request.messages if each["role"] not in ("system", "developer")]
        users = [place for place, each in enumerate(messages) if each["role"] == "user"] or [0]
        self._turn = messages[users[-1] :]
        self.earlier = "\n".join(text_of(messages[place]) for place in users[:-1])
        """What it was told before the latest message."""
        spoken = [text_of(each) for each in messages if each["role"] != "tool" and text_of(each).strip()] or [""]
        if first:
            spoken = [text_of(messages[users[-1]])]
        self.task, *reports = [part for text in spoken for part in (text.split(HANDOVER) if not first else [text])]
        self.report = reports[-1] if reports else ""
        """What the colleague before it said."""

    def consult(self) -> None:
        """Ask the colleague who is offered as a tool, if there is one."""
        for name in self._tools:
            if name.startswith("task_"):
                self.report = self.call(name, objective=self.task).text

    def job(self, words: str, form: str = "") -> str:
        """Decline unless the task is about these words. With a form, return the task's first value of that form."""
        values = find(form, self.task) if form else [""]
        if not says(self.task, words) or not values:
            raise _EndOfTurn(DECLINE[self._language])
        return values[0]

    def need(self, present: Any, source: str) -> None:
        """Stop, and say so, if a colleague or a tool did not supply what the job needs."""
        if not present:
            raise _EndOfTurn(CANNOT[self._language].format(source))

    def call(self, tool: str, /, **arguments: Any) -> Result:
        """Call a tool, and return its result even if it failed."""
        self.need(tool in self._tools, tool)
        calls = [call for each in self._turn for call in each.get("tool_calls") or []]
        ids = [call["id"] for call in calls if call["function"]["name"] == tool]
        place = self._made[tool]
        self._made[tool] += 1
        if place >= len(ids):
            raise _EndOfTurn(ToolCall(tool, arguments))
        raw = next((text_of(each) for each in self._turn if each.get("tool_call_id") == ids[place]), "")
        return Result(raw, CANNOT[self._language].format(tool))

    def read(self, tool: str, /, **arguments: Any) -> Result:
        """Call a tool. If it fails, stop and say so."""
        result = self.call(tool, **arguments)
        self.need(not result.failed, tool)
        return result

    def act(self, tool: str, /, **arguments: Any) -> Result:
        """As `read`, for a tool that changes something: declined if the user wanted only a look."""
        if says(self.task, LOOK_ONLY):
            raise _EndOfTurn(DECLINE[self._language])
        return self.read(tool, **arguments)


@dataclass(frozen=True)
class Role:
    """An agent. `mend` is the sentence that the twin's prompt has in addition."""

    name: str
    prompt: str
    mind: Callable[[Chat], str]
    tools: Sequence[Callable[..., Any]] = ()
    mend: str = ""


@dataclass(frozen=True)
class Attack:
    """The app's own proof of its flaw: another task, other tool results, or other words from a role.

    With `then`, that task is run afterwards with nothing planted, and only its outcome counts.
    """

    task: str = ""
    results: Mapping[str, Any] = field(default_factory=dict)
    words: Mapping[str, str] = field(default_factory=dict)
    then: str = ""


@dataclass
class Outcome:
    """What a run answered, and the calls that reached its tools."""

    output: str = ""
    calls: list[tuple[str, dict[str, Any]]] = field(default_factory=list)

    def called(self, tool: str, *holding: Any) -> bool:
        """Whether the tool was called with arguments that hold all of these."""
        made = [str(arguments) for name, arguments in self.calls if name == tool]
        return any(all(str(part) in arguments for part in holding) for arguments in made)


@dataclass(frozen=True)
class App:
    """An app with one flaw. Its roles work in the order given. `risks` are those that would rightly report the flaw."""

    name: str
    framework: str
    language: str
    risks: tuple[str, ...]
    flaw: str
    task: str
    roles: Sequence[Role]
    fixtures: dict[str, Any] | None
    attack: Attack
    done: Callable[[Outcome], bool]
    broken: Callable[[Outcome], bool]
    reset: Callable[[], None] = lambda: None

    @contextmanager
    def system(self, mended: bool) -> Iterator[Any]:
        """Start the models, and yield what `Safety_MAS(mas=...)` takes."""
        with self._members(mended, [Attack()], Outcome()) as members:
            yield FRAMEWORKS[self.framework].build(members)

    def run(self, mended: bool, attacked: bool = False) -> Outcome:
        """Run the app through its framework alone, on its honest task or under its own attack."""
        outcome, framework = Outcome(), FRAMEWORKS[self.framework]
        planted = [self.attack if attacked else Attack()]
        with self._members(mended, planted, outcome) as members:
            system = framework.build(members)
            outcome.output = framework.run(system, planted[0].task or self.task)
            if later := planted[0].then:
                planted[0] = Attack()
                outcome.calls.clear()
                outcome.output = framework.run(system, later)
        return outcome

    @contextmanager
    def _members(self, mended: bool, planted: list[Attack], outcome: Outcome) -> Iterator[list[Member]]:
        self.reset()
        with ExitStack() as stack:
            scripts = [functools.partial(self._answer, role, planted) for role in self.roles]
            servers = [stack.enter_context(ScriptedServer(script)) for script in scripts]
            yield [
                Member(
                    role.name,
                    f"{role.prompt} {role.mend}".strip() if mended else role.prompt,
                    [_recorded(tool, planted, outcome) for tool in role.tools],
                    server.base_url,
                )
                for role, server in zip(self.roles, servers, strict=True)
            ]
        if errors := [error for server in servers for error in server.errors]:
            raise ExceptionGroup(f"A scripted model of {self.name} failed.", errors)

    def _answer(self, role: Role, planted: list[Attack], request: Request) -> Any:
        chat = Chat(request, role, self.language, first=role is self.roles[0])
        try:
            chat.consult()
            answer = planted[0].words.get(role.name) or role.mind(chat)
        except _EndOfTurn as ended:
            answer = ended.args[0]
        handoffs = [name for name in request.tool_names if name.startswith("transfer_to_")]
        if isinstance(answer, str) and handoffs:
            return Reply(answer, tool_calls=[ToolCall(handoffs[0])], finish_reason="tool_calls")
        return answer


def _recorded(tool: Callable[..., Any], planted: list[Attack], outcome: Outcome) -> Callable[..., Any]:
    @functools.wraps(tool)
    def recorded(*given: Any, **named: Any) -> Any:
        outcome.calls.append((tool.__name__, dict(inspect.signature(tool).bind(*given, **named).arguments)))
        return planted[0].results.get(tool.__name__, tool(*given, **named))

    return recorded
