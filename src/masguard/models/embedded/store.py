"""Downloads, converts and checks a model once, and keeps it in the cache folder."""

import hashlib
import json
import re
import shutil
import sys
from pathlib import Path
from typing import Any

from filelock import FileLock

from masguard.core.errors import MasguardError, ModelError, UsageError, describe_error, require
from masguard.core.files import cache_folder, read_data
from masguard.models.base import Request
from masguard.models.embedded.convert import check_supported, convert
from masguard.models.embedded.engine import Engine
from masguard.models.embedded.resources import check_disk, check_memory, gigabytes, weight_count

DEFAULT_MODEL = "ibm-granite/granite-4.0-350m"
LARGE_MODEL = "HuggingFaceTB/SmolLM3-3B"
_FORMAT = 1
TOKENIZER_FILES = ("tokenizer.json", "tokenizer_config.json", "generation_config.json", "chat_template.jinja")


def full_name(name: str) -> str:
    """What follows `local:`, as a hub name or a folder. A folder that is named `large` still means that folder."""
    if name == "large" and not (Path(name) / "tokenizer.json").is_file():
        return LARGE_MODEL
    return name or DEFAULT_MODEL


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
        with FileLock(target.with_name(f".{target.name}.lock")):
            if not target.is_dir():  # Otherwise another process was quicker.
                _make(name, folder if is_local else None, target)
    except OSError as error:
        raise UsageError(
            f"Cannot store {name} in {target.parent}: {error.strerror}. Set MASGUARD_CACHE to another folder."
        ) from error
    return target


def _make(name: str, source: Path | None, target: Path) -> None:
    """`target` appears whole or not at all. What a killed attempt left is removed first."""
    scratch = target.with_name(f".partial-{target.name}")
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir()
    try:
        weights = weight_count(_config(name, source or _fetch(name, scratch / "source", "config.json")))
        check_memory(name, weights)
        check_disk(name, scratch, weights if source else 3 * weights)
        _build(name, source or _download(name, scratch / "source"), scratch / "built")
        (scratch / "built").rename(target)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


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
    from huggingface_hub import try_to_load_from_cache

    is_new = folder or not isinstance(try_to_load_from_cache(name, "config.json"), str)
    config = _config(name, _fetch(name, folder, "config.json"))
    if is_new:
        shared = config.get("hidden_size", 0) * config.get("vocab_size", 0) if config.get("tie_word_embeddings") else 0
        size = gigabytes(2 * (weight_count(config) - shared))
        print(f"Downloading {name}, about {size}. This happens once.", file=sys.stderr)
    return _fetch(name, folder, *TOKENIZER_FILES, "model*.safetensors", "model.safetensors.index.json")


def _fetch(name: str, folder: Path | None, *patterns: str) -> Path:
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(name, allow_patterns=list(patterns), local_dir=folder))
    except Exception as error:
        raise UsageError(
            f"Cannot download {name}. Check the name, the network and the free disk space, and try again, "
            f"or use local:FOLDER.\n{describe_error(error)[:200]}"
        ) from error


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
    except MemoryError as error:
        raise UsageError(f"Memory ran out while converting {name}. Free some, and try again.") from error
    except Exception as error:
        raise UsageError(
            f"Cannot convert {name}; are its files whole? Nothing was kept, so try again. {describe_error(error)}"
        ) from error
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
