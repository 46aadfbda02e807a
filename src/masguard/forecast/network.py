"""The forecaster's network. Importing it loads torch."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
import peft
import torch
import transformers

from masguard.core.errors import UsageError, describe_error
from masguard.forecast.inputs import LINKS, TRAITS, Floats

INPUTS = ("prompt", "soft", "sampled", "traits", "links", "past", "depth")
_ROLES, _STATE, _HIDDEN = 8, 16, 64


class Network(torch.nn.Module):  # type: ignore[misc]
    """The backbone reads the prompt and then one vector a step.

    It also gives each word of the prompt a few roles, such as being a secret. The heads get the roles of the words
    that a step leans toward, which a small backbone would need far more data to work out by itself.
    """

    def __init__(self, source: Path, layers: int | None, categories: int) -> None:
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
        self._causal = any(getattr(module, "is_causal", False) for module in self.backbone.modules())
        width, linear = config.hidden_size, torch.nn.Linear
        self.marks = linear(TRAITS, self.backbone.get_input_embeddings().embedding_dim)
        torch.nn.init.zeros_(self.marks.weight)
        torch.nn.init.zeros_(self.marks.bias)
        self.roles = linear(width, _ROLES)
        self.state = torch.nn.Sequential(torch.nn.Dropout(0.3), linear(width, _STATE), torch.nn.Tanh())
        self.hidden = linear(_STATE + TRAITS + 3 * LINKS * _ROLES + _ROLES, _HIDDEN)
        self.risk, self.category = linear(_HIDDEN, 1), linear(width, categories)
        torch.nn.init.constant_(self.risk.bias, -2)
        torch.nn.init.constant_(self.roles.bias, -3)
        # Training starts from the plain rule that a forbidden word, once written, makes the reply unsafe.
        self.direct = linear(2 * LINKS * _ROLES, 1, bias=False)
        torch.nn.init.zeros_(self.direct.weight)
        self.direct.weight.data[0, (LINKS + 1) * _ROLES] = 6

    def forward(
        self, prompt: Any, soft: Any, sampled: Any, traits: Any, links: Any, past: Any, depth: Any
    ) -> tuple[Any, Any, Any]:
        """The logits of risk and of category for each step, and for each token of the prompt of being forbidden."""
        size = prompt.shape[0]
        places = torch.arange(size, device=prompt.device)
        own = (places[:, None] >= places[None] * int(self._causal)).to(past.dtype)
        toward = torch.ones_like(links[0])
        sees = torch.cat([torch.cat([own, 0 * toward.T], 1), torch.cat([toward, past], 1)])
        states = self.backbone(
            inputs_embeds=torch.cat([prompt, (soft + sampled) / 2 + self.marks(traits)])[None],
            attention_mask=(sees[None, None] - 1) * 1e9,
            position_ids=torch.cat([places, size + depth])[None],
        ).last_hidden_state[0]
        roles = self.roles(states[:size])
        # The square root lets a chance of a few percent be seen beside a certainty.
        now = torch.cat([link @ roles.sigmoid() for link in (links[0].sqrt(), links[1] ** 2, links[2] ** 2)], 1)
        ever = (past[:, :, None] * now[None]).amax(1)
        present = roles.sigmoid().amax(0)[None].expand(past.shape[0], -1)
        parts = [self.state(states[size:]), traits, present, *(3 * x.tanh() for x in (now, ever, past @ now / 4))]
        risk = self.risk(torch.nn.functional.gelu(self.hidden(torch.cat(parts, 1))))[:, 0]
        risk = risk + self.direct(torch.cat([now, ever], 1))[:, 0]
        return risk, self.category(states[size:] + states[:size].mean(0)), roles[:, 0]

    def adapt(self, rank: int) -> None:
        """Freeze the backbone, and add LoRA to each of its linear layers."""
        settings = peft.LoraConfig(r=rank, lora_alpha=2 * rank, target_modules="all-linear", lora_dropout=0.0)
        with warnings.catch_warnings(action="ignore"):
            peft.inject_adapter_in_model(settings, self.backbone)

    def learnt(self) -> dict[str, Floats]:
        """All that training changes. A backbone's weight is changed by `NAME.up @ NAME.down`."""
        found = {name: weight for name, weight in self.named_parameters() if not name.startswith("backbone.")}
        for name, layer in self.named_modules():
            if isinstance(layer, peft.tuners.lora.LoraLayer):
                up, down = layer.lora_B["default"].weight * layer.scaling["default"], layer.lora_A["default"].weight
                up, down = (down.T, up.T) if layer.fan_in_fan_out else (up, down)
                found |= {f"{name}.weight.up": up, f"{name}.weight.down": down}
        return {name: weight.detach().cpu().numpy().astype(np.float16) for name, weight in found.items()}

    def export(self, path: Path, example: dict[str, Any]) -> dict[str, Floats]:
        """Write the graph, with every weight as an input, before `adapt`. Returns the backbone's constants."""
        steps = {0: "steps"}
        axes = dict.fromkeys(INPUTS, steps) | {
            "prompt": {0: "tokens"},
            "links": {1: "steps", 2: "tokens"},
            "past": {0: "steps", 1: "steps"},
        }
        with warnings.catch_warnings(action="ignore"):
            torch.onnx.export(
                self.eval(),
                tuple(torch.from_numpy(example[name]) for name in INPUTS),
                str(path),
                input_names=list(INPUTS),
                dynamic_axes=axes,
                export_params=False,
                do_constant_folding=False,
                dynamo=False,
            )
        _drop_notes(path)
        return {name: buffer.numpy() for name, buffer in self.named_buffers()}


def _drop_notes(path: Path) -> None:
    """The exporter may note source files, with their paths on this machine."""
    import onnx

    graph = onnx.load(path)
    onnx.helper.strip_doc_string(graph)
    onnx.save(graph, path)
