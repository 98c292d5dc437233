"""Choosing a device. The GPUs here are mocks."""

import pytest
import torch

from core.engines import hardware
from core.engines.hardware import Hardware, cuda_has_failed
from core.errors import Refusal
from tests.support.rnn import CPU

find_hardware = hardware.find_hardware.__wrapped__  # without its cache
NO_KERNEL = "CUDA error: no kernel image is available for execution on the device\nCUDA kernel errors might be…"
OLD_DRIVER = "The NVIDIA driver on your system is too old (found version 12020). Please update your GPU driver."


@pytest.fixture
def cards(monkeypatch):
    """The error that each card gives when it computes, or None."""
    cards = []

    def run_step(chosen):
        if error := cards[chosen.device.index]:
            raise error

    monkeypatch.setattr(torch.version, "cuda", "13.2")
    monkeypatch.setattr(torch.cuda, "device_count", cards.__len__)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    monkeypatch.setattr(hardware, "_describe", lambda device: Hardware(device, torch.float16, f"Card {device.index}"))
    monkeypatch.setattr(hardware, "_run_step", run_step)
    monkeypatch.setattr(hardware, "_cuda_in_use", [])
    return cards


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_the_trial_step_runs_an_lstm_even_while_gradients_are_off(dtype):
    with torch.no_grad(), torch.profiler.profile() as profile:
        hardware._run_step(Hardware(CPU.device, dtype, "CPU"))
    assert "aten::lstm" in {event.name for event in profile.events()}


def test_auto_takes_the_first_card_that_works(cards):
    cards += [RuntimeError(NO_KERNEL), None]
    assert (find_hardware("auto").name, find_hardware("cuda:1").gpu_problem) == ("Card 1", "")


def test_a_card_that_cannot_compute_gives_the_cpu_on_auto_and_a_refusal_by_name(cards):
    cards.append(RuntimeError(NO_KERNEL))
    found = find_hardware("auto")
    assert (found.name, "no kernel image" in found.gpu_problem, "GTX 16" in found.gpu_problem) == ("CPU", True, True)
    with pytest.raises(
        Refusal, match=r"BRAY_DEVICE is cuda, but cuda:0 cannot run a test step \(CUDA error: no kernel"
    ):
        find_hardware("cuda")
    assert find_hardware("cpu").gpu_problem == ""
    assert not cuda_has_failed(ValueError())


@pytest.mark.parametrize(
    ("error", "is_problem"), [(OLD_DRIVER, True), ("Found no NVIDIA driver on your system.", False)]
)
def test_no_counted_gpu_is_a_problem_only_if_there_is_a_driver(cards, monkeypatch, error, is_problem):
    def init():
        raise RuntimeError(error)

    monkeypatch.setattr(torch.cuda, "init", init)
    problem = find_hardware("auto").gpu_problem
    assert ("too old (found version 12020)" in problem and "driver 580" in problem) if is_problem else problem == ""
    with pytest.raises(Refusal, match="too old" if is_problem else "sees no such GPU"):
        find_hardware("cuda")


@pytest.mark.parametrize(
    ("afterwards", "failed"),
    [(None, False), (torch.OutOfMemoryError(), False), (RuntimeError("unspecified launch failure"), True)],
)
def test_after_an_error_the_gpu_has_failed_if_it_can_no_longer_compute(cards, afterwards, failed):
    cards.append(None)
    find_hardware("auto")
    cards[0] = afterwards
    assert cuda_has_failed(RuntimeError("cuDNN error: CUDNN_STATUS_EXECUTION_FAILED")) is failed
