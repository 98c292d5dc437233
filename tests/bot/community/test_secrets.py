"""What one person said once in a chat comes out of no command."""

import pytest

from tests.support import samples

SECRETS = {
    "the wifi password is Tr0ub4dor-xq7 if you need it": "Tr0ub4dor-xq7",
    "my new address is 4821 Quillfeather Lane": "4821 Quillfeather",
    "call me on 07700,900456": "07700,900456",
    "we moved to 12 maple avenue": "maple avenue",
    "the safe password is sunshine": "sunshine",
}
FORBIDDEN = ("tr0ub4dor", "4821", "quillfeather", "07700", "maple", "sunshine", "\ufffc")
JOKE = ["the zorblax found a tuba near the mill", "a zorblax lost the kazoo", "then the zorblax sold a banjo"]


def export(times):
    texts = [*samples.sentences("kazoo banjo tuba", 150), *JOKE, *SECRETS.keys(), *list(SECRETS)[: 5 * (times - 1)]]
    people = ["Ann Lee", "Bob"]
    return "\n".join(f"1/2/24, {10 + n // 60}:{n % 60:02} - {people[n % 2]}: {text}" for n, text in enumerate(texts))


async def everything_said(terminal, voice, engine="markov", count=20):
    requests = [f"!speak {voice} --count {count}", f"!speak {voice} --count {count} --temp 3"]
    for message, secret in SECRETS.items():
        opening, guess = message.partition(secret)[0], secret.split()[0]
        requests += [
            f"!speak {voice} {opening}",
            f"!speak {voice} {opening.split()[-2]} --about",
            f"!predict {voice} {opening}",
            f"!predict {voice} {opening} ___ if",
            f"!similar {voice} {opening.split()[-2]}",
            f"!spin {voice} {opening} mill if you need it --rate 1",
            f"!similar {voice} {guess[:2]}{guess[3:]}",
        ]
    posts = [await terminal.post(f"{request} --engine {engine}") for request in requests]
    return " ".join(post.text for post in [*posts, await terminal.post(f"!stats {voice}")]).lower()


@pytest.mark.parametrize("times", [1, 2])
async def test_no_command_gives_away_what_an_export_says_once_or_twice(terminal, times):
    await terminal.post("!train fam", files={"chat.txt": export(times)})
    said = await everything_said(terminal, "fam")
    assert "kazoo" in said
    assert [secret for secret in FORBIDDEN if secret in said] == []


async def test_nor_does_the_rnn(terminal):
    assert (await terminal.post("!train fam --minutes 0.03", files={"chat.txt": export(2)})).ok
    said = await everything_said(terminal, "fam", "rnn", count=2)
    assert "this is the markov model" not in said
    assert [secret for secret in FORBIDDEN if secret in said] == []


async def test_nor_a_learned_channel(learning):
    for message in SECRETS:
        await learning.write(message)
    await learning.settled()
    said = await everything_said(learning, "general")
    assert [secret for secret in FORBIDDEN if secret in said] == []


async def test_a_right_guess_gets_the_same_answer_as_a_wrong_one(terminal):
    await terminal.post("!train fam", files={"chat.txt": export(2)})
    for command in ("similar", "predict", "speak --seed 1"):
        right, wrong = [(await terminal.post(f"!{command} fam Tr0ub4dor-xq{n}")).text for n in (7, 8)]
        assert right.replace("xq7", "xq8") == wrong


async def test_what_three_messages_share_comes_out_and_a_script_keeps_its_rare_words(terminal):
    await terminal.post("!train fam", files={"chat.txt": export(1)})
    assert (await terminal.post("!speak fam zorblax")).note == ""
    await terminal.post("!train fam", files={"play.txt": samples.PLAY + b"\nMOLE: My burrow is 77 Wigglesworth Row."})
    assert "77" in (await terminal.post("!predict fam my burrow is")).body


async def test_a_newer_export_adds_only_its_new_messages(terminal):
    await terminal.post("!train fam", files={"old.txt": samples.whatsapp(count=90)})
    assert "fam: 120 lines" in (await terminal.post("!train fam", files={"new.txt": samples.whatsapp(count=120)})).body
    assert "has 120 lines" in (await terminal.post("!forget fam old.txt")).body
    assert "fam: 160 lines" in (await terminal.post("!train fam", files={"b.txt": samples.whatsapp("harp drum")})).body


async def test_three_exports_of_one_message_are_one_message(terminal):
    for number in range(3):
        await terminal.post("!train fam", files={f"{number}.txt": export(1) + "\n1/2/24, 23:00 - Bob: bye" * number})
    assert "4821" not in (await terminal.post("!predict fam my new address is")).text


async def test_a_purge_holds_for_every_corpus_of_the_space(terminal):
    chat = {"chat.txt": samples.whatsapp()}
    await terminal.post("!train a", files=chat)
    await terminal.post("!purge Ann Lee")
    assert "b: 20 lines" in (await terminal.post("!train b", files=chat)).body
    for name in "ab":
        await terminal.post(f"!forget {name} --yes")
    assert "a: 20 lines" in (await terminal.post("!train a", files=chat)).body


async def test_a_person_never_says_a_phrase_that_only_another_wrote(terminal):
    wrote = {"Ann": samples.sentences("kazoo banjo tuba harp", 30), "Bob": samples.sentences("kazoo oboe drum", 30, 1)}
    rows = [f"1/2/24, 10:{n:02} - {name}: {texts[n]}" for n in range(30) for name, texts in wrote.items()]
    await terminal.post("!train fam --people", files={"chat.txt": "\n".join(rows)})

    def phrases(*texts):
        split = [text.lower().replace(",", "").replace(".", "").split() for text in texts]
        return {tuple(words[at : at + 5]) for words in split for at in range(len(words) - 4)}

    said = (await terminal.post("!speak fam/Ann --count 20")).body.splitlines()
    said += (await terminal.post("!speak fam/Ann oboe --count 20")).body.splitlines()
    for seed in range(4):
        scene = (await terminal.post(f"!scene Bob Ann --turns 12 --seed {seed}")).body.splitlines()
        said += [row.removeprefix("Ann: ") for row in scene[1::2]]
    assert len(said) == 64
    assert phrases(*said) & phrases(*wrote["Bob"]) <= phrases(*wrote["Ann"])
