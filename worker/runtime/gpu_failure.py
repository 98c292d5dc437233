"""Exits an engine's worker when its GPU has failed. After a launch failure, CUDA works only in a new process."""

import logging
import os
import sys

log = logging.getLogger(__name__)


def exit_if_gpu_failed(error: Exception) -> None:
    """Exit if `error` is a GPU failure. Call this before reporting the error.

    The worker's replacement is sent the job again, or resumes the training.
    """
    hardware = sys.modules.get("core.engines.hardware")  # other workers have no GPU, and must not load torch
    if hardware and hardware.cuda_has_failed(error):
        log.error("The GPU has failed (%s), so this worker exits and is replaced.", type(error).__name__)
        os._exit(1)
