import pytest

from tests.support.samples import PLAY


@pytest.mark.parametrize(
    "cast", ["Lord Heron Mole", '"Lord Heron" "Mole"', "heron, mole", "farm/Lord Heron and farm/Mole"]
)
async def test_the_voices_speak_in_turn(terminal, cast):
    await terminal.post("!train farm", files={"play.txt": PLAY})
    rows = (await terminal.post(f"!scene {cast} --turns 5")).body.splitlines()
    assert [row.partition(":")[0] for row in rows] == ["Lord Heron", "Mole"] * 2 + ["Lord Heron"]


async def test_a_seed_repeats_a_scene(terminal):
    first, second, other = [await terminal.post(f"!scene Donkey Cat Dog --seed {seed}") for seed in (1, 1, 2)]
    assert first == second != other


@pytest.mark.parametrize(
    ("cast", "refusal"),
    [("", "Try: !scene"), ("Donkey", "two to four"), ("Donkey Catt", "Did you mean Cat?"), ("Cat Dog " * 3, "names 6")],
)
async def test_a_wrong_cast_is_told_what_to_do(terminal, cast, refusal):
    assert refusal in (await terminal.post(f"!scene {cast}")).body
