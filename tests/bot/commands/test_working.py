import math
import re

import pytest

from tests.support import samples

SAM = "SAM: I am Sam\nSAM: Sam I am\nSAM: I do not like ham\nGUY: I like ham\nGUY: I am not Sam"


@pytest.fixture
async def sam(terminal):
    await terminal.post("!train eggs --format transcript", files={"eggs.txt": SAM})
    return terminal


def rows(post):
    return [tuple(row.rsplit(" ", 1)) for row in post.body.split("\n")]


async def test_tokens_are_counted_in_the_voice_in_any_case(sam):
    assert (
        await sam.post("!tokens Sam i LIKE eggs, I do")
    ).body == "i 3\nLIKE 1\neggs 0\n, 0\nI 3\ndo 1\n6 tokens, 5 types"
    commonest = (await sam.post("!tokens Sam")).body.split("\n")
    assert (commonest[0], commonest[-1], len(commonest)) == ("I 3", "11 tokens, 7 types", 8)


async def test_a_score_matches_the_sum_by_hand(sam):
    scored = await sam.post("!score Sam I am Sam --smoothing none --explain")
    assert (
        scored.body == "I 0.666667\nam 0.666667\nSam 0.5\n(end) 0.5\nlog2 probability: -3.169925\nperplexity: 1.732051"
    )
    assert "V = 8" in scored.note and "\nI → am: 2/3\n" in scored.note
    assert rows(await sam.post("!score Sam I like --smoothing add-one"))[:2] == [
        ("I", "0.272727"),
        ("like", "0.0909091"),
    ]
    assert (await sam.post("!score Sam I like --smoothing none")).body.endswith("probability: -inf\nperplexity: inf")
    assert rows(await sam.post("!score Sam am --smoothing none --order 0"))[0] == ("am", "0.142857")


@pytest.mark.parametrize("options", ["", "--order 0", "--order 5", "--smoothing none", "--smoothing add-one --order 2"])
async def test_predict_and_score_agree_and_explaining_changes_no_text(terminal, options):
    predicted = await terminal.post(f"!predict Cat I have {options}")
    _, word, percent = predicted.body.split("\n")[0].split()
    scored = rows(await terminal.post(f"!score Cat I have {word} {options}"))
    assert f"{float(scored[2][1]):.1%}" == percent
    if "none" not in options:
        assert float(scored[-2][1]) == pytest.approx(sum(math.log2(float(one)) for _, one in scored[:-2]), abs=1e-3)
    explained = await terminal.post(f"!predict Cat I have {options} --explain")
    assert explained.body == predicted.body and re.search(rf"→ {re.escape(word)}: \d+/\d+", explained.note)


@pytest.mark.parametrize(
    "text",
    [
        "predict I --smooth none",
        "predict I --beam",
        "score I --tree",
        "score I --order 6",
        "score I --order 1 --engine rnn",
        "predict I ___ no --smoothing none",
        "score " + "no " * 61,
        "speak --today --seed 1",
    ],
)
async def test_what_cannot_be_done_as_asked_is_refused(terminal, text):
    assert not (await terminal.post(f"!{text}")).ok


@pytest.mark.parametrize(
    "text", ["speak Donkey", "speak Cat turnips --about", "speak Dog I zork", "ask Cat any cream?"]
)
async def test_the_working_of_a_line_is_true_and_leaves_it_as_it_was(terminal, text):
    plain = await terminal.post(f"!{text} --seed 2", channel="one")
    explained = await terminal.post(f"!{text} --seed 2 --explain", channel="two")
    assert explained.body == plain.body
    costs = [float(cost) for cost in re.findall(r"cost (-?[\d.]+\d)", explained.note)]
    assert len(costs) == 3 and costs == sorted(costs) and int(re.search(r"drawn: (\d+)", explained.note)[1]) > 50
    runs = re.findall(r"“([^“]+)”, from source line \d+ \((\w+)\)", explained.note)
    assert len(runs) > 1
    for run, speaker in runs:
        assert run in plain.body and run.lower() in (await terminal.post(f'!quote {speaker} "{run}"')).body.lower()


async def test_the_line_of_the_day_outlasts_a_change_to_its_corpus(terminal):
    await terminal.post("!train farm", files={"play.txt": samples.PLAY})
    line = (await terminal.post("!speak Mole --today")).body
    await terminal.post("!train farm", files={"sequel.txt": samples.SEQUEL})
    assert (await terminal.post("!speak Mole --today", user="bob")).body == line
    assert (await terminal.post("!speak Mole --today", channel="mods")).body != line


async def test_two_voices_are_compared_across_corpora(terminal):
    await terminal.post("!train farm", files={"play.txt": samples.PLAY})
    await terminal.post("!train river", files={"sequel.txt": samples.SEQUEL})
    text = (await terminal.post("!stats Lord Heron Otter")).body
    assert set(re.search(r"than Otter: (.*)", text)[1].split(", ")) == {"teapot", "saucer", "spoon"}
    assert "Otter: 30 lines" in text and "They share 15 words" in text


async def test_similar_adds_and_subtracts(terminal):
    traits = {"king": "he crown", "queen": "she crown", "man": "he field", "woman": "she field", "duke": "he crown"}
    lines = [
        f"{pronoun} the {word} {place} {filler}."
        for word, (pronoun, place) in ((word, two.split()) for word, two in traits.items())
        for filler in ("today", "again", "indeed", "alone", "there", "now")
    ]
    await terminal.post(
        "!train court --format transcript", files={"a.txt": "\n".join(f"KING: {line}" for line in lines)}
    )
    for typed in ("king - man + woman", "king −man+woman", "King woman + king - man"):
        assert re.fullmatch(r"\w+ [-+] \w+ [-+] \w+ ≈ queen\b.*", (await terminal.post(f"!similar {typed}")).body)
    assert "“mon” is new" in (await terminal.post("!similar king - mon + woman")).body


async def test_a_daily_voice_follows_its_corpus(terminal):
    await terminal.post("!train farm", files={"play.txt": samples.PLAY})
    await terminal.post("!config daily #general 09:00 Mole")
    await terminal.post("!rename farm field")
    assert (await terminal.post("!speak --today")).voice == "Mole"
    await terminal.post("!forget field --yes")
    assert (await terminal.post("!speak --today")).voice == "bremen"
