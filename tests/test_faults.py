"""A few of the faults that `python -m benchmarks.faults` tries. Every process that is ended descends from the test."""

import pytest

from benchmarks.faults import damage, shortages
from benchmarks.faults.kills import Killer
from benchmarks.faults.rig import Rig


@pytest.fixture(scope="module")
def rig(stack):
    """It asks for `stack` so that the engine is compiled once."""
    with Rig() as rig:
        yield rig


@pytest.fixture(scope="module")
def killer(rig):
    return Killer(rig, seed=0)


@pytest.mark.parametrize(
    ("phase", "victim"), [("upload", "bot"), ("publishing", "redis"), ("erasure", "build children")]
)
def test_a_kill_breaks_no_promise_and_needs_no_person(killer, phase, victim):
    kill = killer.kill(phase, victim)  # which checks all that was acknowledged
    assert kill.reply == "" or victim != "build children"


@pytest.mark.parametrize("trouble", [damage.bad_model, damage.bad_lines, shortages.redis_full])
def test_bray_gets_over(rig, trouble):
    trouble(rig)
    assert rig.say("!speak Donkey")["ok"]
