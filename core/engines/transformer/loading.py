"""Chooses, downloads and loads the local model in the background, so that the worker can say why it is not ready."""

import logging
import os
import threading
import time
from pathlib import Path

from core.engines.setup import AUTO, ModelSetup
from core.engines.transformer.backend import Backend
from core.errors import NotYet, Refusal
from core.logs import log_bug

log = logging.getLogger(__name__)
_RETRY_SECONDS = 60
_LOADING = "The transformer is still loading."


class BackgroundLoad:
    def __init__(self, device: str, setup: ModelSetup) -> None:
        self._device, self._setup = device, setup
        self._state: Backend | Refusal = NotYet(_LOADING)
        self._logged_tenths = -1
        threading.Thread(target=self._keep_trying, daemon=True).start()

    def result(self) -> Backend:
        """Return the model, or raise a Refusal that says why there is none."""
        if isinstance(state := self._state, Refusal):
            raise type(state)(str(state))
        return state

    def _keep_trying(self) -> None:
        """Load the model. The network, the disk and memory can all get better, so a refusal is tried again."""
        os.nice(10)  # on Linux, of this thread alone: instant lines come first
        logged = ""
        while True:
            try:
                self._state = self._load()
                return
            except Refusal as refusal:
                self._state = refusal
                if logged != (logged := str(refusal)):
                    log.warning("%s", refusal)
            except Exception as error:  # torch and transformers raise many types for a model that they cannot open
                log_bug(log, "to load the transformer", error)
                self._state = Refusal("The transformer's model could not be loaded; the operator's log has the cause.")
                return
            time.sleep(_RETRY_SECONDS)

    def _load(self) -> Backend:
        # Imported here, since torch and transformers take seconds.
        from core.engines.hardware import find_hardware
        from core.engines.transformer import choice, weights
        from core.engines.transformer.local import LocalModel

        hardware, name = find_hardware(self._device), self._setup.name
        name = choice.default_model(hardware) if name == AUTO else name
        folder = weights.fetch(name, Path(self._setup.downloads), self._on_download)
        choice.check_memory(folder, hardware)
        self._state = NotYet(_LOADING)
        return LocalModel(folder, hardware, name=Path(name).name)

    def _on_download(self, done: int, size: int) -> None:
        progress = f"The transformer's model is downloading: {100 * done // size}% of {size / 1e9:.1f} GB."
        self._state = NotYet(progress)
        if self._logged_tenths != 10 * done // size:
            self._logged_tenths = 10 * done // size
            log.info("%s", progress)
