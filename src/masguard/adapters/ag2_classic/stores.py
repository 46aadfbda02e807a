"""Retrieved documents and taught memories. Their classes need extras, so they are wrapped when an agent brings one."""

from typing import Any

from masguard.adapters.ag2_classic.context import acting_agent, behind, credit, moved, notes, place
from masguard.adapters.ag2_classic.hazards import DOCUMENT_STORE
from masguard.adapters.ag2_classic.inventory import MEMO_STORE, retrieves, teachabilities
from masguard.adapters.ag2_classic.quiet import silence
from masguard.adapters.ag2_classic.wrapping import Body, cover_method, on_cover
from masguard.adapters.dialogue import Dialogue, drive
from masguard.adapters.tap import Tap
from masguard.core import Event, Kind, Origin


def install() -> None:
    on_cover(_cover)


def _cover(tap: Tap, agent: Any) -> None:
    if retrieves(agent):
        silence(agent, agent._vector_db)
        cover_method(agent, "_generate_message", _retrieved)
    for teachability in teachabilities(agent):
        silence(teachability)
        cover_method(teachability, "_analyze", _analyze)
        cover_method(teachability, "_concatenate_memo_texts", _recalled)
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


def _analyze(tap: Tap, original: Body, teachability: Any, *args: Any, **kwargs: Any) -> Any:
    with moved(backstage=teachability.teachable_agent.name):
        return original(teachability, *args, **kwargs)


def _recalled(tap: Tap, original: Body, teachability: Any, memo_list: list[str]) -> Any:
    if memo_list and MEMO_STORE not in place().passed:
        text, agent = "\n".join(memo_list), teachability.teachable_agent.name
        event = tap.emit(Event(kind=Kind.MEMORY_READ, source=MEMO_STORE, target=agent, text=text))
        if event.text != text:
            memo_list = [event.text] if event.text else []
    with behind(MEMO_STORE):
        return original(teachability, memo_list)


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
