"""What a released version stored must open, whole, in every later one. Never regenerate these files."""

import asyncio
import base64
import gzip
import json

from bot.platforms.terminal.session import TerminalChat, TerminalSession
from core.store.store import Store
from tests.support import samples
from tests.support.channels import Village
from tests.support.dumps import load_dump
from tests.support.processes import ROOT
from tests.support.traces import in_memory


async def test_a_store_in_format_1_opens(terminal, stack):
    redis, terminal.space = Store(stack.url).redis, "format-1"
    for key, value in json.loads(gzip.decompress((ROOT / "tests/data/format-1.json.gz").read_bytes())).items():
        if isinstance(value, list):
            redis.rpush(key, *map(base64.b64decode, value))
        else:
            redis.set(key, base64.b64decode(value))

    assert "cooldown: 7 s" in (await terminal.post("!config")).body
    assert (await terminal.post("!speak --engine markov")).voice == "Mole"
    by_rnn = await terminal.post("!speak Otter --engine rnn")
    assert (by_rnn.voice, by_rnn.note) == ("Beaver", "")
    assert (await terminal.post("!stats farm")).files[0].data.startswith(b"\x89PNG")
    assert not (await terminal.post("!speak friends/Bob")).ok
    assert "kazoo" in (await terminal.post("!speak friends/Bob --count 20", channel="terminal")).body
    assert "150 lines, 2,850 words" in (await terminal.post("!train farm")).body
    assert "1 source and 90 lines" in (await terminal.post("!rollback farm")).body


async def test_a_store_in_format_2_opens_and_gains_todays_protections(router, settings, stack):
    """It has RNNs, a checkpointed training, a reroll, every kind of event, and chats that release 0.2.0 exposed."""
    village = Village(router, settings, stack.url)
    village.space = "village:format-2"
    load_dump(village.store.redis, "format-2.json.gz")

    assert "cooldown: 7 s" in (await village.post("!config")).body
    for voice in ("farm/Mole", "fam/"):
        assert (await village.post(f"!speak {voice} --engine rnn")).note == ""
    for engine in ("markov", "rnn"):
        assert "4821" not in (await village.post(f"!predict fam my new address is --engine {engine}")).text
    assert "Tr0ub4dor" not in (await village.post("!speak fam the wifi password is --count 5")).text
    assert "back: 30 lines" in (await village.post("!stats back")).body  # once each, and none by the purged Ann Lee
    assert "until an admin sends !share log" in (await village.post("!speak log")).body
    await village.post("!share log")
    assert "Fox" not in (await village.post("!speak log --count 20")).body

    catalog = await village.settled()
    assert catalog.channel_ids == {"general"}
    assert "general: 41 lines" in (await village.post("!stats general")).body  # of 44, four went and one came

    async def again():
        session = TerminalSession(router, village.space, "general")
        await router.on_again("c50e7a2112eb6190537ca9fb", session.message(), chat := TerminalChat(False, print))
        return chat.answer

    lines = (await again()).body.splitlines()
    assert [line[:10] for line in lines] == ["Today the "] * 2
    await village.post("!privacy erase", user="dee")
    assert "general: 40 lines" in (await village.post("!stats general")).body
    assert in_memory(stack.url, "dee has a zither") == in_memory(stack.url, '"text":"today the",') == []
    assert (await again()).voice == "Mole"

    stack.supervisor.ensure_worker("rnn-train")
    async with asyncio.timeout(120):
        while "perplexity of" not in (await village.post("!stats pond")).body:
            await asyncio.sleep(0.2)


async def test_a_store_in_format_3_opens(terminal, stack):
    terminal.space = "format-3"
    load_dump(Store(stack.url).redis, "format-3.json.gz")
    by_rnn = await terminal.post("!speak Mole --engine rnn")
    assert (by_rnn.voice, by_rnn.note) == ("Mole", "")
    assert "again: 20 lines" in (await terminal.post("!train again", files={"chat.txt": samples.whatsapp()})).body
    assert not (await terminal.post("!forget farm --yes", user="bob", admin=False)).ok
    assert (await terminal.post("!forget farm --yes", user="ann", admin=False)).ok


def test_a_backup_in_format_3_restores(host):
    assert host.run("restore", ROOT / "tests/data/backup-format-3.bray").returncode == 0
    requests = "!speak Mole --engine rnn", "!stats fam", "!config cooldown"
    spoken, stats, cooldown = host.chat(*requests, options=("--space", "format-3", "--channel", "general"))
    assert (spoken["voice"], spoken["note"]) == ("Mole", "")
    assert ("fam: 20 lines" in stats["text"], "7 s" in cooldown["text"]) == (True, True)
