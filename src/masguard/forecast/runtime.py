"""ONNX Runtime, as this package uses it."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float32]


def session_of(model: str | bytes, *, own_memory: bool = True) -> Any:
    """A session on one thread. With `own_memory` it keeps its buffers between runs, which many sessions must not."""
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    options.enable_cpu_mem_arena = own_memory
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
