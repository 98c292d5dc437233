"""What the RNN workers do when their GPU fails. The GPU is a mock, and the jobs run in this process."""

import os
import time

import pytest
import torch

from bot.processes.local_redis import local_redis
from core.corpora.catalog import Training
from core.engines.hardware import Hardware
from core.errors import Refusal
from core.jobs import Crashed, Origin
from core.jobs.envelopes import JobEnvelope, ResultEnvelope
from core.jobs.health import FindDevice
from core.jobs.training import RunTraining
from core.settings import Settings
from core.store import keys
from core.store.training import TrainingQueue
from worker import tasks
from worker.handlers import health
from worker.runtime.context import Context, Runtime

LAUNCH_FAILURE = torch.AcceleratorError("CUDA error: unspecified launch failure")
ORIGIN = Origin("local", ())


class Exited(BaseException):
    pass


@pytest.fixture
def runtime(tmp_path, monkeypatch):
    def exit(status):
        raise Exited

    monkeypatch.setattr(os, "_exit", exit)
    with local_redis(tmp_path) as url:
        yield Runtime(Settings(_env_file=None).for_worker(url))


def run_failing(runtime, monkeypatch, job, error):
    """Run a job whose first use of the GPU raises `error`. Return whether the worker exited."""

    def fail(device):
        raise error

    monkeypatch.setattr("core.engines.rnn.find_hardware", fail)
    try:
        tasks.run(runtime, runtime.store.codec.dump(JobEnvelope("job", "inbox", job, time.time())))
    except Exited:
        return True
    return False


@pytest.mark.parametrize(("error", "exits"), [(LAUNCH_FAILURE, True), (ValueError(), False)])
def test_a_launch_failure_keeps_the_training_and_ends_the_worker(runtime, monkeypatch, error, exits):
    training = Training(
        "lesson", time.time(), None, runtime.store.stage(b"model"), (), (), runtime.store.stage(b"checkpoint")
    )
    runtime.store.update(ORIGIN.space, lambda catalog: catalog.trainings.update(farm=training))
    TrainingQueue(runtime.store).postpone(ORIGIN.space)
    assert run_failing(runtime, monkeypatch, RunTraining(ORIGIN, "rnn"), error) is exits
    kept = [one.checkpoint for one in runtime.store.catalog(ORIGIN.space).trainings.values()]
    assert kept == ([training.checkpoint] if exits else [])


@pytest.mark.parametrize(("error", "exits"), [(LAUNCH_FAILURE, True), (ValueError(), False)])
def test_the_speaking_worker_exits_without_an_answer_so_that_its_job_is_sent_again(runtime, monkeypatch, error, exits):
    assert run_failing(runtime, monkeypatch, FindDevice(ORIGIN, "rnn"), error) is exits
    answers = [
        runtime.store.codec.load(one, ResultEnvelope) for one in runtime.store.redis.lrange(keys.inbox("inbox"), 0, -1)
    ]
    assert answers == ([] if exits else [ResultEnvelope("job", Crashed())])


def test_doctor_is_told_why_the_gpu_is_not_used(runtime, monkeypatch):
    cpu = Hardware(torch.device("cpu"), torch.float32, "CPU", "cuda:0 cannot run a test step.")
    monkeypatch.setattr(health, "find_hardware", lambda device: cpu)
    with pytest.raises(Refusal, match="uses the CPU, because cuda:0 cannot run a test step"):
        health.find_device(job := FindDevice(ORIGIN, "rnn"), Context(runtime, JobEnvelope("job", "inbox", job)))
