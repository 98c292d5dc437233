import re

from tests.support import samples, topics
from tests.support.channels import Village


async def test_a_corpus_and_a_speaker_are_counted(terminal):
    await terminal.post("!train farm", files={"farm.txt": topics.script()})
    whole, bobs = (await terminal.post("!stats")).body, (await terminal.post("!stats Bob")).body
    assert "farm: 1,562 lines, 10,924 words.\n12,488 tokens, counting marks. 35 distinct words, 0 of them" in whole
    assert "Ann 1,500, Bob 62" in whole
    assert "\nBob: kettle" in whole
    assert "Bob: 62 lines, 424 words, 3.9% of all.\n488 tokens, counting marks. 13 distinct words" in bobs
    assert "Signature words: kettle" in bobs
    await terminal.post("!block kettle")
    assert "Signature" not in (await terminal.post("!stats Bob")).body


async def test_the_markov_model_is_measured_without_an_rnn_unless_there_is_one_line(terminal):
    await terminal.post("!train farm", files={"farm.txt": "\n".join(topics.varied())})
    assert re.search(r"Markov model: \d+ kB. Perplexity on held-out .*: \d", (await terminal.post("!stats")).body)
    await terminal.post("!train tiny", files={"tiny.txt": "Hee haw."})
    assert "too little varied text" in (await terminal.post("!stats")).body


async def test_a_corpus_of_several_models_says_which_part_was_counted(router, settings, stack):
    village = Village(router, settings, stack.url)
    village.remember("general", "kazoo banjo tuba")
    await village.post("!learn on")
    await village.settled()

    async def stats(voice):
        body = (await village.post(f"!stats {voice}")).body
        return body, int(re.search(r"Markov model: (\d+) kB", body)[1])

    alone, size = await stats("general")
    await village.post("!train general", files={"a.txt": samples.script(20, Yak="wool horn", Emu="beak egg")})
    (both, larger), (yaks, _) = await stats("general"), await stats("Yak")
    assert ("largest" in alone, "general: 100 lines" in both, larger > size) == (False, True, True)
    assert all(f"In the largest of its 2 parts: {alone.splitlines()[1]}" in body for body in (both, yaks))
