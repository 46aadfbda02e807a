"""Checks memory and disk before they run out, because the system then ends the process without a word."""

import shutil
from pathlib import Path
from typing import Any

from masguard.core.errors import UsageError, require

_CONTAINER = Path("/sys/fs/cgroup")


def weight_count(config: dict[str, Any]) -> int:
    """About how many weights the converted model has, which is also its size in bytes."""
    width, heads = config.get("hidden_size", 0), config.get("num_attention_heads", 1)
    attention = 2 * width * (width + width // heads * (config.get("num_key_value_heads") or heads))
    block = attention + 3 * width * config.get("intermediate_size", 0)
    return int(block * config.get("num_hidden_layers", 0) + 2 * width * config.get("vocab_size", 0))


def free_memory() -> int:
    """In bytes, within a container's limit if there is one."""
    free = int(require("psutil", "local").virtual_memory().available)
    try:
        limit = int((_CONTAINER / "memory.max").read_text())
        used = dict(line.split() for line in (_CONTAINER / "memory.stat").read_text().splitlines())["anon"]
    except (OSError, ValueError, KeyError):
        return free
    return min(free, limit - int(used))


def check_memory(name: str, weights: int) -> None:
    needed, free = int(1.15 * weights) + 500 * 10**6, free_memory()
    if free < needed:
        raise UsageError(
            f"{name} needs at least {gigabytes(needed)} of memory, and {gigabytes(free)} is free. "
            "Close other programs, or choose a smaller model or one at --base-url."
        )


def check_disk(name: str, folder: Path, needed: int) -> None:
    if (free := shutil.disk_usage(folder).free) < needed:
        raise UsageError(
            f"Preparing {name} needs {gigabytes(needed)} in {folder}, and {gigabytes(free)} is free. "
            "Make room, or set MASGUARD_CACHE to another folder."
        )


def gigabytes(size: int) -> str:
    return f"{max(size, 0) / 10**9:.1f} GB"
