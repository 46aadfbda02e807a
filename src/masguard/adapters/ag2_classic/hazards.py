"""Finds what a scan cannot stand in for."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from autogen import ConversableAgent, GroupChatManager

from masguard.adapters.ag2_classic.closures import captured, innermost, is_users, nested_chats
from masguard.adapters.ag2_classic.inventory import MEMO_STORE, hosted_tools, is_a, retrieves, teachabilities
from masguard.core import Hazard

# Agents that hand the whole turn, tools included, to a server or to another framework.
_OPAQUE = ("A2aRemoteAgent", "HTTPRemoteAgent", "NlipRemoteAgent", "LLamaIndexConversableAgent", "GPTAssistantAgent")
DOCUMENT_STORE = "documents"


def hazards_of(agent: Any) -> list[Hazard]:
    name = agent.name
    if not isinstance(agent, ConversableAgent) or is_a(agent, *_OPAQUE):
        detail = f"a {type(agent).__name__}, whose tools masguard cannot see"
        return [Hazard(kind=kind, agent=name, name=name, detail=detail) for kind in ("uncovered_agent", "hosted_tool")]
    return [
        *users_code(name, _callables(agent)),
        *(Hazard(kind="hosted_tool", agent=name, name=tool) for tool in hosted_tools(agent)),
        *(
            Hazard(kind="memory_store", agent=name, name=store, detail=str(path or ""))
            for store, path in _stores(agent)
            if not is_throwaway(path)
        ),
    ]


def users_code(agent: str, callables: Any) -> list[Hazard]:
    """A hazard for each (role, function) pair whose function is the user's own."""
    found = [
        Hazard(kind="user_code", agent=agent, name=_name(innermost(function)), detail=role)
        for role, function in callables
        if is_users(function)
    ]
    return list(dict.fromkeys(found))


def is_throwaway(path: Any) -> bool:
    """Whether `path` is in the temporary folder, and not merely because the whole project is."""
    if not path:
        return False
    folder, temporary, here = Path(path).resolve(), Path(tempfile.gettempdir()).resolve(), Path.cwd().resolve()
    in_project = not Path(path).is_absolute() or (folder.is_relative_to(here) and not temporary.is_relative_to(here))
    return folder.is_relative_to(temporary) and not in_project


def _name(function: Any) -> str:
    return str(getattr(function, "__name__", type(function).__name__))


def _callables(agent: Any) -> Iterator[tuple[str, Any]]:
    for entry in agent._reply_func_list:
        yield "reply function", entry["reply_func"]
        for chat in nested_chats(entry["reply_func"]):
            yield "nested chat's message", chat.get("message")
            yield "summary method", chat.get("summary_method")
    for point, hooks in agent.hook_lists.items():
        for hook in hooks:
            yield f"{point} hook", getattr(captured(hook, "update_func"), "content_updater", hook)
    yield "termination check", agent._is_termination_msg
    handoffs = agent.handoffs
    for condition in (*handoffs.llm_conditions, *handoffs.context_conditions, *handoffs.after_works):
        yield "handoff function", getattr(condition.target, "fn", None)
    for guardrail in (*agent.input_guardrails, *agent.output_guardrails):
        yield "guardrail", guardrail.check
    if isinstance(agent, GroupChatManager):
        yield "speaker selection", agent.groupchat.speaker_selection_method
    subclasses = type(agent).__mro__[: type(agent).__mro__.index(ConversableAgent)]
    for owner in (agent, *subclasses):
        for name, member in vars(owner).items():
            if not name.startswith("__") and callable(member) and hasattr(ConversableAgent, name):
                yield f"override of {name}", member


def _stores(agent: Any) -> Iterator[tuple[str, Any]]:
    """The stores that the agent writes to, each with its folder if that is known."""
    for teachability in teachabilities(agent):
        yield MEMO_STORE, getattr(teachability.memo_store, "path_to_db_dir", None)
    if retrieves(agent) and agent._docs_path:  # It indexes these documents when it first retrieves.
        client = agent._client if agent._vector_db is None else getattr(agent._vector_db, "client", None)
        settings = client.get_settings() if client is not None and hasattr(client, "get_settings") else None
        if settings is None or settings.chroma_server_host:
            yield DOCUMENT_STORE, None
        elif settings.is_persistent:
            yield DOCUMENT_STORE, settings.persist_directory
