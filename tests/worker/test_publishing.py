"""A change is made once even if it is sent twice, and not at all if it is cancelled or abandoned part way."""

import asyncio
import multiprocessing
import subprocess
import sys

import msgspec
import pytest

from bot.dispatch.sender import Sender
from core.jobs import Origin
from core.jobs.editing import Rename, Rollback
from core.store.store import Store
from tests.support import samples

PAUSING_QUEUE = "pausing"


@pytest.fixture(scope="module")
def pausing_worker(stack):
    """A connection to the worker in pausing_worker.py."""
    ours, theirs = multiprocessing.Pipe()
    command = [sys.executable, "-m", "tests.worker.pausing_worker", PAUSING_QUEUE, str(theirs.fileno())]
    # A worker ends its whole process group when its input closes, so it needs a session of its own.
    with subprocess.Popen(command, stdin=subprocess.PIPE, pass_fds=[theirs.fileno()], start_new_session=True) as worker:
        theirs.close()
        worker.stdin.write(msgspec.json.encode(stack.settings.for_worker(stack.url)) + b"\n")
        worker.stdin.flush()
        assert ours.recv() == "ready"
        yield ours


@pytest.fixture
async def paused_training(terminal, pausing_worker):
    """The task of a `!train farm` whose worker has read the file, and paused before it builds the model."""
    send = Sender.send
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Sender, "send", lambda sender, queue, *job: send(sender, PAUSING_QUEUE, *job))
        training = asyncio.create_task(terminal.post("!train farm", files={"play.txt": samples.PLAY}))
        assert await asyncio.to_thread(pausing_worker.recv) == "paused"
    return training


async def let_finish(pausing_worker):
    pausing_worker.send("resume")
    assert await asyncio.to_thread(pausing_worker.recv) == "finished"


@pytest.mark.parametrize(
    ("job", "rest", "name", "sources"), [(Rollback, (), "farm", 1), (Rename, ("ranch",), "ranch", 2)]
)
async def test_the_second_run_changes_nothing_and_gives_the_same_report(terminal, stack, job, rest, name, sources):
    for file, text in {"play.txt": samples.PLAY, "sequel.txt": samples.SEQUEL}.items():
        await terminal.post("!train farm", files={file: text})
    services, change = terminal.router.services, job(Origin(terminal.space, ("general",), admin=True), "farm", *rest)
    async with services.pending_change(terminal.space, "twice") as pending_change:
        assert await services.workers.ask(change, pending_change) == await services.workers.ask(change, pending_change)
    assert len(Store(stack.url).catalog(terminal.space).require(name).sources) == sources


async def test_a_paused_change_is_made_if_it_is_still_wanted(terminal, stack, pausing_worker, paused_training):
    assert not Store(stack.url).catalog(terminal.space).corpora
    await let_finish(pausing_worker)
    assert (await paused_training).ok
    assert list(Store(stack.url).catalog(terminal.space).corpora) == ["farm"]


async def test_a_change_is_not_made_once_whoever_asked_has_gone(terminal, stack, pausing_worker, paused_training):
    paused_training.cancel()
    await asyncio.wait([paused_training])
    await let_finish(pausing_worker)
    assert (await terminal.post("!train other", files={"play.txt": samples.PLAY})).ok
    assert list(Store(stack.url).catalog(terminal.space).corpora) == ["other"]


async def test_a_cancelled_upload_changes_nothing(terminal, pausing_worker, paused_training):
    while "Building the model" not in (await terminal.post("!jobs")).body:
        await asyncio.sleep(0.01)
    assert (await terminal.post("!cancel farm")).ok
    await let_finish(pausing_worker)
    assert "cancelled" in (await paused_training).body
    assert not (await terminal.post("!train farm")).ok
