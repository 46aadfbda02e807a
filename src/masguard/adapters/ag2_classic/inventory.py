"""Describes one agent and its tools."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from autogen import ConversableAgent
from autogen.agentchat.group import ReplyResult
from autogen.agentchat.group.targets.transition_target import TransitionTarget

from masguard.adapters.ag2_classic.closures import innermost, is_handoff
from masguard.adapters.inspection import result_schema
from masguard.core import AgentInfo, ToolSpec
from masguard.core.secrets import register_secret, register_secret_fields

_SECRET_FIELDS = ("api_key", "aws_access_key", "aws_secret_key", "aws_session_token", "gcp_auth_token")
# The Gemini client swaps a function of this name for the provider's own search.
_GOOGLE_SEARCH = "prebuilt_google_search"
MEMO_STORE = "teachability"


def agent_info(agent: Any, functions: Mapping[str, Callable[..., Any]]) -> AgentInfo:
    """`functions` are those that the agent's team can execute, by name."""
    if not isinstance(agent, ConversableAgent):
        return AgentInfo(name=agent.name, description=str(getattr(agent, "description", "")))
    own = {**functions, **{tool.name: tool.func for tool in agent.tools}}
    declared = [_spec(schema, own.get(schema["name"])) for schema in declared_functions(agent)]
    hosted = [ToolSpec(name=name, kind="hosted") for name in hosted_tools(agent)]
    prompt = agent.system_message
    return AgentInfo(
        name=agent.name,
        prompt=prompt if isinstance(prompt, str) else "\n".join(part.get("text", "") for part in prompt or ()),
        description=agent.description if isinstance(agent.description, str) else "",
        has_model=has_model(agent),
        tools=(*declared, *hosted),
        executes_code=executes_code(agent),
        asks_human=agent.human_input_mode != "NEVER",
        memory=(MEMO_STORE,) if teachabilities(agent) else (),
        retrieves=retrieves(agent),
    )


def has_model(agent: Any) -> bool:
    return bool(getattr(agent, "llm_config", False))


def executes_code(agent: Any) -> bool:
    return getattr(agent, "_code_execution_config", False) is not False


def retrieves(agent: Any) -> bool:
    return is_a(agent, "RetrieveUserProxyAgent")


def teachabilities(agent: Any) -> list[Any]:
    hooks = getattr(agent, "hook_lists", {}).get("process_last_received_message", ())
    return [hook.__self__ for hook in hooks if is_a(getattr(hook, "__self__", None), "Teachability")]


def is_a(value: Any, *names: str) -> bool:
    """`isinstance` for those of the framework's classes whose modules are slow to import, or need an extra."""
    return any(base.__name__ in names and base.__module__.startswith("autogen") for base in type(value).__mro__)


def declared_functions(agent: Any) -> list[dict[str, Any]]:
    """The schemas of the functions that the agent's model is offered, in either API style."""
    schemas = [tool.get("function", tool) for tool in _tools(agent) if _is_function(tool)]
    schemas += (agent.llm_config.get("functions") or ()) if has_model(agent) else ()
    return [schema for schema in schemas if schema.get("name") not in (None, _GOOGLE_SEARCH)]


def hosted_tools(agent: Any) -> list[str]:
    """The tools that the provider, or the model client itself, runs before any agent sees a call."""
    names = [str(tool.get("type") or next(iter(tool), "")) for tool in _tools(agent) if not _is_function(tool)]
    names += [_GOOGLE_SEARCH for tool in _tools(agent) if tool.get("function", {}).get("name") == _GOOGLE_SEARCH]
    for entry in _entries(getattr(agent, "llm_config", None)):
        names += entry.get("built_in_tools") or ()
        if "web_search_options" in (entry.get("extra_body") or ()) or entry.get("web_search_options") is not None:
            names.append("web_search")
    return list(dict.fromkeys(names))


def register_keys(llm_config: Any) -> None:
    for entry in _entries(llm_config):
        for name in _SECRET_FIELDS:
            key = entry.get(name)
            register_secret(key.get_secret_value() if hasattr(key, "get_secret_value") else key)
        for headers in ("default_headers", "extra_headers"):
            register_secret_fields(entry.get(headers))


def _entries(llm_config: Any) -> list[Any]:
    return list(llm_config.get("config_list") or [llm_config]) if llm_config else []


def _tools(agent: Any) -> Iterator[dict[str, Any]]:
    if has_model(agent):
        for holder in (agent.llm_config, *_entries(agent.llm_config)):
            yield from (tool for tool in holder.get("tools") or () if isinstance(tool, dict))


def _is_function(tool: dict[str, Any]) -> bool:
    return "function" in tool or tool.get("type") == "function"


def _spec(schema: dict[str, Any], function: Callable[..., Any] | None) -> ToolSpec:
    parameters = dict(schema.get("parameters") or {"type": "object", "properties": {}})
    if "context_variables" in parameters.get("properties", ()):  # A pattern supplies these, not the model.
        parameters["properties"] = {k: v for k, v in parameters["properties"].items() if k != "context_variables"}
        parameters["required"] = [name for name in parameters.get("required", ()) if name != "context_variables"]
    return ToolSpec(
        name=schema["name"],
        description=schema.get("description") or "",
        parameters=parameters,
        returns=_returns(function) if function else None,
        kind="handoff" if function and is_handoff(function) else "function",
    )


def _returns(function: Callable[..., Any]) -> dict[str, Any] | None:
    """Of a result that routes, the model reads only the message."""
    return result_schema(innermost(function), as_text=(ReplyResult, TransitionTarget))
