"""Turns a torch module into an int8 ONNX file, and runs such a file without torch."""

import logging
import os
import tempfile
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from models.cache import built_once

# The official builds report to their maker unless this is set before the library loads.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

if TYPE_CHECKING:
    import torch

_CPU_INFO = Path("/proc/cpuinfo")


def export_int8(
    module: "torch.nn.Module", inputs: Mapping[str, "torch.Tensor"], outputs: Sequence[str], path: Path
) -> Path:
    """Write `module` to `path`, unless it is there. `inputs` is a padded (batch, tokens) example of its arguments."""
    return built_once(path, lambda draft: _export(module, inputs, outputs, draft))


def open_session(path: Path, *, alone: bool = False) -> onnxruntime.InferenceSession:
    """The encoder and the tagger read each message side by side, so each takes half the cores, unless `alone`."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 0 if alone else max(1, min(8, (os.cpu_count() or 1) // 2))
    # Several model processes share the cores, and a thread that spins while idle starves the others.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # Without VNNI, an x86 sum of int8 products saturates unless this is set. With it, this only costs time.
    has_vnni = _CPU_INFO.exists() and "_vnni" in _CPU_INFO.read_text()
    options.add_session_config_entry("session.x64quantprecision", "0" if has_vnni else "1")
    options.log_severity_level = 3
    slower = ["SkipLayerNormFusion"]  # than the two operators that it joins
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"], disabled_optimizers=slower)


def _export(
    module: "torch.nn.Module", inputs: Mapping[str, "torch.Tensor"], outputs: Sequence[str], path: Path
) -> None:
    import onnx
    import torch
    from onnxruntime.quantization import quantize_dynamic

    with tempfile.TemporaryDirectory(dir=path.parent) as scratch, warnings.catch_warnings(action="ignore"):
        full = Path(scratch, "full.onnx")
        torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            full,
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes={name: {0: "batch", 1: "tokens"} for name in inputs},
            opset_version=17,
            dynamo=False,
        )
        logging.getLogger().addFilter(_is_for_users)
        # Per-channel scales halve the error at no cost; ONNX Runtime's transformer fusions gained nothing.
        quantize_dynamic(full, path, per_channel=True, extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT})


def _is_for_users(record: logging.LogRecord) -> bool:
    """The quantizer advises its caller, on the root logger, to optimise the graph first."""
    return "pre-processing before quantization" not in record.getMessage()
