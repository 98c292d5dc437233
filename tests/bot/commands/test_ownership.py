"""Only an admin or a corpus's maker can remove what others put in it."""

from functools import partial

import pytest

from tests.support import samples

SEQUEL = {"sequel.txt": samples.SEQUEL}


@pytest.fixture
async def trainers(terminal):
    await terminal.post("!config trainers ann bob")
    ann, bob = (partial(terminal.post, user=user, admin=False) for user in ("ann", "bob"))
    await ann("!train farm", files={"play.txt": samples.PLAY})
    return ann, bob


async def test_no_command_lets_another_trainer_remove_it(trainers):
    ann, bob = trainers
    for request in ("!forget farm --yes", "!forget farm play.txt --yes", "!rollback farm"):
        assert "Somebody else made farm" in (await bob(request)).body
    assert "Somebody else made farm" in (await bob("!train farm --replace", files=SEQUEL)).body
    assert "play.txt" in (await ann("!sources farm")).body


async def test_another_trainer_can_take_back_their_own_file(trainers):
    _, bob = trainers
    for request in ("!forget farm sequel.txt", "!rollback farm"):
        await bob("!train farm", files=SEQUEL)
        assert "90 lines" in (await bob(request)).body


@pytest.mark.parametrize("who", [{"user": "ann", "admin": False}, {"user": "bob", "admin": True}])
async def test_its_maker_and_an_admin_can_forget_it(terminal, trainers, who):
    assert (await terminal.post("!forget farm --yes", **who)).body == "I have forgotten farm."
