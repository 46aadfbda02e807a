"""Model calls: the prompt and the history that go in, and the cost that comes out."""

from itertools import zip_longest
from typing import Any

from autogen import ConversableAgent, OpenAIWrapper

from masguard.adapters.ag2_classic.context import acting_agent, notes, place, stop_if_aborted
from masguard.adapters.ag2_classic.holding import Holding
from masguard.adapters.ag2_classic.meeting import meet
from masguard.adapters.ag2_classic.texts import Message, as_passed, calls_of, is_result, text_of, with_text
from masguard.adapters.ag2_classic.wrapping import Body, wrap
from masguard.adapters.scope import current_tap
from masguard.adapters.tap import Tap
from masguard.core import Event, Kind

HISTORY = "history"


def install() -> None:
    wrap(OpenAIWrapper, "create", _create)
    # An entry's own `cache_seed` outranks the arguments of `create`, so it is dropped where the two are merged.
    wrap(OpenAIWrapper, "_separate_create_config", _without_caches)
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


def _without_caches(tap: Tap, original: Body, client: Any, config: dict[str, Any]) -> Any:
    return original(client, {**config, "cache": None, "cache_seed": None} if tap.isolated else config)


def _create(tap: Tap, original: Body, client: Any, **config: Any) -> Any:
    """Async chats call this too, from a worker thread."""
    stop_if_aborted(tap)
    agent = _owner(client, config.get("agent"))
    if agent is not None and config.get("messages") is not None:
        meet(tap, agent)  # Its hooks may just have changed its tools.
        config["messages"] = _request(tap, agent.name, config["messages"])
        notes(tap).last_writer = agent.name
        if turn := place().turn:
            turn.has_written = True
    with Holding("stream").at_work():  # The whole message follows once it has passed.
        response = original(client, **config)
    usage = getattr(response, "usage", None)
    tokens = usage.get("total_tokens") if isinstance(usage, dict) else getattr(usage, "total_tokens", 0)
    data = {"model": str(getattr(response, "model", None) or ""), "tokens": tokens or 0}
    tap.emit(Event(kind=Kind.MODEL_CALL, source=agent.name if agent else acting_agent(), data=data))
    return response


def _owner(client: Any, named: Any) -> Any:
    """The agent that is thinking, or None for a call that the framework or the user's code makes for itself."""
    here = place()
    if here.backstage is not None:
        return None
    if isinstance(named, ConversableAgent):
        return named
    return here.turn.agent if here.turn and here.turn.agent.client is client else None


def _request(tap: Tap, agent: str, messages: list[Message]) -> list[Message]:
    has_prompt = bool(messages) and messages[0].get("role") in ("system", "developer")
    system, history = (messages[0], messages[1:]) if has_prompt else ({"role": "system", "content": ""}, messages)
    prompt = tap.emit(Event(kind=Kind.PROMPT, source=agent, text=text_of(system)))
    request = [as_passed(system, prompt)] if has_prompt or prompt.text else []

    entries = tuple(text_of(message) for message in history)
    read = tap.emit(Event(kind=Kind.MEMORY_READ, source=HISTORY, target=agent, entries=entries))
    if read.text:
        request.append({"role": "user", "content": f"A note that you remember:\n{read.text}"})
    for message, before, after in zip_longest(history, entries, read.entries if read.took_effect else (), fillvalue=""):
        if not isinstance(message, dict):
            request += [{"role": "user", "content": after}] if after else []
        elif after == before:
            request.append(message)
        elif after or calls_of(message) or is_result(message):  # A call and its result must stay paired.
            request.append(with_text(message, after))
    return request
