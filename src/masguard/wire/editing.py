"""The steps of an edit that are the same in every format."""

import json
import re
from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, TypeVar
from urllib.parse import unquote

from masguard.wire.base import (
    Call,
    Codec,
    Json,
    JsonPath,
    ReplyEdit,
    RequestEdit,
    Result,
    Text,
    WireReply,
    WireRequest,
)
from masguard.wire.body import Draft

PLACEHOLDER = "(no content)"
"""Stands where a provider accepts no empty text."""

_SCHEMA_KEY = re.compile(r"parameters.*|response.*|(input|output)_schema")
_T = TypeVar("_T")


class EditingCodec(Codec):
    """Applies edits in a fixed order. A format says how one text, call or prompt is written."""

    _route: re.Pattern[str]
    """Matches the end of the URL paths that the format serves."""
    _filter_error: re.Pattern[str]
    """Matches the JSON of an error that comes from a content filter."""

    def serves(self, path: str) -> bool:
        return self._route.search(bare_path(path)) is not None

    def is_filtered(self, status: int, body: Json) -> bool:
        return 400 <= status < 500 and self._filter_error.search(json.dumps(body.get("error"))) is not None

    def edit_request(self, request: WireRequest, edit: RequestEdit) -> Json:
        draft = Draft(request.body)
        for name, path in request.declarations:
            if name in edit.descriptions:
                draft[path] = edit.descriptions[name]
                for key, value in draft[path[:-1]].items():
                    if _SCHEMA_KEY.fullmatch(key):
                        _drop_descriptions(value)
        for index, new in edit.texts.items():
            if new != request.texts[index].text:
                self._write_text(draft, request.texts[index], new)
        body = draft.finish()
        if edit.prompt:
            self._add_prompt(body, edit.prompt)
        return body

    def edit_reply(self, reply: WireReply, edit: ReplyEdit) -> Json:
        draft = Draft(reply.body)
        texts = {index: new for index, new in edit.texts.items() if new != reply.texts[index].text}
        notes = self._place_note(reply, texts, edit.note) if edit.note else {}
        dropped = [reply.calls[index] for index in sorted(set(edit.dropped))]
        kept = [call for call in reply.calls if call not in dropped]
        for index, arguments in edit.arguments.items():
            self._write_arguments(draft[reply.calls[index].path], arguments)
        for call in dropped:
            self._drop_call(draft, call, [each for each in kept if each.item == call.item])
        for index, new in texts.items():
            self._write_text(draft, reply.texts[index], new)
        body = draft.finish()
        silenced = {call.item for call in dropped} - {call.item for call in kept}
        spoken = {text.item for text in reply.texts if text.role == "assistant"}
        for choice in sorted(notes.keys() | (silenced - spoken)):
            self._add_words(body, choice, notes.get(choice, ""))
        for choice in silenced:
            self._end_in_words(body, choice)
        changed = [*dropped, *(reply.calls[index] for index in edit.arguments)]
        for choice in {call.item for call in changed} | {reply.texts[index].item for index in texts}:
            self._drop_copies(body, choice)
        return body

    def _place_note(self, reply: WireReply, texts: dict[int, str], note: str) -> dict[int, str]:
        """Add the note to the last words of each choice, in `texts`. Returns it for each choice that has none."""
        last = {text.item: index for index, text in enumerate(reply.texts) if text.role == "assistant"}
        for index in last.values():
            texts[index] = paragraphs(texts.get(index, reply.texts[index].text), note)
        return {choice: note for choice in range(self._count_choices(reply.body)) if choice not in last}

    def _count_choices(self, body: Json) -> int:
        return 1

    def _drop_call(self, draft: Draft, call: Call, kept: Sequence[Call]) -> None:
        draft.remove(call.path)

    def _end_in_words(self, body: Json, choice: int) -> None:
        """Correct the finish reason of a choice that has lost all its calls."""

    def _drop_copies(self, body: Json, choice: int) -> None:
        """Take out what would still spell out the original of an edited choice."""

    @abstractmethod
    def _write_text(self, draft: Draft, text: Text, new: str) -> None: ...

    @abstractmethod
    def _write_arguments(self, call: Json, arguments: Json) -> None: ...

    @abstractmethod
    def _add_prompt(self, body: Json, prompt: str) -> None: ...

    @abstractmethod
    def _add_words(self, body: Json, choice: int, words: str) -> None:
        """Give words, which may be empty, to a choice that has none."""


def bare_path(path: str) -> str:
    return unquote(path.partition("?")[0]).rstrip("/")


def paragraphs(*texts: str | None) -> str:
    return "\n\n".join(text for text in texts if text)


def arguments_text(arguments: Json) -> str:
    return json.dumps(arguments, ensure_ascii=False)


def free_text(arguments: Json) -> str:
    """The input of a custom tool."""
    text = arguments.get("input")
    return text if isinstance(text, str) else arguments_text(arguments)


def write_content(draft: Draft, path: JsonPath, new: str, block_type: str) -> None:
    """Write a text. Where `path` holds the blocks of a result without text, the text joins them."""
    holder = draft[path[:-1]]
    old = holder.get(path[-1]) if isinstance(holder, dict) else holder[path[-1]]
    draft[path] = [*old, {"type": block_type, "text": new}] if isinstance(old, list) else new


def one_choice(results: Sequence[Result]) -> tuple[int, list[Result]]:
    """The first choice that has results, and those in the order of its calls. A history holds only one choice."""
    choice = min((result.call.item for result in results), default=0)
    return choice, sorted((each for each in results if each.call.item == choice), key=lambda each: each.call.path)


class Restoration:
    """Finds where the calls that were dropped from a reply belong in a later request."""

    def __init__(self, request: WireRequest, reply: WireReply, results: Sequence[Result]) -> None:
        dropped = {result.call.path for result in results}
        kept = {call.id: call for call in reply.calls if call.path not in dropped}
        # Digests repeat when a call does, so only the latest turn that shows them counts.
        latest = {call.id: call for call in request.calls if call.id in kept}
        self.calls = sorted(latest.values(), key=lambda call: call.path)
        """The calls that stayed, as the request shows them."""
        start = max((call.item for call in self.calls), default=-1)
        self.answers = [text for text in request.texts if text.call_id in kept and text.item > start]
        """The texts of their results."""
        shown = [call.id for call in self.calls] + [text.call_id or "" for text in self.answers]
        choice = kept[shown[0]].item if shown else 0
        self.results = one_choice([each for each in results if each.call.item == choice])[1]
        """The results to put back."""
        self._order = [call.path for call in reply.calls if call.item == choice]

    def weave(self, members: list[_T], is_peer: Callable[[_T], bool], make: Callable[[Result], _T]) -> None:
        """Insert what `make` gives for each result among its peers in `members`, in the order of the reply."""
        for result in self.results:
            peers = [index for index, member in enumerate(members) if is_peer(member)]
            rank = self._order.index(result.call.path)
            members.insert(peers[rank] if rank < len(peers) else max(peers, default=-1) + 1, make(result))


def _drop_descriptions(schema: Any) -> None:
    if isinstance(schema, dict):
        if isinstance(schema.get("description"), str):
            del schema["description"]
        schema = list(schema.values())
    if isinstance(schema, list):
        for each in schema:
            _drop_descriptions(each)
