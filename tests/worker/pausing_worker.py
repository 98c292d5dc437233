"""A real worker that pauses before it builds a model: `python -m tests.worker.pausing_worker QUEUE DESCRIPTOR`.

Over that descriptor it sends "ready", "paused" and "finished". Any message from the test resumes it.
"""

import sys
from multiprocessing.connection import Connection

from celery import signals

from core.jobs import Progress
from worker.__main__ import main
from worker.runtime.context import Context

test, send = Connection(int(sys.argv[2])), Context.send


def send_and_pause(context, result):
    send(context, result)
    if isinstance(result, Progress) and result.step.startswith("Building"):
        test.send("paused")
        test.recv()


Context.send = send_and_pause
signals.worker_ready.connect(lambda **_: test.send("ready"), weak=False)
signals.task_postrun.connect(lambda **_: test.send("finished"), weak=False)
main()
