"""How answers look on Slack, and how they arrive when Slack is in the way."""

import pytest

from bot.gate import prepare
from bot.messages import File, Reply
from bot.platforms.slack.markup import DIALECT, content, label
from tests.support import slack_rendering
from tests.support.scripts import script
from tests.support.slack_driver import SlackDriver

PINGS = "<!channel> <!here|here> <@UBOB> <!subteam^S1> @here @everyone"
PICTURE = File("tree.png", b"\x89PNG")


@pytest.fixture
async def slack(router, settings):
    async with SlackDriver(router, settings) as driver:
        yield driver


@pytest.fixture
def slow(slack, monkeypatch):
    """Has !speak show two steps of progress before it gives a reply."""
    monkeypatch.setattr("bot.routing.responder._TYPING_AFTER_SECONDS", 0)
    monkeypatch.setattr("bot.routing.responder._PROGRESS_SECONDS", 0)

    def give(reply, meanwhile=lambda: None):
        async def run(call):
            await call.show("Reading")
            await call.show("Building")
            meanwhile()
            return reply

        script(monkeypatch, "speak", run)

    return give


def summary(messages):
    return [(message.channel, message.only_for, message.text) for message in messages]


@pytest.mark.parametrize(
    "text",
    [
        "a *bold* _move_ ~no~ `code` ```block``` ___",
        "so\n> quoted &amp; <b> <bold>x</bold> a<b",
        "at 12:30:45 🫏 👩‍👩‍👧 :+1: :wave::skin-tone-3: :not an emoji:",
        ":a:" * 900,
    ],
    ids=["styles", "entities", "emoji", "many emoji"],
)
async def test_text_shows_as_typed(slack, monkeypatch, text):
    script(monkeypatch, "speak", Reply(text, voice="Donkey", note="a *note*"))
    assert (await slack.say("!speak")).text == f"{text}\na *note*"


def test_shortcodes_become_emoji_and_only_brays_own_markup_becomes_style():
    post = prepare(Reply("Hi :wave::skin-tone-3: at 1:30:00", voice="*Dog*", note="Note"), DIALECT)
    shown = content(post.labelled)
    assert shown["text"] == "*Dog*: Hi :wave::skin-tone-3: at 1:30:00\nNote"
    assert shown["blocks"][0]["elements"][0]["elements"] == [
        {"type": "text", "text": "*Dog*:", "style": {"bold": True}},
        {"type": "text", "text": " Hi "},
        {"type": "emoji", "name": "wave", "skin_tone": 3},
        {"type": "text", "text": " at 1:30:00\n"},
        {"type": "text", "text": "Note", "style": {"italic": True}},
    ]


def test_the_dialect_alone_defuses_pings():
    assert len(slack_rendering.pings({"blocks": [{"type": "mrkdwn", "text": PINGS}]})) == 6
    assert slack_rendering.pings({**content(DIALECT.escape(PINGS)), "username": label(PINGS)}) == []


def test_a_long_file_name_keeps_its_ending():
    assert label("x" * 200 + ".png") == "x" * 69 + "…xxxxxx.png"


@pytest.mark.parametrize("private", [False, True])
@pytest.mark.parametrize("files", [(), (File(f"{PINGS}.txt", b"x"),)])
async def test_nobody_is_pinged_on_any_path(slack, slow, private, files):
    slow(Reply(PINGS, note=PINGS, voice=PINGS, asked_by=PINGS, files=files, private=private))
    await slack.send("!speak")
    await slack.slash("speak")
    await slack.slash("speak", channel="CLOBBY")
    assert sum("@everyone" in post.text for post in slack.posts + slack.privately["ann"]) == 3
    assert slack.pings == []


async def test_a_character_has_its_avatar(slack):
    await slack.say("!config avatar Donkey https://pictures.example/donkey.png")
    (answer,) = await slack.send("!speak Donkey")
    assert answer.body["icon_url"] == "https://pictures.example/donkey.png"


async def test_without_the_scope_for_names_a_line_is_labelled_until_the_scope_comes(slack):
    slack.workspace.scopes.remove("chat:write.customize")
    labelled = await slack.say("!speak Donkey")
    assert (labelled.voice, labelled.text[:8]) == (None, "Donkey: ")
    slack.workspace.scopes.add("chat:write.customize")
    await slack.say("!help")
    assert (await slack.say("!speak Donkey")).voice == "Donkey"


async def test_pictures_and_long_text_are_attached_in_the_thread(slack, monkeypatch):
    long = "Hee & haw. " * 500 + "End."
    script(monkeypatch, "speak", Reply(long, files=(PICTURE,)))
    text, files = await slack.send("!speak", thread_ts="1.1")
    assert text.text.startswith("Hee & haw. Hee")
    assert files.files == {"tree.png": PICTURE.data, "bray.txt": long.encode()}
    assert (text.thread, files.thread) == ("1.1", "1.1")


async def test_progress_is_one_message_that_becomes_the_answer(slack, slow):
    slow(Reply("Done."))
    await slack.say("!speak")
    assert [(message.text, message.edits) for message in slack.workspace.sent] == [("Done.", 2)]


@pytest.mark.parametrize(
    ("reply", "name", "only_for"),
    [(Reply("Done.", voice="Dog"), "Dog", None), (Reply("Done.", private=True), None, "UANN")],
)
async def test_progress_makes_way_for_an_answer_that_it_cannot_become(slack, slow, reply, name, only_for):
    slow(reply)
    await slack.say("!speak")
    assert [(one.text, one.name, one.only_for) for one in slack.workspace.sent] == [("Done.", name, only_for)]


async def test_progress_shows_a_scenes_turns_and_stays_within_the_workspaces_rate_limit(slack, slow, monkeypatch):
    async def run(call):
        for step in range(200):
            await call.show(f"Step {step // 2}")
        return Reply("Done.")

    script(monkeypatch, "speak", run)
    answers = [answer for _ in range(6) for answer in await slack.send("!speak")]
    assert answers[0].edits == 12 + 1
    assert ([answer.text for answer in answers], slack.server.too_soon) == (["Done."] * 6, [])


async def test_the_answer_comes_though_somebody_deleted_the_progress(slack, slow):
    slow(Reply("Done."), meanwhile=slack.workspace.sent.clear)
    await slack.say("!speak")
    assert [post.text for post in slack.posts] == ["Done."]


async def test_a_private_reply_is_for_the_asker_alone_and_stays_in_a_direct_message(slack, monkeypatch):
    script(monkeypatch, "speak", Reply("Psst.", private=True))
    (in_thread,) = await slack.send("!speak", thread_ts="1.1")
    assert (in_thread.only_for, in_thread.thread) == ("UANN", "1.1")
    assert summary(await slack.slash("speak")) == [("CGENERAL", "UANN", "Psst.")]
    assert summary(await slack.send("!speak", channel="DANN")) == [("DANN", None, "Psst.")]


async def test_a_private_file_goes_by_direct_message(slack, monkeypatch):
    script(monkeypatch, "speak", Reply("Psst.", files=(PICTURE,), private=True))
    text, file, pointer = await slack.send("!speak")
    assert (file.channel, file.files) == ("DANN", {"tree.png": PICTURE.data})
    assert summary([text, pointer]) == [
        ("DANN", None, "Psst."),
        ("CGENERAL", "UANN", "I sent you the answer in a direct message."),
    ]


@pytest.mark.parametrize(("scope", "command"), [("files:write", "!speak"), ("users:read", "!config")])
async def test_a_missing_scope_is_named_with_its_channel_and_logged(slack, monkeypatch, caplog, scope, command):
    script(monkeypatch, "speak", Reply("Look.", files=(PICTURE,)))
    slack.workspace.scopes.remove(scope)
    notice = (await slack.say(command)).text
    assert f"I need the {scope} scope" in notice
    assert "in #general" in notice
    assert f"#general: missing_scope {scope}" in caplog.text


async def test_where_bray_may_not_post_the_asker_gets_the_answer_and_the_reason(slack, monkeypatch):
    script(monkeypatch, "speak", Reply("Hee-haw.", voice="Donkey"))
    slack.workspace.read_only.add("CGENERAL")
    assert summary(await slack.send("!speak")) == [
        ("CGENERAL", "UANN", "Donkey: Hee-haw."),
        ("CGENERAL", "UANN", "I am not allowed to post in #general. An admin can change its posting permissions."),
    ]


async def test_removed_from_a_channel_in_mid_answer_bray_says_so_by_direct_message(slack, slow):
    slow(Reply("Done."), meanwhile=lambda: slack.workspace.joined.remove("CGENERAL"))
    assert summary(await slack.send("!speak"))[-2:] == [
        ("DANN", None, "Done."),
        ("DANN", None, "I am not a member of #general. Type /invite @Bray there to add me."),
    ]


async def test_with_no_way_to_answer_the_log_says_why(slack, caplog):
    slack.workspace.scopes.remove("chat:write")
    assert await slack.say("!speak Donkey") is None
    assert "#general: missing_scope chat:write" in caplog.text


async def test_a_rate_limit_is_waited_out(slack):
    slack.server.rate_limit("chat.postMessage")
    assert [message.name for message in await slack.send("!speak Donkey")] == ["Donkey"]
    assert slack.server.calls.count("chat.postMessage") == 2
    assert slack.server.too_soon == []


@pytest.mark.parametrize(
    ("spoil", "advice"),
    [
        (lambda workspace: workspace.read_only.add("DANN"), "turn on the Messages tab"),
        (lambda workspace: workspace.scopes.remove("files:write"), "Add files:write"),
    ],
    ids=["no direct messages", "no files"],
)
async def test_what_cannot_be_sent_in_confidence_is_not_shown(slack, monkeypatch, spoil, advice):
    script(monkeypatch, "speak", Reply("Psst.", files=(PICTURE,), confidential=True))
    spoil(slack.workspace)
    for (notice,) in (await slack.send("!speak"), await slack.slash("speak")):
        assert (notice.only_for, advice in notice.text, "Psst" in notice.text) == ("UANN", True, False)


async def test_an_imitation_is_labelled_in_every_form(slack, monkeypatch):
    script(monkeypatch, "speak", Reply("Hello.", voice="bob (imitation)"))
    (named,) = await slack.send("!speak")
    labelled, _ = await slack.slash("speak", channel="CLOBBY")
    assert (named.name, labelled.text) == ("bob (imitation)", "bob (imitation): Hello.")
    script(monkeypatch, "speak", Reply("Hello. " * 500, voice="bob (imitation)"))
    await slack.send("!speak")
    assert [file["title"] for file in slack.workspace.files.values()] == ["bob (imitation)"]


def test_only_the_operators_link_is_a_link():
    url = "https://example.org/privacy?a=1&copy=2"
    post = prepare(Reply("See\nhttps://other.example/x", note="Note", link=url), DIALECT)
    *words, link = content(post.text)["blocks"][0]["elements"][0]["elements"]
    assert (link, {word["type"] for word in words}) == ({"type": "link", "url": url}, {"text"})
    assert "link" not in str(content(prepare(Reply("See\nhttps://other.example/x"), DIALECT).text)["blocks"])
