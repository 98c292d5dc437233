"""The one Celery task: decode a job's envelope, run its handler, and send the result to the sender's inbox."""

import contextlib
import logging
import time

from redis.exceptions import ConnectionError, OutOfMemoryError, TimeoutError

from core import jobs
from core.errors import NotYet, Refusal
from core.jobs.envelopes import AnyResult, JobEnvelope
from core.logs import log_bug
from core.store.blobs import FULL, Missing
from worker.registry import handler_for
from worker.runtime.context import Context, Runtime
from worker.runtime.errors import RebuildNeeded, Unwanted
from worker.runtime.gpu_failure import exit_if_gpu_failed
from worker.runtime.job_limits import JobLimits

log = logging.getLogger(__name__)
_FRESH_SECONDS = 1  # a job younger than this is run without checking whether it was cancelled


def run(runtime: Runtime, encoded: bytes, limits: JobLimits | None = None) -> None:
    envelope = runtime.store.codec.load(encoded, JobEnvelope)
    if _abandoned(envelope, runtime):
        return
    runtime.cache.release()
    context = Context(runtime, envelope)
    try:
        with limits.applied(envelope) if limits else contextlib.nullcontext():
            result = _run_handler(context)
    except Refusal as refusal:
        result = jobs.Refused(str(refusal), isinstance(refusal, NotYet))
    except RebuildNeeded as error:
        result = error.result
    except Unwanted, ConnectionError, TimeoutError:
        return  # a bot that still waits sees that no worker holds the job, and sends it again
    except OutOfMemoryError:
        result = jobs.Refused(FULL)
    except MemoryError:
        result = jobs.Refused("The worker ran out of memory. Try a smaller file.")
    except Exception as error:
        log_bug(log, envelope.id, error)
        exit_if_gpu_failed(error)
        result = jobs.Crashed()
    if envelope.inbox:
        context.send(result)


def _abandoned(envelope: JobEnvelope, runtime: Runtime) -> bool:
    """Whether the sender has given up. A late change would be a surprise, and no one would read any other result."""
    if isinstance(envelope.job, jobs.Change):
        return not runtime.store.is_pending(envelope.id)
    return time.time() - envelope.sent > _FRESH_SECONDS and runtime.store.cancelled(envelope.id)


def _run_handler(context: Context) -> AnyResult:
    job = context.envelope.job
    try:
        return handler_for(type(job))(job, context)
    except Missing:  # a new model took the old one's place just as it was being loaded
        if isinstance(job, jobs.Change):
            raise
        return handler_for(type(job))(job, context)
