import base64
import gzip
import io
import json

import pytest
from PIL import Image, PngImagePlugin

from core.store.state import AVATARS
from core.store.store import Store
from tests.support import samples
from tests.support.backups import backed_up, lose, restored
from tests.support.terminal_driver import TerminalDriver


def png(**texts):
    info = PngImagePlugin.PngInfo()
    for key, text in texts.items():
        info.add_text(key, text)
    Image.new("RGB", (40, 60), "teal").save(file := io.BytesIO(), "PNG", pnginfo=info)
    return file.getvalue()


async def exported(terminal, voice):
    (file,) = (await terminal.post(f"!export {voice}")).files
    assert file.name.endswith(".bray")
    return file.data


@pytest.mark.parametrize("voice", ["farm", "Vole"])
async def test_a_voice_moves_to_another_space_whole(terminal, router, settings, voice):
    await terminal.post("!train farm", files={"play.txt": samples.PLAY, "sequel.txt": samples.SEQUEL})
    for text in ("alias farm Mole Vole", "config persona Vole A shy digger", "config persona farm/ A muddy place"):
        assert (await terminal.post(f"!{text}")).ok
    await terminal.post("!config avatars Vole", files={"vole.png": png()})
    await terminal.post("!config avatars Otter https://example.com/otter.png")
    data, other = await exported(terminal, voice), TerminalDriver(router, settings)
    assert len(json.loads(data)["lines"]) == (150 if voice == "farm" else 60)
    assert (await other.post("!train farm", files={"voice.bray": data})).ok
    assert await exported(other, voice) == data
    line = await other.post("!speak Mole")
    assert line.voice == "Vole" and line.picture and b"A shy digger" in data


async def test_a_cards_picture_becomes_an_avatar_that_holds_no_text_and_is_backed_up(terminal, router, stack):
    card = {"spec": "chara_card_v2", "data": {"name": "Mira", "first_mes": "Welcome to my shop, traveller."}}
    await terminal.post("!train shop", files={"mira.png": png(chara=base64.b64encode(json.dumps(card).encode()))})
    store, token = Store(stack.url), (await terminal.post("!quote Mira")).picture
    avatar = store.record(AVATARS, terminal.space, token)
    assert Image.open(io.BytesIO(avatar.png)).size == (256, 256) and b"chara" not in avatar.png
    backup = backed_up(store, terminal.space)
    lose(store, terminal.space)
    await router.services.store.state.delete(AVATARS, terminal.space, token)
    await restored(router, backup)
    assert store.record(AVATARS, terminal.space, token) == avatar


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'{"bray_voice": 2, "lines": 7}', "newer Bray"),
        (b'{"bray_voice": 1, "lines": [["Cat", "Hel', "damaged"),
        (b'{"bray_voice": 1, "lines": [["Cat", 7]]}', "damaged"),
        (b'// mine\n{"bray_voice": 1, "lines": [["Cat", "Hello."]]}', "damaged"),
        (b'{"bray_voice": 1}', "no lines"),
    ],
)
async def test_a_bad_file_is_refused_with_its_cause(terminal, data, cause):
    refusal = await terminal.post("!train", files={"cat.bray": data})
    assert not refusal.ok and cause in refusal.body


async def test_a_file_is_cleaned_like_any_upload_and_dresses_no_other_voice(terminal):
    file = {
        "lines": [["Ca\x1bt", "See https://example.com/x for\nmy \x1bfish."]],
        "characters": [
            {"name": "Cat", "picture": "AAAA", "avatar": "file:///picture.png"},
            {"name": "Donkey", "avatar": "https://example.com/rude.png"},
        ],
        "bray_voice": 1,
    }
    report = await terminal.post("!train pets", files={"cat.bray": gzip.compress(json.dumps(file, indent=2).encode())})
    assert "cannot read that as a picture" in report.body
    assert (await terminal.post("!quote pets/Cat")).body == "See for my fish."
    assert (await terminal.post("!config avatars")).body.startswith("avatars: none")


async def test_only_a_first_training_suggests_three_things_and_each_works(terminal):
    rows = (await terminal.post("!train farm", files={"play.txt": samples.PLAY})).body.split("\n")[-3:]
    assert [(await terminal.post(row[row.index("!") :])).ok for row in rows] == [True] * 3
    assert "!game" not in (await terminal.post("!train river", files={"sequel.txt": samples.SEQUEL})).body
