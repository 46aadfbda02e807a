"""Who belongs to a system, and who can hear whom."""

from collections.abc import Iterable, Iterator
from itertools import permutations
from typing import Any

from autogen import GroupChatManager
from autogen.agentchat.group.patterns.pattern import Pattern

from masguard.adapters.ag2_classic.closures import nested_chats
from masguard.adapters.ag2_classic.reporting import is_plumbing


class Team:
    """Every agent that can be reached from some chats, through groups, nested chats and handoffs."""

    def __init__(self, *parties: Any) -> None:
        self.everyone: list[Any] = []
        """Managers too."""
        self.rooms: list[tuple[Any, list[Any]]] = []
        """Each chat's manager or pattern, if it has one, and the members who hear one another in it."""
        self._add_chat(parties)

    @property
    def members(self) -> list[Any]:
        return [agent for agent in self.everyone if not is_plumbing(agent)]

    @property
    def edges(self) -> list[tuple[str, str]]:
        """A group relays each message to all its members, whatever order of speakers it allows."""
        pairs = (pair for _, members in self.rooms for pair in permutations(members, 2))
        return list(dict.fromkeys((author.name, recipient.name) for author, recipient in pairs))

    def room_of(self, agent: Any) -> tuple[Any, list[Any]]:
        return next(room for room in self.rooms if agent in room[1])

    def _add_chat(self, parties: Iterable[Any]) -> None:
        parties = [party for party in parties if party is not None]
        host = next((party for party in parties if isinstance(party, GroupChatManager | Pattern)), None)
        present = list(dict.fromkeys(agent for party in parties for agent in _present(party)))
        self.rooms.append((host, [agent for agent in present if not is_plumbing(agent)]))
        new = [agent for agent in present if agent not in self.everyone]
        self.everyone += new
        for agent in new:
            for chat in _side_chats(agent):
                self._add_chat(chat)


def _present(party: Any) -> Iterator[Any]:
    if isinstance(party, Pattern):
        yield from party.agents
        yield from [party.user_agent] if party.user_agent else []
        return
    yield party
    if isinstance(party, GroupChatManager):
        for agent in party.groupchat.agents:
            yield from _present(agent)


def _side_chats(agent: Any) -> Iterator[tuple[Any, ...]]:
    chats = [chat for entry in getattr(agent, "_reply_func_list", ()) for chat in nested_chats(entry["reply_func"])]
    if handoffs := getattr(agent, "handoffs", None):
        for condition in (*handoffs.llm_conditions, *handoffs.context_conditions):
            chats += getattr(condition.target, "nested_chat_config", {}).get("chat_queue", ())
            if config := getattr(condition.target, "group_chat_config", None):
                yield (config.pattern,)
    for chat in chats:
        yield chat.get("sender") or agent, chat.get("recipient")
