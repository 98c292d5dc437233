"""`python -m worker QUEUE`, run by `bray`, which sends the `WorkerSetup` as one JSON line on standard input."""

import gc
import os
import signal
import sys
import warnings
from functools import partial

from core.engines.specs import DEVICE_QUEUES


def main() -> None:
    gc.disable()  # until the imports are done; see `serve`
    if sys.argv[1] not in DEVICE_QUEUES:
        os.environ["OPENBLAS_NUM_THREADS"] = "1"  # numpy would start a thread for each core, and never use it
    import msgspec

    from core.deadline import DESCRIPTOR_VARIABLE, Deadline
    from core.logs import start_logging
    from core.worker_setup import WorkerSetup
    from worker.app import serve

    warnings.filterwarnings("ignore", "You're running the worker with superuser")
    start_logging()
    if line := sys.stdin.buffer.readline():
        deadline = Deadline(int(os.environ.get(DESCRIPTOR_VARIABLE, -1)))
        serve(sys.argv[1], msgspec.json.decode(line, type=WorkerSetup), deadline, partial(_end_with_parent, os.dup(0)))


def _end_with_parent(pipe: int) -> None:
    """Kill the worker's process group when standard input closes, which happens however `bray` ends.

    An unfinished job has changed nothing, and is sent again.
    """
    from worker.runtime.shutdown import let_training_save

    os.read(pipe, 1)
    let_training_save()
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    main()
