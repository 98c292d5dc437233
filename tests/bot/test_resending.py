"""The bot sends a job again if it is lost, or if Redis has restarted and may have lost its change."""

import pytest

from bot.dispatch import workers
from bot.dispatch.sender import Sender
from core.errors import Refusal
from core.jobs import Done, Origin, Progress
from core.jobs.editing import Rollback
from core.jobs.envelopes import JobEnvelope, ResultEnvelope
from core.jobs.listing import FindVoice
from core.store.store import Store
from tests.support import samples

QUERY = FindVoice(Origin("resending", ("general",)), "Donkey")


@pytest.fixture
def store(stack):
    return Store(stack.url)


@pytest.fixture
def intercept(monkeypatch, store):
    """`intercept(*faults)` hands each of the next jobs to a fault, not a worker, and returns the list of ids sent."""
    send = Sender.send

    def install(*faults):
        sent, remaining = [], list(faults)

        async def faulty_send(sender, queue, id, envelope):
            sent.append(id)
            # Notice a loss at once, but never mistake a slow worker for one.
            monkeypatch.setattr(workers, "_POLL_SECONDS", 0.01 if remaining else 60)
            if remaining:
                remaining.pop(0)(store.codec.load(envelope, JobEnvelope))
            else:
                await send(sender, queue, id, envelope)

        monkeypatch.setattr(Sender, "send", faulty_send)
        return sent

    return install


@pytest.fixture
def restart_after_first(router, monkeypatch):
    """Have Redis give a new run id, as after a restart, once the given list has an item. Other tests share it."""
    store, run_id = router.services.store, router.services.store.run_id

    def install(sent):
        async def changing_run_id():
            return "restarted" if sent else await run_id()

        monkeypatch.setattr(store, "run_id", changing_run_id)

    return install


@pytest.fixture
async def roll_back(terminal, store):
    """Train two sources, and give a function that undoes one training and returns how many sources are left."""
    for name, text in {"play.txt": samples.PLAY, "sequel.txt": samples.SEQUEL}.items():
        await terminal.post("!train farm", files={name: text})
    services, job = terminal.router.services, Rollback(Origin(terminal.space, ("general",), admin=True), "farm")

    async def run():
        async with services.pending_change(terminal.space, "rollback farm") as pending_change:
            assert "back to its previous version" in (await services.workers.ask(job, pending_change)).message
        return len(store.catalog(terminal.space).require("farm").sources)

    return run


def lose(envelope):
    """The job never reaches a worker."""


@pytest.mark.parametrize("losses", [1, 2])
async def test_a_lost_job_is_sent_again_under_the_same_id(router, intercept, take_jobs, losses):
    sent = intercept(*[lose] * losses)
    assert (await router.services.workers.ask(QUERY)).name == "Donkey"
    assert sent == [sent[0]] * (losses + 1)
    assert take_jobs() == ["FindVoice speak done"]
    assert await router.services.store.jobs.cancelled(sent[0])  # so that a worker skips any copy that still waits


async def test_a_change_is_sent_again_if_its_worker_dies_after_reporting_progress(roll_back, intercept, store):
    sent = intercept(lambda job: store.send_result(job.inbox, ResultEnvelope(job.id, Progress("Building", 0.7))))
    assert await roll_back() == 1
    assert sent == [sent[0]] * 2


async def test_the_bot_gives_up_after_three_losses(router, intercept, take_jobs):
    sent = intercept(*[lose] * 4)
    with pytest.raises(Refusal, match="A worker stopped each time"):
        await router.services.workers.ask(QUERY)
    assert sent == [sent[0]] * 3
    assert take_jobs() == ["FindVoice speak abandoned"]
    assert await router.services.store.jobs.cancelled(sent[0])


async def test_a_change_that_redis_lost_in_a_restart_is_made_again(roll_back, intercept, restart_after_first, store):
    def answer_without_changing(job):
        store.send_result(job.inbox, ResultEnvelope(job.id, Done("This change did not reach the disk.")))
        workers._POLL_SECONDS = 60  # the answer is on its way; `intercept` restores the value

    sent = intercept(answer_without_changing)
    restart_after_first(sent)
    assert await roll_back() == 1
    assert sent == [sent[0]] * 2


async def test_a_change_that_survived_a_restart_is_sent_again_but_made_once(roll_back, intercept, restart_after_first):
    sent = intercept()
    restart_after_first(sent)
    assert await roll_back() == 1
    assert sent == [sent[0]] * 2


async def test_a_query_that_was_answered_is_not_sent_again_after_a_restart(router, intercept, restart_after_first):
    sent = intercept()
    restart_after_first(sent)
    assert (await router.services.workers.ask(QUERY)).name == "Donkey"
    assert len(sent) == 1
