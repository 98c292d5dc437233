"""Chooses the torch device and number format, and tunes the CPU for training."""

import contextlib
import ctypes
import logging
import os
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import torch

from core.errors import Refusal

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_NO_GPU = ("Found no NVIDIA driver", "No CUDA GPUs are available")  # torch's errors when there is simply no GPU
_CUDA_NEEDS = "PyPI's torch needs NVIDIA driver 580 or later, and a card from the GTX 16 series on."
_cuda_in_use: list["Hardware"] = []
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    dtype: torch.dtype  # of the arithmetic; weights are always kept in float32
    name: str
    gpu_problem: str = ""  # why the CPU is used, on a machine that has a GPU

    @property
    def is_gpu(self) -> bool:
        return self.device.type != "cpu"


@cache
def find_hardware(asked: str = "auto") -> Hardware:
    """Return the device for `asked` (BRAY_DEVICE). A GPU must pass a test step, since torch counts any card."""
    _tune_cpu()
    gpus, problems = _counted_gpus(asked), []
    for device in gpus:
        try:
            hardware = _describe(device)
            _run_step(hardware)
        except Exception as error:  # torch, cuDNN and the driver each have their own types
            problems.append(f"{device} cannot run a test step ({_first_sentence(error)}).")
            continue
        if device.type == "cuda":
            _cuda_in_use.append(hardware)
        return hardware
    if not gpus and asked.startswith(("auto", "cuda")):
        problems += _driver_problems()
    problem = " ".join([*problems, _CUDA_NEEDS] if problems and torch.version.cuda else problems)
    if asked not in ("auto", "cpu"):
        why = "sees no such GPU" if torch.version.cuda or asked == "mps" else "is the CPU build"
        why = problem or f"the worker's torch {why}."
        raise Refusal(f"BRAY_DEVICE is {asked}, but {why} The operator must mend or unset that.")
    if problem:
        log.warning("This worker uses the CPU, because %s", problem)
    # Where the processor has no bfloat16 instructions, torch emulates them, far more slowly than float32.
    possible = torch.backends.mkldnn.is_available() and torch.ops.mkldnn._is_mkldnn_bf16_supported()
    native = possible and _seconds_to_multiply(torch.bfloat16) < 0.8 * _seconds_to_multiply(torch.float32)
    return Hardware(torch.device("cpu"), torch.bfloat16 if native else torch.float32, "CPU", problem)


def cuda_has_failed(error: Exception) -> bool:
    """Whether `error` has left this process's GPU unusable.

    cuDNN and cuBLAS report a launch failure as a plain RuntimeError, so after any other error the GPU is tried again.
    """
    if isinstance(error, torch.AcceleratorError):
        return True
    try:
        for hardware in _cuda_in_use:
            _run_step(hardware)
    except torch.OutOfMemoryError:
        return False
    except RuntimeError:
        return True
    return False


def cpu_quota(limits: Path = Path("/sys/fs/cgroup/cpu.max")) -> int:
    """Return how many cores to use. A container sees all its host's cores, but is throttled beyond its quota."""
    with contextlib.suppress(OSError, ValueError):
        quota, period = limits.read_text().split()
        return max(1, int(quota) // int(period))
    return os.cpu_count() or 1


def _counted_gpus(asked: str) -> list[torch.device]:
    kind, _, number = asked.partition(":")
    count = torch.cuda.device_count() if kind in ("auto", "cuda") else 0
    gpus = [torch.device("cuda", index) for index in range(count) if not number or index == int(number)]
    # Apple's GPU only on request: torch's LSTM is reported to leak memory there.
    return [torch.device("mps")] if kind == "mps" and torch.backends.mps.is_available() else gpus


def _driver_problems() -> list[str]:
    """Return CUDA's start-up error, if any. With an old driver, torch may count no GPU and say why only then."""
    try:
        if torch.version.cuda:
            torch.cuda.init()
    except Exception as error:
        if not str(error).startswith(_NO_GPU):
            return [f"CUDA does not start ({_first_sentence(error)})."]
    return []


def _describe(device: torch.device) -> Hardware:
    if device.type == "mps":
        return Hardware(device, torch.float32, "Apple GPU")
    torch.cuda.set_device(device)
    dtype = torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float16
    return Hardware(device, dtype, torch.cuda.get_device_name(device))


def _run_step(hardware: Hardware) -> None:
    """Run a tiny LSTM forwards and backwards. Reading a gradient waits for the GPU, whose errors come late."""
    with torch.device(hardware.device), torch.enable_grad():
        layer, inputs = torch.nn.LSTM(16, 16, dtype=hardware.dtype), torch.ones(2, 2, 16, dtype=hardware.dtype)
        (gradient,) = torch.autograd.grad(layer(inputs.requires_grad_())[0].sum(), inputs)
        gradient.sum().item()


def _first_sentence(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].partition(". ")[0].rstrip(".") or type(error).__name__


def _tune_cpu() -> None:
    torch.set_num_threads(min(torch.get_num_threads(), cpu_quota(), 8))
    torch.set_flush_denormal(True)
    # glibc hands large blocks back to the system, and faulting them in again at every step can double its time.
    with contextlib.suppress(AttributeError):
        for setting in (_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD):
            ctypes.CDLL(None).mallopt(setting, 1 << 30)


def _seconds_to_multiply(dtype: torch.dtype) -> float:
    square, times = torch.ones(384, 384, dtype=dtype), []
    for _ in range(8):
        began = time.perf_counter()
        square @ square
        times.append(time.perf_counter() - began)
    return min(times)
