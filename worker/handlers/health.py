"""The jobs that check on a worker."""

from core.engines.api import Pretrained
from core.errors import Refusal
from core.jobs import Done
from core.jobs.health import Device, FindDevice, Ping
from worker.runtime.context import Context
lazy from core.engines.hardware import find_hardware  # it loads torch, which a worker that is only pinged must not


def find_device(job: FindDevice, context: Context) -> Device:
    if not (engine := context.runtime.engine(job.engine)):
        return Device(None)
    if isinstance(engine, Pretrained):
        return Device("", engine.description())
    hardware = find_hardware(context.runtime.setup.device)
    if problem := hardware.gpu_problem:
        raise Refusal(f"The worker uses the CPU, because {problem} To choose the CPU, set BRAY_DEVICE=cpu.")
    return Device(hardware.name)


def ping(job: Ping, context: Context) -> Done:
    return Done("")
