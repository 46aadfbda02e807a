"""Retrieved documents and taught memories. Their classes need extras, so they are wrapped when an agent brings one."""

from typing import Any

from masguard.adapters.ag2_classic.context import acting_agent, behind, credit, notes, place
from masguard.adapters.ag2_classic.hazards import DOCUMENT_STORE
from masguard.adapters.ag2_classic.inventory import MEMO_STORE, retrieves, teachabilities
from masguard.adapters.ag2_classic.overrides import ON_COVER, cover_method
from masguard.adapters.ag2_classic.quiet import silence
from masguard.boundary.dialogue import Dialogue
from masguard.boundary.patching import Body
from masguard.boundary.steps import drive
from masguard.boundary.tap import Tap
from masguard.core import Event, Kind, Origin


def install() -> None:
    ON_COVER.append(_cover)


def _cover(tap: Tap, agent: Any) -> None:
    if retrieves(agent):
        silence(agent, agent._vector_db)
        cover_method(agent, "_generate_message", _retrieved)
    for teachability in teachabilities(agent):
        silence(teachability)
        notes(tap).analyzers[teachability.analyzer] = agent.name
        cover_method(teachability.memo_store, "get_related_memos", _recall)
        cover_method(teachability.memo_store, "add_input_output_pair", _remember)


def _retrieved(tap: Tap, original: Body, agent: Any, doc_contents: str, *args: Any, **kwargs: Any) -> Any:
    if doc_contents and DOCUMENT_STORE not in place().passed:
        agent.problem = (
            drive(tap, Dialogue.of(tap).hear(agent.problem)) if isinstance(agent.problem, str) else agent.problem
        )
        event = tap.emit(Event(kind=Kind.RETRIEVAL, source=DOCUMENT_STORE, target=agent.name, text=doc_contents))
        doc_contents = notes(tap).retrieved = event.text
        credit(Origin.RETRIEVAL)
    with behind(DOCUMENT_STORE):
        message = original(agent, doc_contents, *args, **kwargs)
    if doc_contents and isinstance(message, str):
        notes(tap).template = [part for part in message.split(doc_contents) if part.strip()]
    return message


def _recall(tap: Tap, original: Body, store: Any, *args: Any, **kwargs: Any) -> Any:
    """A memo is what it answers, its text and its distance."""
    with behind(MEMO_STORE):
        memos = original(store, *args, **kwargs)
    if memos and MEMO_STORE not in place().passed:
        text = "\n".join(memo[1] for memo in memos)
        event = tap.emit(Event(kind=Kind.MEMORY_READ, source=MEMO_STORE, target=acting_agent(), text=text))
        if event.text != text:
            return [(memos[0][0], event.text, memos[0][2])] if event.text else []
    return memos


def _remember(tap: Tap, original: Body, store: Any, input_text: str, output_text: str) -> None:
    if MEMO_STORE not in place().passed:
        event = tap.emit(Event(kind=Kind.MEMORY_WRITE, source=acting_agent(), target=MEMO_STORE, text=output_text))
        if not event.took_effect:
            return
        output_text = event.text
        if tap.isolated and hasattr(store, "vec_db"):
            tap.on_close(lambda: _forget_last(store))
    with behind(MEMO_STORE):
        original(store, input_text, output_text)


def _forget_last(store: Any) -> None:
    """Take a trial's memo out again, so that it steers no later trial."""
    memo = str(store.last_memo_id)
    store.vec_db.delete(ids=[memo])
    store.uid_text_dict.pop(memo, None)
    store.last_memo_id -= 1
    store._save_memos()
