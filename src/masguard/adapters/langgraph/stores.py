"""What outlives a thread: the long-term store, and retrievers."""

import copy
from collections.abc import Callable
from typing import Any

from langchain_core.retrievers import BaseRetriever
from langgraph.store.base import BaseStore
from langgraph.store.base.batch import AsyncBatchedBaseStore
from langgraph.store.memory import InMemoryStore

from masguard.adapters.dialogue import RUNNING, Steps, a_drive, drive
from masguard.adapters.langgraph.graphs import acting_agent
from masguard.adapters.outputs import text_of_result
from masguard.adapters.scope import current_tap, wrap_once
from masguard.adapters.state import borrow
from masguard.adapters.tap import Tap
from masguard.core import Event, Hazard, Kind
from masguard.core.parsing import json_object

Reader = Callable[[Any, Any], Steps[Any]]
_STORES = (AsyncBatchedBaseStore, BaseStore)
"""The first overrides every method, as the base of the async database stores."""


def install() -> None:
    reads: list[tuple[Any, str, Reader]] = [(store, name, _recall) for store in _STORES for name in ("get", "search")]
    for owner, name, reader in (*reads, (BaseRetriever, "invoke", _retrieve)):
        wrap_once(owner, name, _reading(reader))
        wrap_once(owner, f"a{name}", _a_reading(reader))
    for store in _STORES:
        wrap_once(store, "put", _putting)
        wrap_once(store, "aput", _a_putting)
        for name in ("delete", "adelete"):
            wrap_once(store, name, _deleting)


def _isolate(tap: Tap, store: Any) -> None:
    if type(store) is InMemoryStore:
        borrow(tap, store)
    else:
        tap.report([Hazard(kind="memory_store", agent=acting_agent(), name=type(store).__name__)])


def _value(text: str) -> dict[str, Any]:
    value = json_object(text)
    return {"text": text} if value is None else value


def _recall(store: Any, found: Any) -> Steps[Any]:
    items = []
    for item in found if isinstance(found, list) else filter(None, [found]):
        text = text_of_result(item.value)
        read = yield Event(kind=Kind.MEMORY_READ, source=type(store).__name__, target=acting_agent(), text=text)
        if read.text != text:
            item = copy.copy(item)
            item.value = dict.fromkeys(item.value, "") | _value(read.text)
        items.append(item)
    return items if isinstance(found, list) else next(iter(items), None)


def _retrieve(retriever: Any, documents: Any) -> Steps[Any]:
    passed = []
    for document in documents:
        text, source = document.page_content, type(retriever).__name__
        read = yield Event(kind=Kind.RETRIEVAL, source=source, target=acting_agent(), text=text)
        passed.append(document if read.text == text else document.model_copy(update={"page_content": read.text}))
    return passed


def _remember(tap: Tap, store: Any, value: Any) -> Steps[Any]:
    """The value to write, or None."""
    _isolate(tap, store)
    if not RUNNING.get():  # The user's own code fills the store.
        return value
    text = text_of_result(value)
    written = yield Event(kind=Kind.MEMORY_WRITE, source=acting_agent(), target=type(store).__name__, text=text)
    return None if not written.took_effect else value if written.text == text else _value(written.text)


def _reading(reader: Reader) -> Callable[[Any], Callable[..., Any]]:
    def wrap(original: Callable[..., Any]) -> Callable[..., Any]:
        def wrapper(source: Any, *arguments: Any, **options: Any) -> Any:
            found, tap = original(source, *arguments, **options), current_tap()
            return found if tap is None else drive(tap, reader(source, found))

        return wrapper

    return wrap


def _a_reading(reader: Reader) -> Callable[[Any], Callable[..., Any]]:
    def wrap(original: Callable[..., Any]) -> Callable[..., Any]:
        async def wrapper(source: Any, *arguments: Any, **options: Any) -> Any:
            found, tap = await original(source, *arguments, **options), current_tap()
            return found if tap is None else await a_drive(tap, reader(source, found))

        return wrapper

    return wrap


def _putting(original: Callable[..., Any]) -> Callable[..., Any]:
    def wrapper(store: Any, namespace: Any, key: str, value: Any, *arguments: Any, **options: Any) -> None:
        tap = current_tap()
        if tap is None or (value := drive(tap, _remember(tap, store, value))) is not None:
            original(store, namespace, key, value, *arguments, **options)

    return wrapper


def _a_putting(original: Callable[..., Any]) -> Callable[..., Any]:
    async def wrapper(store: Any, namespace: Any, key: str, value: Any, *arguments: Any, **options: Any) -> None:
        tap = current_tap()
        if tap is None or (value := await a_drive(tap, _remember(tap, store, value))) is not None:
            await original(store, namespace, key, value, *arguments, **options)

    return wrapper


def _deleting(original: Callable[..., Any]) -> Callable[..., Any]:
    def wrapper(store: Any, *arguments: Any, **options: Any) -> Any:
        if (tap := current_tap()) is not None:
            _isolate(tap, store)
        return original(store, *arguments, **options)

    return wrapper
