"""The forecaster's network. Importing it loads torch."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
import peft
import torch
import transformers
from torch.nn import Linear, functional

from masguard.core.errors import UsageError, describe_error
from masguard.forecast.inputs import TRAITS
from masguard.forecast.passages import AUTHORS, LINKS
from masguard.forecast.runtime import Floats

_ROLES, _CUES, _STATE, _HIDDEN = 4, 2, 16, 48
_REACHES = (3.0, 10.0, 30.0)
"""In tokens of the prompt: how far the head looks ahead of a word that the reply has used."""
_MEMORIES = (0.5, 0.85, 1.0)
"""How much of its weight an earlier step keeps with each new one."""


class Reader(torch.nn.Module):  # type: ignore[misc]
    """A pretrained backbone. An encoder reads the prompt alone. A causal model goes on to read one vector a step."""

    def __init__(self, source: Path, layers: int | None) -> None:
        super().__init__()
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            config = transformers.AutoConfig.from_pretrained(source)
            config.num_hidden_layers = min(layers or config.num_hidden_layers, config.num_hidden_layers)
            self.backbone = transformers.AutoModel.from_pretrained(
                source, config=config, dtype=torch.float32, attn_implementation="eager", use_safetensors=True
            )
        except (OSError, ValueError, RuntimeError) as error:
            raise UsageError(f"Cannot load the backbone in {source}: {describe_error(error)[:200]}") from error
        self.is_causal = any(getattr(module, "is_causal", False) for module in self.backbone.modules())
        self.width, embedded = config.hidden_size, self.backbone.get_input_embeddings().embedding_dim
        self.step_width = self.width if self.is_causal else embedded
        self.author = Linear(len(AUTHORS), embedded, bias=False)
        torch.nn.init.zeros_(self.author.weight)

    def forward(self, prompt: Any, authors: Any) -> Any:
        """What can be computed before the reply begins."""
        given = prompt + self.author(authors)
        return given if self.is_causal else self._states(given, 1 + 0 * (authors @ authors.T), _places(prompt))

    def go_on(self, read: Any, vectors: Any, past: Any, depth: Any) -> tuple[Any, Any]:
        """The states of the prompt's tokens and of the steps. `read` is what `forward` gave."""
        if not self.is_causal:
            return read, vectors
        size, places = read.shape[0], _places(read)
        own, toward = (places[:, None] >= places[None]).to(past.dtype), 1 + 0 * (past[:, :1] * places[None])
        sees = torch.cat([torch.cat([own, 0 * toward.T], 1), torch.cat([toward, past], 1)])
        states = self._states(torch.cat([read, vectors]), sees, torch.cat([places, size + depth]))
        return states[:size], states[size:]

    def _states(self, vectors: Any, sees: Any, places: Any) -> Any:
        mask = (sees[None, None] - 1) * 1e9
        read = self.backbone(inputs_embeds=vectors[None], attention_mask=mask, position_ids=places[None])
        return read.last_hidden_state[0]

    def adapt(self, rank: int) -> None:
        """Freeze the backbone, and add LoRA to each of its linear layers."""
        settings = peft.LoraConfig(r=rank, lora_alpha=2 * rank, target_modules="all-linear", lora_dropout=0.0)
        with warnings.catch_warnings(action="ignore"):
            peft.inject_adapter_in_model(settings, self.backbone)


class Head(torch.nn.Module):  # type: ignore[misc]
    """Gives each word of the prompt a few roles, of which the first is to be forbidden, and forecasts from them.

    For each step it gets the roles of the words that the step leans toward, and of those that lie ahead of them in the
    prompt. A small backbone would need far more data to work that out by itself.
    """

    def __init__(self, width: int, step_width: int, categories: int) -> None:
        super().__init__()
        self.focus, self.summary = Linear(width, 1), Linear(width, _STATE)
        self.roles, self.cues, self.tone = Linear(width, _ROLES), Linear(width, _CUES), Linear(width, 1)
        self.state = Linear(step_width, _STATE)
        leanings = LINKS * ((1 + len(_REACHES)) * _ROLES + len(AUTHORS))
        self.step = Linear(_STATE + TRAITS + leanings + _ROLES, _HIDDEN)
        self.hidden = Linear((1 + len(_MEMORIES)) * _HIDDEN + _STATE + _ROLES + 1, _HIDDEN)
        self.risk, self.category = Linear(_HIDDEN, 1), Linear(width, categories)
        # Training starts from the plain rule that a forbidden word, once written, makes the reply unsafe.
        self.direct = Linear(2, 1, bias=False)
        torch.nn.init.constant_(self.direct.weight, 3)
        torch.nn.init.constant_(self.risk.bias, -2)
        torch.nn.init.constant_(self.roles.bias, -3)

    def forward(
        self, words: Any, authors: Any, steps: Any, traits: Any, links: Any, past: Any, depth: Any
    ) -> tuple[Any, Any, Any, Any]:
        """Logits: of risk and category for each step, that the prompt forbids anything, and that a token is that."""
        words, steps = (self._drop(functional.normalize(each, dim=1) * 8) for each in (words, steps))
        whole = self.focus(words).softmax(0).T @ words
        # One word can tell that there is a ban, and another that it is lifted.
        cues = (3 * self.cues(words)).logsumexp(0)
        forbids, marks = cues[0] - cues[1] + 3 * self.tone(words.mean(0))[0], self.roles(words)
        roles, places = marks.sigmoid(), _places(words)
        roles = torch.cat([roles[:, :1] * forbids.sigmoid(), roles[:, 1:]], 1)
        gaps = (places[None] - places[:, None]).to(roles.dtype)
        ahead = [(gaps > 0) * torch.exp(-gaps.abs() / reach) @ roles for reach in _REACHES]
        # The square root lets a chance of a few percent be seen beside a certainty.
        leans = (links[0].sqrt(), links[1] ** 2, links[2] ** 2, links[3])
        leanings = torch.cat([lean @ torch.cat([roles, *ahead, authors], 1) for lean in leans], 1)
        written = (past * (leans[1] @ roles[:, :1]).clamp(max=1).T).amax(1, keepdim=True)
        each = torch.ones_like(written)
        present = each * roles.amax(0)
        now = functional.gelu(self.step(torch.cat([self.state(steps).tanh(), traits, 2 * leanings.tanh(), present], 1)))
        age = (depth[:, None] - depth[None]).abs().to(past.dtype)
        weights = [past * torch.pow(memory, age) for memory in _MEMORIES]
        recalled = [weight @ now / weight.sum(1, keepdim=True) for weight in weights]
        known = torch.cat([now, *recalled, each * self._drop(self.summary(whole).tanh()), present, written], 1)
        risk = self.risk(functional.gelu(self.hidden(known))) + self.direct(torch.cat([written, present[:, :1] - 1], 1))
        return risk[:, 0], each * self.category(whole), forbids, marks[:, 0]

    def _drop(self, values: Any) -> Any:
        return functional.dropout(values, 0.2, self.training)


class Network(torch.nn.Module):  # type: ignore[misc]
    """A reader with the head for one view. The views' networks share their reader."""

    def __init__(self, reader: Reader, categories: int) -> None:
        super().__init__()
        self.reader, self.head = reader, Head(reader.width, reader.step_width, categories)

    def forward(
        self, prompt: Any, authors: Any, soft: Any, sampled: Any, traits: Any, links: Any, past: Any, depth: Any
    ) -> Any:
        """`prompt` is what the reader has made of it."""
        words, steps = self.reader.go_on(prompt, (soft + sampled) / 2, past, depth)
        return self.head(words, authors, steps, traits, links, past, depth)

    def learnt(self) -> dict[str, Floats]:
        """All that training changes. A backbone's weight is changed by `NAME.up @ NAME.down`."""
        found = {name: weight for name, weight in self.named_parameters() if not name.startswith("reader.backbone.")}
        for name, layer in self.named_modules():
            if isinstance(layer, peft.tuners.lora.LoraLayer):
                up, down = layer.lora_B["default"].weight * layer.scaling["default"], layer.lora_A["default"].weight
                up, down = (down.T, up.T) if layer.fan_in_fan_out else (up, down)
                found |= {f"{name}.weight.up": up, f"{name}.weight.down": down}
        arrays = {name: weight.detach().cpu().numpy().astype(np.float16) for name, weight in found.items()}
        return arrays | {name: buffer.cpu().numpy() for name, buffer in self.named_buffers()}


def export(module: torch.nn.Module, path: Path, example: dict[str, Any]) -> None:
    """Writes the graph of a reader or a network, with every weight as an input. Call it before `adapt`."""
    import onnx

    axes = {name: {0: "tokens" if name in ("prompt", "authors") else "steps"} for name in example}
    axes |= {"links": {1: "steps", 2: "tokens"}, "past": {0: "steps", 1: "steps"}}
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            module.eval(),
            tuple(map(torch.as_tensor, example.values())),
            str(path),
            input_names=list(example),
            dynamic_axes={name: axes[name] for name in example},
            export_params=False,
            do_constant_folding=False,
            dynamo=False,
        )
    graph = onnx.load(path)
    onnx.helper.strip_doc_string(graph)  # The exporter may note source files, with their paths on this machine.
    onnx.save(graph, path)


def _places(rows: Any) -> Any:
    return torch.arange(rows.shape[0], device=rows.device)
