"""Where torch trains."""

from typing import Any

from masguard.core.errors import UsageError, require


def torch_device(name: str) -> Any:
    """`auto` is a CUDA GPU if there is one."""
    torch = require("torch", "train")
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    try:
        return torch.zeros(1, device=name).device
    except (RuntimeError, AssertionError, ImportError) as error:
        raise UsageError(f"The device '{name}' cannot be used here. Try --device cpu.") from error
