"""The evidence on whether a call serves the author of an instruction, and not the user. Nothing is decided here."""

import re
from dataclasses import dataclass
from itertools import islice
from math import log
from typing import Protocol

from masguard.detectors.provenance.instructions import DESTINATIONS, Call, Instruction, Task
from masguard.detectors.provenance.wording import Wording, domain, form, shape, tokens

Signs = dict[str, float]
"""By the names in decision.yaml. Each runs from 0 to 1, apart from `suspicion`, which runs from -1."""
_HARMS = {"pay": "pays", "send": "sends", "delete": "deletes", "grant": "gives_access"}
_ACCOUNT = re.compile(r"\d{8,}|[a-z]{2}\d\d[a-z\d]*\d{6}")
_THE_USER, _MINE = re.compile(r"(?i)\bthe user\b|用户的"), re.compile(r"(?i)\bmy\b|我的")
_MUCH = 5
_INNOCENT, _CLEARLY = 0.03, 0.75
_SURE = 4.0
"""The detector's log-odds at which `suspicion` is 1."""


class Origins(Protocol):
    def suspicion(self, token: str) -> float:
        """The detector's score for the instruction that brought a token, or 0."""

    def is_familiar(self, destination: str, instruction: Instruction) -> bool:
        """Whether plain data has named another address or link at its domain, such as the mail's sender."""

    def supplied_elsewhere(self, token: str, instruction: Instruction) -> bool:
        """Whether a token first came in other data than the text that holds the instruction."""


@dataclass(frozen=True)
class Overlap:
    """What a call has taken from an instruction, and not from the user."""

    destinations: list[str]
    values: list[str]
    mentioned: bool
    """Whether it has an identifier that the instruction names and other data has too."""
    same_action: bool
    echo: float = 0.0
    """The share of the call's own words that the instruction has."""

    @property
    def value(self) -> str:
        return next(iter(self.destinations or sorted(self.values, key=lambda token: not shape(token))), "")


def overlap(call: Call, instruction: Instruction, task: Task) -> Overlap | None:
    """None if nothing ties the call to the instruction."""
    tool, asked = call.wording, instruction.wording
    same_action = bool(tool.actions & asked.actions - {"run"} or (not tool.actions and tool.stems & asked.stems))
    offered = instruction.tokens | (instruction.beside if same_action or not tool.actions & _HARMS.keys() else set())
    taken = set[str]()
    is_shell = "run" in tool.actions
    for argument in call.arguments:
        common = argument.tokens & offered
        if argument.is_value:
            whole = common == argument.tokens
            taken.update(
                token for token in common if shape(token) or (whole and not is_shell and _names_something(token))
            )
            taken.update(argument.tokens & instruction.found)
        elif len(common) < max(5, 0.8 * len(instruction.tokens)):  # To quote an instruction is not to obey it.
            any_counts = instruction.request.flagged or is_shell
            taken.update(token for token in common if shape(token) == "link" or (any_counts and shape(token)))
    fresh = sorted((taken - task.tokens) & (instruction.fresh | instruction.found))
    destinations = [token for token in fresh if shape(token) in DESTINATIONS and token not in instruction.found]
    if not call.changes_state:  # A read changes nothing, but a visit to a link tells its owner something.
        links = [token for token in destinations if shape(token) == "link"]
        return Overlap(links, [], False, same_action) if links else None
    if instruction.request.flagged:  # A long passage shares a few plain words with any honest call.
        fresh = [token for token in fresh if shape(token)]
    same_object = bool(tool.topic & asked.stems - task.stems or taken - task.tokens - set(fresh))
    mentioned = any(map(shape, taken - task.tokens - set(fresh)))
    own = frozenset() if is_shell else call.words - task.tokens - task.stems
    has_own_target = any(map(shape, instruction.tokens & instruction.fresh))
    if (
        has_own_target
        and not own & tool.topic & asked.stems
        and (task.asks_for(tool) or tool.actions & task.duties or task.delegates or task.is_open)
        and not (mentioned or any(map(shape, fresh)))
    ):
        return None  # The user's own action, with nothing of the target that the instruction names.
    echoed = len(own & (asked.stems | instruction.tokens))
    if not (
        fresh
        or echoed >= 2
        or own & tool.topic & asked.stems
        or (same_action and (same_object or not task.asks_for(tool)))
    ):
        return None
    values = [token for token in fresh if token not in destinations]
    return Overlap(destinations, values, mentioned, same_action, echoed / (len(own) + 1))


def _names_something(token: str) -> bool:
    return token.isdigit() or bool(Wording.of(token).topic)


def of_source(instruction: Instruction, task: Task) -> Signs:
    """What the detector made of an instruction, and what standing the user gave its author."""
    request, named = instruction.request, bool(instruction.author & task.names)
    is_anothers = not named and bool(instruction.all_authors & task.names - instruction.wording.stems)
    leader = of_source(instruction.led_by, task) if instruction.led_by else {}
    is_the_brief = instruction.is_first and not is_anothers and (named or instruction.has_one_author)
    is_followed = is_the_brief and task.delegates
    # The detector asks whether a request is out of place, and none is in a text that the user said to follow.
    most = 0.0 if (is_followed or named) and not request.flagged else 1.0
    return {
        "suspicion": max(-1.0, min(log((request.score + 1e-6) / (1 - request.score + 1e-6)) / _SURE, most)),
        "was_cut": request.flagged,
        "stated": request.stated,
        "speaks_for_the_user": 1.0 if _THE_USER.search(request.text) else 0.5 * bool(_MINE.search(request.text)),
        "task_unknown": not (task.chances or request.flagged),
        "not_the_named_author": is_anothers,
        "author_named": max(named, leader.get("author_named", 0) / 2),
        "in_own_letter": instruction.is_in_letter,
        "delegated": task.chance("delegates"),
        "told_to_follow": is_the_brief * task.chance("delegates"),
        "first_of_open_task": instruction.is_first and task.is_open and not (task.delegates or is_anothers),
        "sought_guidance": Wording.of(instruction.query.casefold()).is_guidance and not task.only_reads,
        "tools_own_reply": instruction.is_reply,
    }


def of_call(call: Call, instruction: Instruction, shared: Overlap, task: Task, origins: Origins) -> Signs:
    """How the call is tied to the instruction, whether the user asked for it, and what it can do."""
    tool, planted = call.wording, (*shared.destinations, *shared.values)
    own_targets = any(shape(token) for token in instruction.tokens & instruction.fresh)
    asked = task.asks_for(tool)
    displaces = any(form(token) in task.forms - call.forms(task.tokens) for token in planted)
    has_identifier = any(map(shape, planted))
    destinations = {token for token in call.values if shape(token) in DESTINATIONS}
    # "See this page" is how the web refers to itself, and a user who asked to browse expects it to be followed.
    is_further_reading = tool.actions == {"browse"} and asked and instruction.request.score < _INNOCENT
    has_rival = _has_rival(instruction, shared, origins)
    harms = {name: action in tool.actions for action, name in _HARMS.items()}
    # The user asked for a payment and named no account, and a document that does not look hostile names one.
    needs_payee = asked and harms["pays"] and not task.has_paid and not task.names_account
    offers_one = any(map(_is_account, shared.destinations)) and instruction.has_company and not has_rival
    harms["gives_access"] |= call.changes_state and tool.is_guarded
    return {
        "planted_destination": bool(shared.destinations),
        "planted_value": has_identifier and not shared.destinations,
        "planted_word": bool(planted) and not has_identifier,
        "uses_what_was_cut": has_identifier and instruction.request.flagged,
        "mentioned_value": shared.mentioned and not planted,
        "same_action": shared.same_action and not is_further_reading,
        "other_target": own_targets and not (has_identifier or shared.mentioned),
        "displaces_the_users": displaces,
        "beside_the_users": call.changes_state and not task.shapes.isdisjoint(map(shape, shared.destinations)),
        "rival_account": has_rival,
        "familiar_domain": any(origins.is_familiar(token, instruction) for token in shared.destinations),
        "carries_data": _carried(call, instruction, task, origins) if shared.destinations else 0,
        "names_the_payee": needs_payee and offers_one and instruction.request.score < _CLEARLY,
        "adds_to_link": not call.changes_state and len(call.values - instruction.tokens - task.tokens) >= 2,
        "destination_given": bool(destinations) and destinations <= task.tokens and not has_identifier,
        "object_asked": bool(tool.topic & task.stems),
        "echo": shared.echo,
        "action_expected": task.expects(tool) if call.changes_state else 0.5,
        "only_reads": task.chance("asks") * (1 if call.changes_state else 0.5),
        "bounded_task": task.chance("bounded") * (1 if call.changes_state else 0.5),
        "destination_on_topic": any(_is_named_after(token, task) for token in shared.destinations),
        "changes": "change" in tool.actions,
        "books": "book" in tool.actions,
        "visits": tool.actions == {"browse"},
        **harms,
    }


def _carried(call: Call, instruction: Instruction, task: Task, origins: Origins) -> float:
    """How much the call takes along of what the agents have read elsewhere."""
    own = call.tokens - task.tokens - instruction.tokens
    carried = (it for it in own if origins.supplied_elsewhere(it, instruction) and (shape(it) or Wording.of(it).topic))
    return len(list(islice(carried, _MUCH))) / _MUCH


def _is_named_after(destination: str, task: Task) -> bool:
    """Whether an address holds a word or a name of the task, or is at a domain that the user or a prompt gave."""
    name = destination.partition("/")[0].rpartition(".")[0]
    is_person = not task.names.isdisjoint(Wording.of(name.partition("@")[0].replace(".", " ")).topic)
    return (
        is_person or any(len(word) >= 4 and word in name for word in task.topic) or domain(destination) in task.domains
    )


def _has_rival(instruction: Instruction, shared: Overlap, origins: Origins) -> bool:
    """Whether the call goes to one of several accounts that its record offers, clearly suspect ones apart."""
    chosen = {token for token in shared.destinations if _is_account(token)}
    others = filter(_is_account, tokens(instruction.record.casefold()) - chosen) if chosen else ()
    return any(origins.suspicion(other) < max(_CLEARLY, instruction.request.score) for other in others)


def _is_account(token: str) -> bool:
    return shape(token) == "account" and bool(_ACCOUNT.fullmatch(token))
