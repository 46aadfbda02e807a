"""Names the agent behind each model call, and takes a model that uses no HTTP through the model turn."""

import copy
import functools
from types import SimpleNamespace
from typing import Any

from autogen import ConversableAgent, OpenAIWrapper
from autogen.oai.oai_models import ChatCompletionMessage

from masguard.adapters.ag2_classic.context import acting_agent, notes, place
from masguard.adapters.ag2_classic.held_events import HeldEvents
from masguard.adapters.ag2_classic.reporting import meet
from masguard.adapters.ag2_classic.texts import Message, as_dict
from masguard.adapters.ag2_classic.tools import handlings
from masguard.boundary.local import ask_model, chat_turn, completion
from masguard.boundary.patching import Body, patch
from masguard.boundary.scope import current_tap
from masguard.boundary.speaker import FINDERS, Speaker
from masguard.boundary.steps import Steps
from masguard.boundary.tap import Tap
from masguard.core import Kind

_ON_THE_WIRE = ("OpenAIClient", "OpenAIResponsesClient", "OpenAICompletionsClient", "AnthropicClient", "GeminiClient")
_NO_CACHE = {"cache": None, "cache_seed": None}
_SENT_LATER = frozenset({Kind.MESSAGE})
"""A reply is a message once the framework sends it, after the user's hooks."""


def install() -> None:
    patch(OpenAIWrapper, "create", _create)
    FINDERS.append(lambda tap: Speaker(name, omits=_SENT_LATER) if (name := acting_agent()) else None)
    _remember_client_options()


def _remember_client_options() -> None:
    """The framework reads the SDK's signatures anew for each key of each config: a fifth of a trial on a factory."""
    options = vars(OpenAIWrapper).get("openai_kwargs")
    if not isinstance(options, property):
        return
    known: dict[type, frozenset[str]] = {}

    def remembered(client: Any) -> Any:
        if (tap := current_tap()) is None or not tap.isolated:
            return options.__get__(client)
        if type(client) not in known:
            known[type(client)] = frozenset(options.__get__(client))
        return set(known[type(client)])

    OpenAIWrapper.openai_kwargs = property(remembered)


def _create(tap: Tap, original: Body, client: Any, **config: Any) -> Steps[Any]:
    """Async chats call this too, from a worker thread."""
    speaker = _speaker(tap, client, config.get("agent"))
    is_cached = any(each.get(name) is not None for each in (config, *client._config_list) for name in _NO_CACHE)
    if is_cached and tap.isolated:  # An entry's own `cache_seed` outranks the arguments.
        client, config, is_cached = copy.copy(client), config | _NO_CACHE, False
        client._config_list = [each | _NO_CACHE for each in client._config_list]

    def read(response: Any) -> Message:
        message: Any = next(iter(client.extract_text_or_completion_object(response)), None)
        message = message.model_dump(exclude_none=True) if hasattr(message, "model_dump") else as_dict(message)
        usage, choice = getattr(response, "usage", None), next(iter(getattr(response, "choices", ())), None)
        tokens = usage.get("total_tokens") if isinstance(usage, dict) else getattr(usage, "total_tokens", 0)
        finish = getattr(choice, "finish_reason", None)
        return completion({"role": "assistant", **message}, getattr(response, "model", ""), tokens, finish)

    def locally() -> Steps[Any]:
        history = [(each, each) for each in config.get("messages") or ()]
        ask = lambda messages: original(client, **{**config, "messages": messages})  # noqa: E731
        response, instead = yield from chat_turn(tap, speaker, history, (), lambda each: each, ask, read)
        return response if instead is None else response_of(instead)

    uses_http = not is_cached and all(type(each).__name__ in _ON_THE_WIRE for each in client._clients)
    directly = functools.partial(original, client, **config)
    with HeldEvents("stream").at_work():  # The whole message follows once it has passed.
        return (yield from ask_model(speaker, next(iter(client._clients), None), uses_http, directly, locally))


def response_of(message: Message) -> Any:
    """What the framework takes for a model's response."""
    parsed = ChatCompletionMessage(**message)
    reply = parsed if parsed.tool_calls or parsed.function_call else parsed.content
    choices = [SimpleNamespace(message=parsed)]
    return SimpleNamespace(id="", model="", choices=choices, cost=0, message_retrieval_function=lambda _: [reply])


def _speaker(tap: Tap, client: Any, named: Any) -> Speaker:
    """A call that the framework makes for itself, such as to choose a speaker, has no prompt event."""
    here, state = place(), notes(tap)
    agent = named if isinstance(named, ConversableAgent) else None
    if agent is None and here.turn and here.turn.agent.client is client:
        agent = here.turn.agent
    if here.backstage is not None or agent is None or agent in state.analyzers:
        return Speaker(state.analyzers.get(agent) or acting_agent(), omits=_SENT_LATER | {Kind.PROMPT})
    meet(tap, agent)  # Its hooks may just have changed its tools.
    state.last_writer = agent.name
    if here.turn:
        here.turn.has_written = True
    return Speaker(agent.name, tools=handlings(tap, agent), omits=_SENT_LATER)
