import re
import time
from types import SimpleNamespace

import pytest

from core.text.censor import Censor
from tests.support import samples


@pytest.mark.parametrize(
    ("phrase", "text", "masked"),
    [
        ("turnip", "A Turnip! TURNIP's t.u.r.n.i.p ｔｕｒｎｉｐ", "A ▒▒▒! ▒▒▒'s ▒▒▒ ▒▒▒"),
        ("Big, bad WOLF", "the big... bad-wolf", "the ▒▒▒"),
        ("ass", "a class assembles", "a class assembles"),
        ("mean", "give me an egg", "give me an egg"),
        ("don't", "Don’t, dont", "▒▒▒, ▒▒▒"),
        ("straße", "STRASSE, Straße", "▒▒▒, ▒▒▒"),
        ("宝玉", "贾宝玉来了", "贾▒▒▒来了"),
        ("🍆", "an 🍆!", "an ▒▒▒!"),
    ],
)
def test_a_phrase_is_found_in_any_case_and_punctuation(phrase, text, masked):
    censor = Censor(blocked=(phrase,))
    assert (censor.masked(text), censor.objects(text)) == (masked, masked != text)


async def test_a_block_holds_at_once_for_lines_prompts_and_names(terminal):
    await terminal.post("!train farm", files={"a.txt": samples.script(Yak="Turnip! leek pea bean", Turnip="a b")})
    await terminal.post("!block turnip")
    for text in ("!speak Yak --count 20", "!speak Yak turnip", "!scene Yak Turnip", "!voices", "!audit", "!stats"):
        assert "turnip" not in (await terminal.post(text)).labelled.lower()
    listed = await terminal.post("!block")
    assert (listed.confidential, listed.files[0].data) == (True, b"turnip\n")
    await terminal.post("!unblock TURNIP!")
    assert "Turnip" in (await terminal.post("!voices")).body


async def test_a_mute_lasts_its_time_or_until_unmuted(terminal, monkeypatch):
    before = time.time()
    await terminal.post("!mute 30 --here")
    after = time.time()
    monkeypatch.setattr("core.config.time", SimpleNamespace(time=lambda: before + 30 * 60 - 1))
    assert "muted" in (await terminal.post("!speak")).body
    assert (await terminal.post("!speak", channel="mods")).ok
    monkeypatch.setattr("core.config.time", SimpleNamespace(time=lambda: after + 30 * 60 + 1))
    assert (await terminal.post("!speak")).ok
    await terminal.post("!mute")
    assert not (await terminal.post("hello", channel="mods")).ok
    await terminal.post("!unmute")
    assert (await terminal.post("!speak")).ok


async def test_the_audit_shows_requests_and_changes_but_nothing_from_a_private_channel(village):
    await village.post("!speak Cat I resign --seed 1", user="bob", admin=False)
    await village.post("!config cooldown 9")
    await village.post("!mute", user="bob", admin=False)
    await village.post("!speak Dog secret plans", channel="mods")
    rows = [re.sub(r"^\w+ \d+ [\d:]+ ", "", row) for row in (await village.post("!audit")).body.splitlines()[1:]]
    assert rows == [
        "ann (ann) in a private channel: speak",
        "bob (bob) in #general: mute (refused)",
        "ann (ann) in #general: config cooldown 9",
        "bob (bob) in #general: speak Cat I resign --seed 1 → Cat",
    ]
    assert "secret plans" in (await village.post("!audit", channel="mods")).body
    assert len((await village.post("!audit @bob --admin")).body.splitlines()) == 2
