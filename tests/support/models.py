"""The smallest pretrained model. `python -m tests.support.models` downloads it, since tests stay on loopback."""

from functools import cache
from pathlib import Path

import platformdirs

from core.engines.transformer.weights import fetch

NAME = "HuggingFaceTB/SmolLM2-135M-Instruct"


@cache
def folder():
    return fetch(NAME, Path(platformdirs.user_cache_path("bray"), "models"), lambda done, size: None)


@cache
def smallest():
    from core.engines.hardware import find_hardware
    from core.engines.transformer.local import LocalModel

    return LocalModel(folder(), find_hardware("cpu"), name="SmolLM2")


if __name__ == "__main__":
    folder()
