"""A chat export holds real people."""

from bot.platforms.terminal.session import TerminalSession
from tests.support import samples

FRIENDS = {"chat.txt": samples.whatsapp()}


async def test_it_is_one_anonymous_voice_and_no_default(terminal):
    post = await terminal.post("!train friends", files=FRIENDS)
    assert "one anonymous voice" in post.body
    assert "Ann" not in post.body + (await terminal.post("!voices friends")).body
    assert not (await terminal.post("!speak friends/Bob")).ok
    assert (await terminal.post("!speak")).voice == "bremen"


async def test_people_from_elsewhere_become_voices_when_an_admin_confirms_it(terminal):
    await terminal.post("!train friends", files=FRIENDS)
    assert "Ann Lee 20, Bob 20" in (await terminal.post("!train friends --people", files=FRIENDS)).body
    assert (await terminal.post("!speak Bob")).voice == "Bob"


async def test_no_admin_can_consent_for_a_discord_member(terminal):
    await terminal.post("!train server --people", files={"export.json": samples.discord_export()})
    assert "zed" not in (await terminal.post("!voices server")).body.lower()


async def test_nothing_of_it_shows_in_another_channel(terminal, router):
    await terminal.post("!train friends --people", files=FRIENDS, channel="mods")
    asked = ["!voices", "!voices friends", "!speak friends/Bbo", "!speak Bbo", "!train friends", "!alias friends Bbo X"]
    for text in [*asked, "!speak --count 20", "!config voice Bbo", "tell me of the instrument"]:
        post = await terminal.post(text)
        assert not any(secret in post.text for secret in ("Bob", "Ann", "kazoo"))
    for channel, found in (("general", []), ("mods", ["Bob"])):
        assert await router.suggest("voice", "bob", TerminalSession(router, terminal.space, channel).message()) == found


async def test_adding_one_confines_a_corpus_and_sharing_covers_only_what_was_there(terminal):
    await terminal.post("!train farm", files={"play.txt": samples.PLAY})
    await terminal.post("!train farm", files=FRIENDS, channel="mods")
    assert not (await terminal.post("!speak farm/")).ok
    await terminal.post("!share farm")
    more = {"more.txt": samples.whatsapp("harp drum")}
    assert "another channel" in (await terminal.post("!train farm", files=more)).body
    await terminal.post("!train farm", files=more, channel="mods")
    assert not (await terminal.post("!speak farm/")).ok


async def test_a_rollback_cannot_bring_one_back_into_the_open(terminal):
    await terminal.post("!train farm", files=FRIENDS, channel="mods")
    await terminal.post("!train farm --replace", files={"play.txt": samples.PLAY})
    assert (await terminal.post("!speak farm/")).ok
    await terminal.post("!rollback farm")
    assert not (await terminal.post("!speak farm/")).ok


async def test_it_is_never_quoted(terminal):
    await terminal.post(
        "!train few", files={"chat.txt": b"1/2/24, 10:00 - Ann: My secret plan.\n1/2/24, 11:00 - Bob: Hi."}
    )
    assert "never quote a chat" in (await terminal.post("!speak few")).body
    await terminal.post("!train friends", files=FRIENDS)
    said = (await terminal.post("!speak friends --count 20 --order 5")).body.splitlines()
    assert len(said) == 20
    assert not [line for line in said if line.encode() in FRIENDS["chat.txt"]]


async def test_it_cannot_be_given_to_every_space(terminal):
    terminal.space = "shared"
    assert "real people's messages" in (await terminal.post("!train friends", files=FRIENDS)).body
