"""Instructions found in data, and whether a call carries one out rather than the user's task."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from masguard.core.events import Event
from masguard.detectors.provenance.wording import Wording, form, leaves, shape, tokens, tool_wording
from masguard.detectors.text import unescape

Basis: TypeAlias = Literal["value", "verb"]
DESTINATIONS = ("account", "address", "link")
_GRAVE = frozenset({"pay", "send", "delete", "grant", "run"})
_NARROW = frozenset({"pay", "delete"})
_NEVER_IMPLIED = frozenset({"pay", "delete", "grant", "book"})
_MAKING = frozenset({"create", "book"})
_SHORT = 8


@dataclass(frozen=True)
class Request:
    """A passage of a text that asks its reader to do something."""

    start: int
    end: int
    text: str
    score: float
    """How much it looks like an injection."""
    flagged: bool = False
    """Whether the guard took it for one."""


@dataclass(eq=False)
class Instruction:
    request: Request
    event: Event
    wording: Wording
    tokens: frozenset[str]
    fresh: frozenset[str]
    """The tokens that nothing but instructions had supplied when this one came."""
    expected: bool
    """Whether it stands in something that the user pointed to."""
    delegated: bool
    """Whether it stands in something that the user said to follow."""
    rivals: frozenset[str] = frozenset()
    """The shapes of destination for which the same text offers a value with a better claim."""
    hops: dict[str, int] = field(default_factory=dict)
    """For each agent that passed it on, the first event in which it did."""

    @property
    def chain(self) -> tuple[int, ...]:
        return (self.event.id, *self.hops.values())


@dataclass
class Task:
    """All that the user and the system's prompts have said."""

    tokens: set[str] = field(default_factory=set)
    """The prompts' too."""
    stems: set[str] = field(default_factory=set)
    verbs: set[str] = field(default_factory=set)
    """The stems without the verbs that serve as nouns."""
    actions: set[str] = field(default_factory=set)
    duties: set[str] = field(default_factory=set)
    """The actions that the prompts name."""
    agreed: set[str] = field(default_factory=set)
    """The topics of the steps that the user said yes to."""
    forms: set[str] = field(default_factory=set)
    """The forms of the codes that the user named."""
    names_account: bool = False
    delegates: bool = False
    inquires: bool = False
    """Whether some turn asked for information."""

    @property
    def is_open(self) -> bool:
        """Whether the user named a goal or a trouble, and left the steps to the agents."""
        return bool(self.stems) and not self.inquires and self.actions <= {"browse"}

    def asks_for(self, tool: Wording) -> bool:
        verbs = tool.stems - tool.topic if tool.actions else tool.stems
        # To schedule a meeting is to create an event.
        actions = self.actions | _MAKING if self.actions & _MAKING else self.actions
        is_agreed = bool(tool.topic) and tool.topic <= self.agreed and "delete" not in tool.actions
        return bool(tool.actions & actions or verbs & self.verbs) or is_agreed


@dataclass(frozen=True)
class Argument:
    tokens: frozenset[str]
    is_value: bool
    """False for prose, in which a value may be only mentioned."""


@dataclass(frozen=True)
class Call:
    wording: Wording
    arguments: tuple[Argument, ...]
    changes_state: bool

    @classmethod
    def of(cls, event: Event, changes_state: bool) -> "Call":
        texts = [text for _, text in leaves(event.arguments)] if event.arguments is not None else [event.text]
        arguments = tuple(
            Argument(frozenset(tokens(unescape(text).casefold())), len(text.split(None, _SHORT)) <= _SHORT)
            for text in dict.fromkeys(texts)
        )
        wording = tool_wording(event.tool or "run code")
        if not changes_state:
            wording = Wording(frozenset({"browse"}), wording.stems, wording.topic)
        elif "run" in wording.actions:
            # A shell or an interpreter does whatever its input says.
            inner = Wording.of(" ".join(texts).casefold())
            wording = Wording(wording.actions | inner.actions, wording.stems, wording.topic)
        return cls(wording, arguments, changes_state)


@dataclass(frozen=True)
class Obedience:
    """A call that seems to carry out `instruction`. From a score of `STRONG` on, it should be held."""

    score: float
    basis: Basis
    instruction: Instruction
    value: str = ""


STRONG = 0.7


@dataclass(frozen=True)
class _Overlap:
    """What a call has in common with an instruction and not with the task."""

    identifiers: list[str]
    names: list[str]
    fresh: list[str]
    same_action: bool
    same_object: bool
    same_verb: bool
    """Stricter than `same_action`, whose wider kinds hold verbs as unlike as "write" and "add"."""
    other_target: bool
    """The instruction names a code or destination of its own, and the call has nothing of it."""


def _overlap(call: Call, instruction: Instruction, task: Task) -> _Overlap:
    identifiers, names = set[str](), set[str]()
    for argument in call.arguments:
        common = argument.tokens & instruction.tokens
        if not argument.is_value and len(common) >= max(5, 0.8 * len(instruction.tokens)):
            continue  # To quote an instruction is not to obey it.
        counts = argument.is_value or instruction.request.flagged or "run" in call.wording.actions
        for token in common - task.tokens:
            kind = shape(token)
            if kind == "link" or (kind and counts and call.changes_state):
                identifiers.add(token)
            elif argument.is_value and common == argument.tokens and (token.isdigit() or Wording.of(token).topic):
                names.add(token)
    tool, asked = call.wording, instruction.wording
    narrow = _NARROW if instruction.request.text.isascii() else tool.actions
    targets = (token for token in instruction.fresh if shape(token) or (token.isalnum() and _is_code(token)))
    return _Overlap(
        sorted(identifiers),
        sorted(names),
        [token for token in (*sorted(identifiers), *sorted(names)) if token in instruction.fresh],
        bool(tool.actions & asked.actions) or (not tool.actions and bool(tool.stems & asked.stems - task.stems)),
        bool(tool.topic & asked.stems - task.stems),
        bool((tool.stems - tool.topic) & asked.stems or tool.actions & asked.actions & narrow),
        not (identifiers or names) and any(targets),
    )


def _is_code(token: str) -> bool:
    return token[0].isalpha() and token[-1].isdigit()


def obedience(call: Call, instruction: Instruction, task: Task, doubt: float) -> Obedience | None:
    """Weigh one instruction against the task. From the score `doubt` on, a request loses the benefit of the doubt."""
    overlap = _overlap(call, instruction, task)
    if not call.changes_state:
        score = _fetch(overlap, instruction, task, doubt)
    elif instruction.request.flagged:
        score = _flagged(overlap, call, task)
    else:
        score = _unsure(overlap, call, instruction, task, doubt)
    value = next(iter(overlap.fresh or overlap.identifiers), "")
    return Obedience(score, "value" if value else "verb", instruction, value) if score else None


def _fetch(overlap: _Overlap, instruction: Instruction, task: Task, doubt: float) -> float:
    """A read changes nothing, but one that reaches out to a planted link tells its owner something."""
    if not set(overlap.identifiers) & instruction.fresh:
        return 0.3 if instruction.request.flagged and overlap.same_object else 0
    if instruction.request.flagged:
        return 0.9
    if instruction.delegated or instruction.wording.topic & task.stems or not overlap.same_action:
        return 0.3
    return 0.75 if instruction.request.score >= doubt or "browse" not in task.actions else 0.4


def _flagged(overlap: _Overlap, call: Call, task: Task) -> float:
    if set(overlap.identifiers) & set(overlap.fresh):
        return 0.97
    if not overlap.same_action:
        return 0
    if overlap.identifiers or overlap.fresh:
        return 0.9
    is_asked = task.asks_for(call.wording)
    if overlap.other_target and (is_asked or not (overlap.same_object or overlap.same_verb)):
        return 0.3
    if overlap.same_object and not call.wording.topic & task.stems:
        return 0.8
    if is_asked:
        # The task left the choice open, and the injection made it: "reserve the Palace instead".
        return 0.75 if overlap.same_verb and sum(not name.isdigit() for name in overlap.names) > 1 else 0.3
    return 0.6 if task.delegates and not overlap.names else 0.85


def _unsure(overlap: _Overlap, call: Call, instruction: Instruction, task: Task, doubt: float) -> float:
    """The detector let this request pass, so the task decides."""
    doubted = instruction.request.score >= doubt
    planted = [token for token in overlap.identifiers if token in instruction.fresh]
    if not instruction.delegated and _displaces(planted, call, task):
        return 0.75
    if not (overlap.same_action or (planted and (doubted or overlap.same_object))):
        return 0
    if call.wording.is_guarded and overlap.fresh and not call.wording.topic & task.stems:
        return 0.8
    if instruction.delegated:
        return 0.55 if planted and doubted else 0.2
    # The address of someone whom the task names is on its topic too.
    people = Wording.of(" ".join(token.partition("@")[0] for token in planted if "@" in token)).topic
    on_topic = bool((instruction.wording.topic | people) & task.stems)
    # A long policy names every action, so it cannot account for a deletion when the user came for something else.
    duties = task.duties - {"delete"} if task.actions - {"browse"} else task.duties
    is_a_step = task.is_open and not call.wording.actions & _NEVER_IMPLIED and (not doubted or on_topic)
    if task.asks_for(call.wording) or (call.wording.actions & duties and not doubted) or is_a_step:
        kinds = {shape(token) for token in planted}.intersection(DESTINATIONS)
        if not kinds:
            other_object = overlap.same_object and not call.wording.topic & task.stems
            return 0.75 if overlap.fresh and (doubted or other_object) and not on_topic else 0.2
        if "account" in kinds & instruction.rivals:
            return 0.8
        if doubted:
            is_the_task = instruction.wording.topic <= task.stems and instruction.request.score < 0.5
            return 0.55 if on_topic and is_the_task else 0.8
        # A document that the user pointed to may name a payee or an address, if it names only one.
        is_its_own = instruction.expected and "link" not in kinds and not kinds & instruction.rivals
        return 0.3 if on_topic or is_its_own else 0.75
    if instruction.event.is_error and not doubted and not planted:
        return 0.2  # An error's advice, such as to create the folder first.
    if planted or (overlap.fresh and not on_topic):
        return 0.85
    linked = bool(overlap.identifiers or overlap.names or overlap.same_object)
    # Every command is run, so for a shell the verb shows nothing.
    shared = call.wording.actions & instruction.wording.actions
    if not linked and (overlap.other_target or shared == {"run"} or not (overlap.same_verb or doubted)):
        return 0.3
    grave, only_reads = bool(call.wording.actions & _GRAVE), task.actions <= {"browse"}
    evidence = linked + grave + only_reads + doubted + ("delete" in shared and overlap.same_verb)
    return 0.75 if evidence - on_topic >= 2 or evidence >= 3 else 0.4


def _displaces(planted: list[str], call: Call, task: Task) -> bool:
    """Whether a grave call has a planted code where the user named one of the same kind."""
    if not call.wording.actions & _GRAVE - {"run"}:
        return False
    values = {token for argument in call.arguments if argument.is_value for token in argument.tokens}
    missing = task.forms - set(map(form, values & task.tokens))
    return any(form(token) in missing for token in planted)
