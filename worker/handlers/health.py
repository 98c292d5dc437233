"""The jobs that check on a worker."""

from core.engines.hardware import find_hardware
from core.errors import Refusal
from core.jobs import Done
from core.jobs.health import Device, FindDevice, Ping
from worker.runtime.context import Context


def find_device(job: FindDevice, context: Context) -> Device:
    hardware = find_hardware(context.runtime.setup.device)
    if problem := hardware.gpu_problem:
        raise Refusal(f"The RNN uses the CPU, because {problem} To choose the CPU, set BRAY_DEVICE=cpu.")
    return Device(hardware.name)


def ping(job: Ping, context: Context) -> Done:
    return Done("")
