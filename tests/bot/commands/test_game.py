import asyncio
import re
from collections import Counter

import pytest

from core.store.store import Store
from tests.support import samples
from tests.support.backups import backed_up, restored
from tests.support.traces import in_memory

FARM = {
    "Goat": ["I ate the washing and I regret nothing.", "The fence is only a suggestion to me.", "Yes."],
    "Goose": ["I shall bite the vicar on his way to church.", "Nobody crosses this yard without paying the toll."],
    "Pig": ["Mud is wasted on those who wash it off.", "A pig like me deserves a second breakfast.", "No. " * 70],
}
SCRIPT = "\n".join(f"{name.upper()}: {line.strip()}" for name, lines in FARM.items() for line in lines)
SPEAKER = {line: name for name, lines in FARM.items() for line in lines}


@pytest.fixture
async def farm(terminal):
    await terminal.post("!train farm --format transcript", files={"farm.txt": SCRIPT})
    return terminal


def read(question):
    line, *choices = question.body.split("\n")
    assert [choice.partition(". ")[0] for choice in choices] == [str(n + 1) for n in range(len(choices))]
    return line.strip("“”"), [choice.partition(". ")[2] for choice in choices]


async def play(terminal, *, right=True, user="ann"):
    line, choices = read(await terminal.post("!game", user=user))
    choice = next(one for one in choices if (one == SPEAKER[line]) == right)
    return line, await terminal.post(f"!guess {choice}", user=user)


async def test_a_round_is_asked_once_and_a_guess_reveals_it(farm):
    question = await farm.post("!game who farm")
    line, choices = read(question)
    assert (question.voice, question.engine, sorted(choices)) == (None, None, list(FARM))
    assert (await farm.post("!game real")).body == question.body
    assert not (await farm.post("!guess 4")).ok
    assert not (await farm.post("!guess 1", channel="mods")).ok
    reveal = await farm.post(f"!guess {1 + choices.index(SPEAKER[line])}")
    assert (reveal.body, reveal.voice) == (f"Answer: {SPEAKER[line]}\nRight: ann", SPEAKER[line])
    assert not (await farm.post("!guess 1")).ok


async def test_every_fair_line_is_used_before_any_comes_again(farm):
    fair = {line for line in SPEAKER if 4 < len(line.split()) < 20 and "pig" not in line}
    lines = [(await play(farm))[0] for _ in range(2 * len(fair))]
    assert set(lines[: len(fair)]) == set(lines[len(fair) :]) == fair
    assert lines[len(fair) - 1] != lines[len(fair)]


async def test_a_seed_gives_the_same_round_again(terminal):
    async def asked(seed):
        question = await terminal.post(f"!game --seed {seed}")
        await terminal.post("!game reveal")
        return question.body

    assert await asked(1) != await asked(2) == await asked(2)


async def test_a_made_up_line_is_new_and_looks_like_a_real_one(terminal):
    lines = {"Real": [], "Bray": []}
    for seed in range(40):
        line, choices = read(await terminal.post(f"!game real --seed {seed}"))
        answer = re.match(r"Answer: (\w+)", (await terminal.post("!guess bray")).body)[1]
        lines[answer].append(line)
        await terminal.post("!game reveal")
        assert choices == ["Real", "Bray"]
        assert ((await terminal.post(f'!quote bremen/ "{line}"')).body == line) == (answer == "Real")
    real, made_up = (sum(len(line.split()) for line in some) / len(some) for some in lines.values())
    assert min(map(len, lines.values())) > 10 and abs(real - made_up) < 3


async def test_only_the_opener_or_an_admin_ends_a_round_early(farm):
    await farm.post("!game", user="bob", admin=False)
    assert not (await farm.post("!game reveal", admin=False)).ok
    assert (await farm.post("!game reveal", user="bob", admin=False)).body.endswith("\nRight: nobody")


async def test_the_top_ten_and_the_asker_are_listed(farm):
    for user in ["ann", *"abcdefghijk", "ann"]:
        await play(farm, user=user)
    await play(farm, right=False)
    await play(farm, right=False, user="zed")
    rows = (await farm.post("!game top", user="zed")).body.split("\n")
    assert (len(rows), rows[0], rows[1], rows[-1]) == (11, "1. ann: 2 of 3", "2. a: 1 of 1", "13. zed: 0 of 1")


async def test_scores_are_restored_but_an_erased_one_never_is(farm, router, stack, word):
    store = Store(stack.url)
    await farm.post("!train chat", files={"chat.txt": samples.whatsapp().replace(b"Bob", b"ann")})
    for user in (word, "bob"):
        await play(farm, user=user)
    backup = backed_up(store, farm.space)
    await farm.post("!privacy erase", user=word)
    assert (await farm.post("!game top")).body == "1. bob: 1 of 1"
    store.redis.unlink(*store.redis.scan_iter(f"bray:scores:{farm.space}:*"))
    await restored(router, backup)
    assert (await farm.post("!game top")).body == "1. bob: 1 of 1"
    assert not [key for key in in_memory(stack.url, word) if "scores" in key]


async def test_forgetting_a_corpus_ends_its_round_and_its_last_line(terminal, stack, word):
    script = "\n".join(f"{name.upper()}: {word} {line}" for line, name in SPEAKER.items())
    await terminal.post("!train farm --format transcript", files={"farm.txt": script})
    for text in ("!speak --today", "!quote", "!game"):
        assert (await terminal.post(text)).ok
    await terminal.post("!forget farm --yes")
    assert in_memory(stack.url, word) == []


async def test_two_who_start_a_round_at_once_get_the_same_one(farm):
    posts = await asyncio.gather(*(farm.post("!game", user=user) for user in "abcd"))
    assert len(Counter(post.body for post in posts)) == 1


async def test_a_quote_is_real_and_names_its_source(farm):
    await farm.post("!train farm --format transcript", files={"more.txt": "GOAT: Hello.\nHEN: An egg is an opinion."})
    quote = await farm.post("!quote OPINION egg")
    assert (quote.body, quote.voice, quote.note) == ("An egg is an opinion.", "Hen", "From farm, more.txt, line 2.")
    assert not (await farm.post("!quote Goat opinion")).ok
    assert set((await farm.post("!quote Goose --count 5")).body.split("\n")) == set(FARM["Goose"])
    assert len({(await farm.post("!quote --seed 4")).body for _ in range(3)}) == 1


async def test_an_open_rounds_line_is_quoted_in_no_channel(farm):
    line, _ = read(await farm.post("!game"))
    assert not (await farm.post(f'!quote "{line}"', channel="mods")).ok
    await farm.post("!game reveal")
    assert (await farm.post(f'!quote "{line}"', channel="mods")).body == line


async def test_what_may_not_be_said_is_neither_quoted_nor_asked(terminal):
    script = SCRIPT.replace("the vicar", "the fucking vicar")
    await terminal.post("!train farm --format transcript", files={"farm.txt": script})
    assert (await terminal.post("!quote vicar")).ok
    await terminal.post("!config content clean")
    await terminal.post("!block regret")
    assert not (await terminal.post("!quote vicar")).ok and not (await terminal.post("!quote regret")).ok
    assert len({(await play(terminal))[0] for _ in range(6)}) == 3


async def test_real_peoples_messages_are_never_shown_played_with_or_passed_on(terminal):
    await terminal.post("!train chat --people", files={"chat.txt": samples.whatsapp()})
    assert (await terminal.post("!speak Bob")).ok
    for text in (
        *("card", "quote chat/", "quote Bob kazoo", "game who chat", "game real Bob", "export chat", "export Bob"),
        *("score Bob Today", "speak Bob --explain", "ask Bob why? --explain", "predict Bob the --explain"),
        *("speak Bob --today", "config daily #general 09:00 Bob"),
    ):
        refusal = await terminal.post(f"!{text}")
        assert not refusal.ok and "real people's messages" in refusal.body, text


async def test_words_in_a_row_come_first_whatever_marks_part_them(terminal):
    script = "HAM: To be, or not... to be!\n" + "\n".join(f"YORICK: Not {n} or {n} is to be had." for n in range(20))
    await terminal.post("!train play --format transcript", files={"play.txt": script})
    assert (await terminal.post("!quote be or not to")).voice == "Ham"
