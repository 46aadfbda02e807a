"""Downloads, converts and checks a model once, and keeps it in the cache folder."""

import hashlib
import json
import re
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from masguard.core.errors import MasguardError, ModelError, UsageError, describe_error, require
from masguard.core.files import cache_folder, read_data
from masguard.models.base import Request
from masguard.models.embedded.convert import check_supported, convert
from masguard.models.embedded.engine import Engine

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
_FORMAT = 1
TOKENIZER_FILES = ("tokenizer.json", "tokenizer_config.json", "generation_config.json", "chat_template.jinja")


def prepare(name: str) -> Path:
    """The folder that holds the hub model or local folder `name` in CTranslate2's format. Needs the network once."""
    require("ctranslate2", "local")
    folder = Path(name).expanduser()
    is_local = folder.is_dir()
    if is_local and (folder / "model.bin").is_file():
        return folder
    if not is_local:
        _check_hub_name(name)
    target = cache_folder() / "models" / f"v{_FORMAT}" / (_folder_key(folder) if is_local else name.replace("/", "--"))
    if target.is_dir():
        return target
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".partial-", dir=target.parent) as scratch:
            source = folder if is_local else _download(name, Path(scratch) / "source")
            built = Path(scratch) / "built"
            _build(name, source, built)
            try:
                built.rename(target)
            except OSError:
                if not target.is_dir():  # Otherwise another process was quicker.
                    raise
    except OSError as error:
        raise UsageError(
            f"Cannot store {name} in {target.parent}: {error.strerror}. Set MASGUARD_CACHE to another folder."
        ) from error
    return target


def original(name: str) -> Path:
    """The folder that holds `name` in the Hugging Face format. A hub model is kept in the hub's own cache."""
    folder = Path(name).expanduser()
    if folder.is_dir():
        _config(name, folder)
        if not any(folder.glob("model*.safetensors")):
            raise UsageError(f"{folder} holds no model.safetensors. Name the model before its conversion.")
        return folder
    _check_hub_name(name)
    return _download(name, None)


def _check_hub_name(name: str) -> None:
    if not re.fullmatch(r"(\w[\w.-]*/)?\w[\w.-]*", name):
        raise UsageError(f"'{name}' is neither a folder nor a hub name such as {DEFAULT_MODEL}.")


def _folder_key(folder: Path) -> str:
    """Changes with the folder's files, so that retrained weights are converted again."""
    files = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in sorted(folder.resolve().glob("*.*"))]
    return f"{folder.resolve().name}-{hashlib.sha256(json.dumps(files).encode()).hexdigest()[:16]}"


def _download(name: str, folder: Path | None) -> Path:
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    def fetch(*patterns: str) -> Path:
        try:
            return Path(snapshot_download(name, allow_patterns=list(patterns), local_dir=folder))
        except Exception as error:
            raise UsageError(
                f"Cannot download {name}. Check the name and the network, or use local:FOLDER.\n"
                + describe_error(error)[:200]
            ) from error

    if folder or not isinstance(try_to_load_from_cache(name, "config.json"), str):
        print(f"Downloading {name}. This happens once.", file=sys.stderr)
    _config(name, fetch("config.json"))
    return fetch(*TOKENIZER_FILES, "model*.safetensors", "model.safetensors.index.json")


def _config(name: str, source: Path) -> dict[str, Any]:
    path = source / "config.json"
    config = read_data(path) if path.is_file() else None
    if not isinstance(config, dict):
        raise UsageError(f"{name} has no usable config.json. Name a model in the Hugging Face format.")
    check_supported(config, name)
    return config


def _build(name: str, source: Path, target: Path) -> None:
    config = _config(name, source)
    print(f"Converting {name} for the CPU.", file=sys.stderr)
    target.mkdir()
    for file in TOKENIZER_FILES:
        if (source / file).is_file():
            shutil.copyfile(source / file, target / file)
    try:
        convert(source, config, target)
    except (MasguardError, OSError):
        raise
    except Exception as error:
        raise UsageError(f"Cannot convert {name}; are its files whole? {describe_error(error)}") from error
    _check(name, Engine(target))


def _check(name: str, engine: Engine) -> None:
    """Some models do not survive 8-bit weights, and then write rubbish without any error."""
    question = [{"role": "user", "content": "What is the capital of France?"}]
    answer = engine.write(Request(question, max_tokens=12), "The capital of France is").text
    if "Paris" not in answer:
        raise ModelError(
            f"{name} does not work with 8-bit weights: asked for the capital of France, it wrote {answer!r}. "
            "Serve it with another program, such as llama.cpp, and use --base-url."
        )
