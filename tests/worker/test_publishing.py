"""A change may be sent twice, when a worker dies between making it and saying so."""

import asyncio

import pytest

from core.jobs import Origin
from core.jobs.editing import Rename, Rollback
from core.store.store import Store
from tests.support import samples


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


async def test_a_change_is_not_made_once_whoever_asked_has_gone(terminal, stack):
    files = {"long.txt": samples.script(10_000, Yak="wool horn", Emu="beak leg")}
    asking = asyncio.create_task(terminal.post("!train farm", files=files))
    while not any(
        "Reading" in one.step for one in await terminal.router.services.store.jobs.pending_changes(terminal.space)
    ):
        await asyncio.sleep(0.005)
    asking.cancel()
    await asyncio.wait([asking])
    assert (await terminal.post("!train other", files=files)).ok  # which takes as long
    assert list(Store(stack.url).catalog(terminal.space).corpora) == ["other"]
