"""A pretrained backbone's files. A forecaster stores only what it changes in them."""

import hashlib
import sys
from pathlib import Path
from typing import Any

import numpy as np

from masguard.core.errors import UsageError, describe_error, require
from masguard.forecast.runtime import Floats

DEFAULT_BACKBONE = "sentence-transformers/all-MiniLM-L6-v2"
_FILES = ["config.json", "tokenizer.json", "model*.safetensors", "model.safetensors.index.json"]


class Backbone:
    """A folder, or a hub model, which is downloaded if it is not yet cached."""

    def __init__(self, name: str, revision: str | None = None) -> None:
        require("ml_dtypes", "local")  # Importing it teaches numpy bfloat16.
        safe_open = require("safetensors", "local").safe_open
        given = Path(name).expanduser()
        self.folder = given.resolve() if given.is_dir() else _download(name, revision)
        self.name = str(self.folder) if given.is_dir() else name
        self.revision = None if given.is_dir() else self.folder.name
        if not _is_whole(self.folder):
            raise UsageError(f"The backbone {name} needs a config.json, a tokenizer.json and a model.safetensors.")
        try:
            files = [safe_open(path, framework="numpy") for path in sorted(self.folder.glob("model*.safetensors"))]
        except Exception as error:
            raise UsageError(f"The weights in {self.folder} are damaged. Delete them, and try again.") from error
        self._files: dict[str, Any] = {_usual(key): (file, key) for file in files for key in file.keys()}  # noqa: SIM118

    def weight(self, name: str) -> Floats:
        """A weight by its name in the bare model. The file may hold it under that of a model with a head."""
        key = next((key for key in self._files if key == name or key.partition(".")[2] == name), None)
        if key is None:
            raise UsageError(f"The backbone {self.name} has no weight '{name}'.")
        file, stored = self._files[key]
        return np.asarray(file.get_tensor(stored), dtype=np.float32)

    def digest(self, name: str) -> str:
        return hashlib.sha256(self.weight(name).tobytes()).hexdigest()[:16]


def _usual(key: str) -> str:
    return key.replace("LayerNorm.gamma", "LayerNorm.weight").replace("LayerNorm.beta", "LayerNorm.bias")


def _is_whole(folder: Path) -> bool:
    return all(any(folder.glob(pattern)) for pattern in _FILES[:3])


def _download(name: str, revision: str | None) -> Path:
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(name, "config.json", revision=revision)
        if isinstance(cached, str) and _is_whole(Path(cached).parent):
            return Path(cached).parent
        print(f"Downloading {name}. This happens once.", file=sys.stderr)
        return Path(snapshot_download(name, revision=revision, allow_patterns=_FILES))
    except Exception as error:
        raise UsageError(
            f"Cannot download the backbone {name}. Check the name and the network.\n{describe_error(error)[:200]}"
        ) from error
