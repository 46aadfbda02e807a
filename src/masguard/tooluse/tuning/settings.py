"""What a tuning run is told, and the folder that it fills."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from masguard.core.errors import UsageError
from masguard.core.files import read_data, write_text
from masguard.tooluse.tuning.chats import Chat

RECORD = "tuning.json"
CHECKPOINT = "checkpoint.pt"


@dataclass(frozen=True)
class Settings:
    model: str
    epochs: int
    batch: int
    """Chats a step."""
    rate: float
    rank: int
    layers: int | None
    """How many of the last layers are tuned. None is all."""
    seed: int


def begun_with(folder: Path) -> dict[str, Any]:
    """The settings of the run in `folder`, if it holds one. They outlast a change of the defaults."""
    record = read_data(folder / RECORD) if (folder / RECORD).is_file() else None
    return record if isinstance(record, dict) else {}


def claim(folder: Path, settings: Settings, chats: Sequence[Chat]) -> None:
    """Take a new or empty folder for this run, or make sure that it holds an earlier attempt at the same one."""
    digest = hashlib.sha256(json.dumps([chat.messages for chat in chats]).encode()).hexdigest()
    record = {"format": 1, **asdict(settings), "data": digest}
    if (folder / RECORD).is_file():
        earlier = begun_with(folder)
        changed = [key for key in record if earlier.get(key) != record[key]]
        if changed:
            raise UsageError(f"{folder} holds a run that differs in {', '.join(changed)}. Choose another --out.")
    elif folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UsageError(f"{folder} is not an empty folder. Choose another --out.")
    else:
        write_text(folder / RECORD, json.dumps(record, indent=1))


def is_finished(folder: Path) -> bool:
    """The checkpoint is removed only once the model is written whole."""
    return (folder / "config.json").is_file() and not (folder / CHECKPOINT).exists()
