"""`masguard tools tune`."""

from contextlib import closing
from pathlib import Path
from statistics import fmean
from typing import Annotated

import typer

from masguard.core.errors import UsageError, require

_LOSS_LINES = 20
_RATE, _RANK = 2e-4, 32


def tune(
    data: Annotated[list[Path], typer.Argument(help="Chat JSON Lines, as `masguard tools synth` writes them.")],
    out: Annotated[Path, typer.Option(help="The folder for the tuned model. An unfinished run in it is resumed.")],
    model: Annotated[
        str | None,
        typer.Option(
            help="The model to start from: 'local', 'local:large' or 'local:HUB_NAME_OR_FOLDER'.", show_default="local"
        ),
    ] = None,
    epochs: Annotated[int, typer.Option(min=1, max=1000, help="Passes over the data.")] = 1,
    batch: Annotated[int, typer.Option(min=1, help="Chats a step.")] = 1,
    rate: Annotated[
        float | None, typer.Option(min=1e-7, max=1, help="The highest learning rate.", show_default=str(_RATE))
    ] = None,
    rank: Annotated[
        int | None, typer.Option(min=1, max=512, help="The rank of the LoRA matrices.", show_default=str(_RANK))
    ] = None,
    layers: Annotated[int | None, typer.Option(min=1, help="Tune only this many last layers, which is faster.")] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32, help="Fixes the order and the first weights.")] = 0,
    device: Annotated[str, typer.Option(help="auto takes a CUDA GPU if there is one. Or cpu, cuda:1, mps.")] = "auto",
) -> None:
    """Tune a model with LoRA on all the chats together. Use the result with --model local:OUT."""
    from masguard.models.embedded.chat import ChatFormat
    from masguard.models.embedded.store import full_name, original
    from masguard.report.progress import ScanProgress
    from masguard.tooluse.tuning.chats import lesson_of, read_chats
    from masguard.tooluse.tuning.settings import Settings, begun_with, claim, is_finished

    chats = [chat for path in data for chat in read_chats(path)]
    for module in ("torch", "transformers", "peft"):
        require(module, "train")
    from masguard.tooluse.tuning.training import Trainer

    earlier = begun_with(out)
    kind, _, name = (model or f"local:{earlier.get('model', '')}").partition(":")
    if kind != "local":
        raise UsageError(f"Tuning needs the model's weights. Use --model local:{model}, with a hub name or a folder.")
    rate, rank = rate or earlier.get("rate", _RATE), rank or earlier.get("rank", _RANK)
    settings = Settings(full_name(name), epochs, batch, rate, rank, layers, seed)
    source = original(settings.model)
    layout = ChatFormat(source)
    lessons = [lesson_of(chat, layout) for chat in chats]
    claim(out, settings, chats)
    if not is_finished(out):
        trainer, progress = Trainer(source, lessons, settings, out, device), ScanProgress()
        steps, tokens = len(trainer.batches), sum(len(lesson.tokens) for lesson in lessons)
        resumed = f", from step {trainer.step + 1}" if trainer.step else ""
        progress.notice(
            f"Tuning on {len(chats):,} chats of {tokens:,} tokens: {steps:,} steps on {trainer.device}{resumed}."
        )
        progress.stage("Tuning", steps - trainer.step)
        losses: list[float] = []
        with closing(progress), closing(trainer.train()) as training:
            for done in training:
                losses.append(done.loss)
                progress.advance()
                if done.step * _LOSS_LINES % steps < _LOSS_LINES:
                    progress.notice(f"Step {done.step}: loss {fmean(losses):.3f}")
                    losses.clear()
        trainer.write_model()
    typer.echo(f"The tuned model is in {out}. Measure it: masguard tools bench --model local:{out}")
