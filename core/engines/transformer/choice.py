"""The rule for the default model: the best one that fits the free memory, and answers in about three seconds."""

import contextlib
import time
from pathlib import Path

import psutil
import torch

from core.engines.hardware import Hardware
from core.engines.transformer.int8 import Int8Linear
from core.engines.transformer.network import is_quantised_on
from core.errors import Refusal

MODELS = {"HuggingFaceTB/SmolLM2-1.7B-Instruct": 1.71e9, "HuggingFaceTB/SmolLM2-360M-Instruct": 0.36e9}  # parameters
PASSES_A_REPLY = 32  # a reply takes about as long as this many steps of eight tokens
_SLOWEST_SECONDS = 4.5
_WORKING_BYTES, _WORKING_BYTES_A_PARAMETER = 0.5e9, 0.65  # for keys, values and cached prompts
_CGROUP = Path("/sys/fs/cgroup")


def default_model(hardware: Hardware) -> str:
    """Return the largest model that is quick enough and fits, or else the smallest."""
    seconds_a_parameter = 0 if hardware.is_gpu else PASSES_A_REPLY / _parameters_a_second(hardware)
    for name, parameters in MODELS.items():
        if parameters * seconds_a_parameter <= _SLOWEST_SECONDS and _needed(parameters, hardware) <= _free(hardware):
            return name
    return min(MODELS, key=MODELS.__getitem__)


def check_memory(folder: Path, hardware: Hardware) -> None:
    """Refuse a model that would not fit, since the system would kill the worker or its neighbours."""
    parameters = sum(file.stat().st_size for file in folder.glob("*.safetensors")) / 2  # they are stored in 16 bits
    if (needed := _needed(parameters, hardware)) > _free(hardware):
        raise Refusal(f"The transformer needs {needed / 1e9:.1f} GB of free memory, which its machine lacks.")


def _needed(parameters: float, hardware: Hardware) -> float:
    stored = 1.3 if is_quantised_on(hardware) else hardware.dtype.itemsize
    return parameters * (stored + _WORKING_BYTES_A_PARAMETER) + _WORKING_BYTES


def _free(hardware: Hardware) -> float:
    if hardware.device.type == "cuda":
        return float(torch.cuda.mem_get_info(hardware.device)[0])
    free = psutil.virtual_memory().available
    with contextlib.suppress(OSError, ValueError):  # a container sees its host's memory, but has a limit of its own
        free = min(free, int((_CGROUP / "memory.max").read_text()) - psutil.Process().memory_info().rss)
    return float(free)


@torch.inference_mode()
def _parameters_a_second(hardware: Hardware) -> float:
    """Time one core on a layer, and multiply by the cores. Its CPU time is used, which other programs do not change."""
    threads, layer, inputs = torch.get_num_threads(), torch.nn.Linear(2048, 8192), torch.ones(8, 2048)
    size, seconds = layer.weight.numel(), []
    run, inputs = (
        (Int8Linear(layer), inputs)
        if is_quantised_on(hardware)
        else (layer.to(hardware.dtype), inputs.to(hardware.dtype))
    )
    torch.set_num_threads(1)
    for _ in range(8):
        began = time.thread_time()
        run(inputs)
        seconds.append(time.thread_time() - began)
    torch.set_num_threads(threads)
    return threads * size / min(seconds)
