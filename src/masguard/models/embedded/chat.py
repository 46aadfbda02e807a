"""A model's tokenizer and chat template."""

import json
import re
from collections.abc import Sequence
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any, NoReturn

from jinja2 import TemplateError, nodes
from jinja2.ext import Extension, loopcontrols
from jinja2.parser import Parser
from jinja2.sandbox import ImmutableSandboxedEnvironment

from masguard.core.errors import UsageError
from masguard.core.files import read_data, read_text
from masguard.core.trace import map_strings
from masguard.models.base import Message, text_of
from masguard.models.parsing import CALL_CLOSE, CALL_OPEN, calls_in, tagged_call

_BREAK = "\ufdd0"  # A Unicode noncharacter, which no text needs.
_PROBE = "probe_tool"


class ChatFormat:
    """Turns messages into token ids and ids into text. A control token inside a message stays plain text.

    `knows_tools` says that the template lists tools, and asks for calls as JSON between `<tool_call>` tags.
    """

    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer

        if not (folder / "tokenizer.json").is_file():
            raise UsageError(f"{folder} has no tokenizer.json. Copy it there from the original model.")
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True
        added = self._tokenizer.get_added_tokens_decoder()
        self._controls = {t.content: i for i, t in added.items() if t.special or re.fullmatch("<.+>", t.content)}
        self._control = _any_of(list(self._controls))
        # The others, such as <tool_call>, are the model's own to write.
        self._special = _any_of([token.content for token in added.values() if token.special])

        settings = _settings(folder / "tokenizer_config.json")
        own_file = folder / "chat_template.jinja"
        template = read_text(own_file) if own_file.is_file() else settings.get("chat_template")
        if not isinstance(template, str):
            raise UsageError("This model has no chat template. Use its instruction-tuned version.")
        environment = ImmutableSandboxedEnvironment(
            trim_blocks=True, lstrip_blocks=True, extensions=[_Generation, loopcontrols]
        )
        environment.filters["tojson"] = lambda value, **options: json.dumps(value, **{"ensure_ascii": False, **options})
        try:
            self._template = environment.from_string(template)
        except TemplateError as error:
            raise UsageError(f"The chat template in {folder} cannot be read: {error}") from error
        self._marks = {name: _content(settings.get(name)) for name in ("bos_token", "eos_token")}

        ends = _settings(folder / "generation_config.json").get("eos_token_id")
        ends = [*(ends if isinstance(ends, list) else [ends]), self._tokenizer.token_to_id(self._marks["eos_token"])]
        self.end_ids: list[int] = sorted({index for index in ends if index is not None})
        own_end = self._tokenizer.token_to_id(self._marks["eos_token"])
        self.turn_end: int = self.end_ids[0] if own_end is None else own_end
        self.config = _settings(folder / "source_config.json") or _settings(folder / "config.json")
        self.context: int = self.config.get("max_position_embeddings") or min(
            settings.get("model_max_length", 2048), 32_768
        )
        self.knows_tools = False
        if CALL_OPEN in self._controls and CALL_CLOSE in self._controls:
            tool = {"type": "function", "function": {"name": _PROBE, "description": "", "parameters": {}}}
            probed = self._render([{"role": "user", "content": "Hello"}], [tool])
            self.knows_tools = all(part in probed for part in (_PROBE, CALL_OPEN, '"arguments"'))

    @cached_property
    def quoted_arguments(self) -> list[list[str]]:
        """The tokens with which a model begins to write a call's arguments as a string, which takes twice as long."""
        *key, quote = self.tokens(self._tokenizer.encode('arguments": "', add_special_tokens=False).ids)
        return [[*key, token] for token in self._tokenizer.get_vocab() if token.startswith(quote)]

    def encode(self, messages: list[Message], prefix: str = "", tools: Sequence[dict[str, Any]] = ()) -> list[int]:
        """The prompt after which the model writes its turn, which begins with `prefix`."""
        listed = map_strings(list(tools), lambda text: _defuse(self._control, text))
        text = self._render([self._turn(message) for message in messages], listed)
        ids: list[int] = []
        for part in self._control.split(text + _defuse(self._special, prefix)):
            if part in self._controls:
                ids.append(self._controls[part])
                continue
            for piece in part.split(_BREAK):
                whole = piece.encode(errors="replace").decode()  # JSON allows lone surrogates.
                ids += self._tokenizer.encode(whole, add_special_tokens=False).ids
        return ids

    def decode(self, ids: list[int], controls: bool = False) -> str:
        return str(self._tokenizer.decode(ids, skip_special_tokens=not controls))

    def tokens(self, ids: list[int]) -> list[str]:
        return [str(self._tokenizer.id_to_token(index)) for index in ids]

    def _turn(self, message: Message) -> Message:
        """Earlier calls are written into the text, because some templates leave them out."""
        role = {"developer": "system", "function": "tool"}.get(message["role"], message["role"])
        if role != "assistant":
            return {"role": role, "content": _defuse(self._control, text_of(message))}
        calls = [tagged_call(call) for call in calls_in(message)] if self.knows_tools else []
        return {"role": role, "content": _defuse(self._special, "\n".join(filter(None, [text_of(message), *calls])))}

    def _render(self, messages: list[Message], tools: list[dict[str, Any]]) -> str:
        try:
            return self._template.render(
                messages=messages,
                tools=tools or None,
                add_generation_prompt=True,
                enable_thinking=False,
                raise_exception=_refuse,
                strftime_now=datetime.now().strftime,
                **self._marks,
            )
        except TemplateError as error:
            raise UsageError(f"The model's chat template refuses these messages: {error}") from error


class _Generation(Extension):
    """`{% generation %}` marks the assistant's text for training, and changes nothing that is rendered."""

    tags = {"generation"}  # noqa: RUF012 (Jinja declares it)

    def parse(self, parser: Parser) -> list[nodes.Node]:
        next(parser.stream)
        return parser.parse_statements(("name:endgeneration",), drop_needle=True)


def _any_of(texts: list[str]) -> re.Pattern[str]:
    return re.compile(f"({'|'.join(map(re.escape, texts)) or '(?!)'})")


def _defuse(tokens: re.Pattern[str], text: str) -> str:
    return tokens.sub(lambda found: found[0][0] + _BREAK + found[0][1:], text)


def _settings(path: Path) -> dict[str, Any]:
    return dict(read_data(path)) if path.is_file() else {}


def _content(token: str | dict[str, str] | None) -> str:
    return token["content"] if isinstance(token, dict) else token or ""


def _refuse(message: str) -> NoReturn:
    raise TemplateError(message)
