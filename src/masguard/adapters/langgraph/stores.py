"""What outlives a thread: the long-term store, and retrievers."""

import copy
import functools
from typing import Any

from langchain_core.retrievers import BaseRetriever
from langgraph.store.base import BaseStore
from langgraph.store.base.batch import AsyncBatchedBaseStore
from langgraph.store.memory import InMemoryStore

from masguard.adapters.langgraph.graphs import acting_agent
from masguard.adapters.outputs import text_of_result
from masguard.adapters.state import borrow
from masguard.boundary.dialogue import RUNNING
from masguard.boundary.patching import Body, patch
from masguard.boundary.steps import Steps
from masguard.boundary.tap import Tap
from masguard.core import Event, Hazard, Kind
from masguard.core.parsing import json_object


def install() -> None:
    patch(BaseRetriever, "invoke ainvoke", _retrieve)
    for store in (AsyncBatchedBaseStore, BaseStore):  # The first overrides every method, for the async databases.
        patch(store, "get aget search asearch", _recall)
        patch(store, "put aput", _put)
        patch(store, "delete adelete", _delete)


def _isolate(tap: Tap, store: Any) -> None:
    if type(store) is InMemoryStore:
        borrow(tap, store)
    else:
        tap.report([Hazard(kind="memory_store", agent=acting_agent(), name=type(store).__name__)])


def _value(text: str) -> dict[str, Any]:
    value = json_object(text)
    return {"text": text} if value is None else value


def _recall(tap: Tap, original: Body, store: Any, *arguments: Any, **options: Any) -> Steps[Any]:
    found, items = (yield functools.partial(original, store, *arguments, **options)), []
    for item in found if isinstance(found, list) else filter(None, [found]):
        text = text_of_result(item.value)
        read = yield Event(kind=Kind.MEMORY_READ, source=type(store).__name__, target=acting_agent(), text=text)
        if read.text != text:
            item = copy.copy(item)
            item.value = dict.fromkeys(item.value, "") | _value(read.text)
        items.append(item)
    return items if isinstance(found, list) else next(iter(items), None)


def _retrieve(tap: Tap, original: Body, retriever: Any, *arguments: Any, **options: Any) -> Steps[Any]:
    passed = []
    for document in (yield functools.partial(original, retriever, *arguments, **options)):
        text, source = document.page_content, type(retriever).__name__
        read = yield Event(kind=Kind.RETRIEVAL, source=source, target=acting_agent(), text=text)
        passed.append(document if read.text == text else document.model_copy(update={"page_content": read.text}))
    return passed


def _put(
    tap: Tap, original: Body, store: Any, namespace: Any, key: str, value: Any, *args: Any, **more: Any
) -> Steps[None]:
    _isolate(tap, store)
    if RUNNING.get():  # Otherwise the user's own code fills the store.
        text = text_of_result(value)
        written = yield Event(kind=Kind.MEMORY_WRITE, source=acting_agent(), target=type(store).__name__, text=text)
        if not written.took_effect:
            return
        value = value if written.text == text else _value(written.text)
    yield functools.partial(original, store, namespace, key, value, *args, **more)


def _delete(tap: Tap, original: Body, store: Any, *arguments: Any, **options: Any) -> Any:
    _isolate(tap, store)
    return original(store, *arguments, **options)
