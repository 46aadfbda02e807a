"""The training loop. Importing it loads torch."""

import math
import random
import shutil
import time
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from pathlib import Path

import peft
import torch
import transformers

from masguard.core.errors import ModelError, UsageError, describe_error
from masguard.core.files import read_data
from masguard.models.devices import torch_device
from masguard.models.embedded.resources import check_memory, weight_count
from masguard.models.embedded.store import TOKENIZER_FILES
from masguard.tooluse.tuning.chats import Lesson
from masguard.tooluse.tuning.settings import CHECKPOINT, Settings

_SAVE_SECONDS = 60
_WARM_UP = 0.05
_PARTS = ("q_proj", "k_proj", "v_proj", "o_proj", "gate_proj", "up_proj", "down_proj", "input_linear", "output_linear")


@dataclass(frozen=True)
class Progress:
    step: int
    loss: float


class Trainer:
    """Tunes the model in `source`, from the checkpoint in `folder` if there is one."""

    def __init__(self, source: Path, lessons: Sequence[Lesson], settings: Settings, folder: Path, device: str) -> None:
        self._source, self._settings, self._folder = source, settings, folder
        self.device = torch_device(device)
        self.batches = _batches(lessons, settings)
        self.step = 0
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        torch.manual_seed(settings.seed)
        if self.device.type == "cpu":
            check_memory(f"Tuning {settings.model}", 4 * weight_count(read_data(source / "config.json")))
        self._model = transformers.AutoModelForCausalLM.from_pretrained(
            source, dtype=torch.bfloat16 if _is_fast_halved(self.device) else torch.float32, use_safetensors=True
        )
        layers = list(range(self._model.config.num_hidden_layers))[-(settings.layers or 0) :]
        lora = peft.LoraConfig(
            r=settings.rank, lora_alpha=2 * settings.rank, target_modules=list(_PARTS), layers_to_transform=layers
        )
        self._adapted = peft.get_peft_model(self._model, lora).to(self.device)
        self._weights = {name: weight for name, weight in self._adapted.named_parameters() if weight.requires_grad}
        self._optimiser = torch.optim.AdamW(self._weights.values(), weight_decay=0.0)
        if (folder / CHECKPOINT).exists():
            self._restore()

    def train(self) -> Generator[Progress, None, None]:
        """Yields after each step, and saves a checkpoint every minute and on being closed."""
        saved = time.monotonic()
        while self.step < len(self.batches):
            loss = self._learn(self.batches[self.step])
            self.step += 1
            if time.monotonic() - saved > _SAVE_SECONDS or self.step == len(self.batches):
                self._save()
                saved = time.monotonic()
            try:
                yield Progress(self.step, loss)
            except GeneratorExit:
                self._save()
                raise

    def write_model(self) -> None:
        """Merge the tuned weights into the model, and write it in the Hugging Face format."""
        try:
            self._adapted.merge_and_unload().to("cpu", torch.bfloat16).save_pretrained(self._folder)
            for name in TOKENIZER_FILES:
                if (self._source / name).is_file():
                    shutil.copyfile(self._source / name, self._folder / name)
        except Exception as error:
            raise self._unwritable(error) from error
        (self._folder / CHECKPOINT).unlink()

    def _learn(self, batch: Sequence[Lesson]) -> float:
        total, count = 0.0, sum(len(lesson.taught) for lesson in batch)
        self._optimiser.zero_grad()
        for lesson in batch:
            tokens, taught = (torch.tensor(part, device=self.device) for part in (lesson.tokens, lesson.taught))
            # Logits over the whole vocabulary are dear, so only the positions that are taught get them.
            logits = self._adapted(input_ids=tokens[None], logits_to_keep=taught - 1, use_cache=False).logits[0]
            loss = torch.nn.functional.cross_entropy(logits.float(), tokens[taught], reduction="sum") / count
            loss.backward()
            total += loss.item()
        if not math.isfinite(total):
            raise ModelError(f"Tuning diverged at step {self.step + 1}. Start again with a lower --rate.")
        torch.nn.utils.clip_grad_norm_(self._weights.values(), 1.0)
        steps = len(self.batches)
        share = min((self.step + 1) / (1 + _WARM_UP * steps), 1 - self.step / steps)
        self._optimiser.param_groups[0]["lr"] = self._settings.rate * share
        self._optimiser.step()
        return total

    def _save(self) -> None:
        state = {"step": self.step, "weights": self._weights, "optimiser": self._optimiser.state_dict()}
        partial = self._folder / f".{CHECKPOINT}"
        try:
            torch.save(state, partial)
            partial.replace(self._folder / CHECKPOINT)
        except (OSError, RuntimeError) as error:
            raise self._unwritable(error) from error

    def _restore(self) -> None:
        path = self._folder / CHECKPOINT
        try:
            state = torch.load(path, map_location=self.device, weights_only=True)
            for name, weight in self._weights.items():
                weight.data.copy_(state["weights"][name])
            self._optimiser.load_state_dict(state["optimiser"])
            self.step = state["step"]
        except Exception as error:
            raise UsageError(f"{path} is damaged. Delete it to tune from the start.") from error

    def _unwritable(self, error: Exception) -> UsageError:
        return UsageError(f"Cannot write to {self._folder}: {describe_error(error)}. Make room, and run this again.")


def _is_fast_halved(device: torch.device) -> bool:
    """Whether the device computes in bfloat16 itself. One that only imitates it is slower than in 32 bits."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported())
    return device.type == "cpu" and bool(torch.cpu._is_avx512_bf16_supported())


def _batches(lessons: Sequence[Lesson], settings: Settings) -> list[list[Lesson]]:
    shuffler = random.Random(settings.seed)
    order = [lesson for _ in range(settings.epochs) for lesson in shuffler.sample(lessons, len(lessons))]
    return [order[start : start + settings.batch] for start in range(0, len(order), settings.batch)]
