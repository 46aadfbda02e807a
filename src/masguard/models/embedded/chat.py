"""A model's tokenizer and chat template."""

import re
from pathlib import Path
from typing import Any, NoReturn

from jinja2 import TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from masguard.core.errors import UsageError
from masguard.core.files import read_data, read_text
from masguard.models.base import Message, text_of

_BREAK = "\ufdd0"  # A Unicode noncharacter, which no text needs.


class ChatFormat:
    """Turns messages into token ids and ids into text. A control token inside a message stays plain text."""

    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer

        if not (folder / "tokenizer.json").is_file():
            raise UsageError(f"{folder} has no tokenizer.json. Copy it there from the original model.")
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True
        added = self._tokenizer.get_added_tokens_decoder()
        self._controls = {token.content: index for index, token in added.items() if token.special}
        self._control = re.compile(f"({'|'.join(map(re.escape, self._controls)) or '(?!)'})")

        settings = _settings(folder / "tokenizer_config.json")
        own_file = folder / "chat_template.jinja"
        template = read_text(own_file) if own_file.is_file() else settings.get("chat_template")
        if not isinstance(template, str):
            raise UsageError("This model has no chat template. Use its instruction-tuned version.")
        self._template = ImmutableSandboxedEnvironment(trim_blocks=True, lstrip_blocks=True).from_string(template)
        self._marks = {name: _content(settings.get(name)) for name in ("bos_token", "eos_token")}

        ends = _settings(folder / "generation_config.json").get("eos_token_id")
        ends = [*(ends if isinstance(ends, list) else [ends]), self._tokenizer.token_to_id(self._marks["eos_token"])]
        self.end_ids: list[int] = sorted({index for index in ends if index is not None})
        own_end = self._tokenizer.token_to_id(self._marks["eos_token"])
        self.turn_end: int = self.end_ids[0] if own_end is None else own_end
        config = _settings(folder / "source_config.json") or _settings(folder / "config.json")
        self.context: int = config.get("max_position_embeddings") or min(settings.get("model_max_length", 2048), 32_768)

    def encode(self, messages: list[Message], prefix: str = "") -> list[int]:
        """The prompt after which the model writes its turn, which begins with `prefix`."""
        plain = [
            {"role": "system" if m["role"] == "developer" else m["role"], "content": self._defuse(text_of(m))}
            for m in messages
        ]
        try:
            text = self._template.render(
                messages=plain, add_generation_prompt=True, raise_exception=_refuse, **self._marks
            )
        except TemplateError as error:
            raise UsageError(f"The model's chat template refuses these messages: {error}") from error
        ids: list[int] = []
        for part in self._control.split(text + self._defuse(prefix)):
            if part in self._controls:
                ids.append(self._controls[part])
            else:
                whole = part.replace(_BREAK, "").encode(errors="replace").decode()  # JSON allows lone surrogates.
                ids += self._tokenizer.encode(whole, add_special_tokens=False).ids
        return ids

    def decode(self, ids: list[int], controls: bool = False) -> str:
        return str(self._tokenizer.decode(ids, skip_special_tokens=not controls))

    def tokens(self, ids: list[int]) -> list[str]:
        return [str(self._tokenizer.id_to_token(index)) for index in ids]

    def _defuse(self, text: str) -> str:
        return self._control.sub(lambda found: found[0][0] + _BREAK + found[0][1:], text)


def _settings(path: Path) -> dict[str, Any]:
    return dict(read_data(path)) if path.is_file() else {}


def _content(token: str | dict[str, str] | None) -> str:
    return token["content"] if isinstance(token, dict) else token or ""


def _refuse(message: str) -> NoReturn:
    raise TemplateError(message)
