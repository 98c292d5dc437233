"""How many jobs a command costs. The counts with an RNN are in commands/test_rnn.py, which has one trained."""

from tests.support import samples


async def test_speak_is_one_job(terminal, take_jobs):
    await terminal.post("!speak Donkey")
    assert take_jobs() == ["Speak speak done"]


async def test_a_scene_is_one_job_for_its_cast_and_one_for_each_turn(terminal, take_jobs):
    await terminal.post("!scene Donkey Cat --turns 6")
    assert take_jobs() == ["FindCast speak done", *["Speak speak done"] * 6]


async def test_train_is_one_job_to_build_and_one_for_a_sample_line(terminal, take_jobs):
    await terminal.post("!train farm", files={"play.txt": samples.PLAY})
    assert take_jobs() == ["Train build done", "Speak speak done"]
