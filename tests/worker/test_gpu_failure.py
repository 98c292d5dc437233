"""What the RNN workers do when their GPU fails. The GPU is a mock, and the jobs run in this process."""

import os
import time

import pytest
import torch

from bot.processes.local_redis import local_redis
from core.corpora.catalog import Lesson
from core.errors import Refusal
from core.jobs import Crashed, Place
from core.jobs.lessons import FindDevice, Study
from core.jobs.orders import Answer, Order
from core.rnn.hardware import Hardware
from core.settings import Settings
from core.store import keys
from core.store.timetable import Timetable
from worker import tasks
from worker.context import Context, Workshop
from worker.teaching import studying

LAUNCH_FAILURE = torch.AcceleratorError("CUDA error: unspecified launch failure")
PLACE = Place("local", ())


class Exited(BaseException):
    pass


@pytest.fixture
def shop(tmp_path, monkeypatch):
    def exit(status):
        raise Exited

    monkeypatch.setattr(os, "_exit", exit)
    with local_redis(tmp_path) as url:
        yield Workshop(Settings(_env_file=None).for_worker(url))


def run_failing(shop, monkeypatch, job, error):
    """Run a job whose first use of the GPU raises `error`. Return whether the worker exited."""

    def fail(device):
        raise error

    monkeypatch.setattr(studying, "find_hardware", fail)
    try:
        tasks.run(shop, shop.store.codec.dump(Order("job", "inbox", job, time.time())))
    except Exited:
        return True
    return False


@pytest.mark.parametrize(("error", "exits"), [(LAUNCH_FAILURE, True), (ValueError(), False)])
def test_a_launch_failure_keeps_the_training_and_ends_the_worker(shop, monkeypatch, error, exits):
    lesson = Lesson("lesson", time.time(), None, shop.store.stage(b"model"), (), (), shop.store.stage(b"checkpoint"))
    shop.store.update(PLACE.space, lambda catalog: catalog.lessons.update(farm=lesson))
    Timetable(shop.store).send_back(PLACE.space)
    assert run_failing(shop, monkeypatch, Study(PLACE), error) is exits
    kept = [one.checkpoint for one in shop.store.catalog(PLACE.space).lessons.values()]
    assert kept == ([lesson.checkpoint] if exits else [])


@pytest.mark.parametrize(("error", "exits"), [(LAUNCH_FAILURE, True), (ValueError(), False)])
def test_the_speaking_worker_exits_without_an_answer_so_that_its_job_is_sent_again(shop, monkeypatch, error, exits):
    assert run_failing(shop, monkeypatch, FindDevice(PLACE), error) is exits
    answers = [shop.store.codec.load(one, Answer) for one in shop.store.redis.lrange(keys.inbox("inbox"), 0, -1)]
    assert answers == ([] if exits else [Answer("job", Crashed())])


def test_doctor_is_told_why_the_gpu_is_not_used(shop, monkeypatch):
    cpu = Hardware(torch.device("cpu"), torch.float32, "CPU", "cuda:0 cannot run the RNN.")
    monkeypatch.setattr(studying, "find_hardware", lambda device: cpu)
    with pytest.raises(Refusal, match="uses the CPU, because cuda:0 cannot run the RNN"):
        studying.find_device(job := FindDevice(PLACE), Context(shop, Order("job", "inbox", job)))
