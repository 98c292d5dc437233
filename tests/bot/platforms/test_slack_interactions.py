"""/bray and the buttons."""

import pytest

from bot.messages import File, Reply
from tests.support import samples, slack_rendering
from tests.support.scripts import script
from tests.support.slack_driver import SlackDriver

INVITE = "I am not a member of #lobby. Type /invite @Bray there to add me."


@pytest.fixture
async def slack(router, settings):
    async with SlackDriver(router, settings) as driver:
        yield driver


async def test_the_slash_command_speaks_for_all_to_see(slack):
    (answer,) = await slack.slash("speak Donkey")
    assert (answer.name, answer.only_for) == ("Donkey", None)


async def test_the_slash_command_alone_gives_help(slack):
    (answer,) = await slack.slash("")
    assert answer.text == (await slack.say("!help")).text


async def test_the_slash_command_gets_names_for_its_mentions(slack, monkeypatch):
    calls = script(monkeypatch, "speak", Reply("Heard."))
    await slack.slash("speak <@UBOB|bob> &amp; I")
    assert (calls[0].get("text"), calls[0].message.user_name) == ("@bob & I", "ann")


@pytest.mark.parametrize("text", ["train", "Train shrek --replace"])
async def test_slash_train_explains_how_to_upload(slack, text):
    (answer,) = await slack.slash(text)
    assert answer.only_for == "UANN"
    assert 'Upload the file to a channel that I am in, with "@Bray train"' in answer.text


async def test_outside_its_channels_bray_answers_with_a_label_and_asks_for_an_invitation(slack):
    answer, notice = await slack.slash("speak Donkey", channel="CLOBBY")
    assert (answer.channel, answer.only_for, answer.text[:8]) == ("CLOBBY", None, "Donkey: ")
    assert (notice.only_for, notice.text) == ("UANN", INVITE)


async def test_between_two_people_bray_answers_and_asks_for_nothing(slack):
    (answer,) = await slack.slash("speak Donkey", channel="DANNBOB")
    assert (answer.only_for, answer.text[:8]) == (None, "Donkey: ")


async def test_outside_its_channels_bray_sends_files_by_direct_message(slack, monkeypatch):
    script(monkeypatch, "speak", Reply("Look.", files=(File("tree.png", b"x"),)))
    _, file, _, notice = await slack.slash("speak", channel="CLOBBY")
    assert (file.channel, file.files, notice.text) == ("DANN", {"tree.png": b"x"}, INVITE)


async def test_a_long_job_outside_brays_channels_does_not_use_up_its_response_url(slack, monkeypatch):
    monkeypatch.setattr("bot.routing.responder._TYPING_AFTER_SECONDS", 0)
    monkeypatch.setattr("bot.routing.responder._PROGRESS_SECONDS", 0)

    async def run(call):
        for step in range(10):
            await call.show(f"Step {step}")
        return Reply("Done.")

    script(monkeypatch, "speak", run)
    shown = await slack.slash("speak", channel="CLOBBY")
    assert [(one.text, one.only_for) for one in shown] == [("Step 0", "UANN"), ("Done.", None), (INVITE, "UANN")]


async def test_an_answer_that_outlives_its_response_url_still_arrives(slack, monkeypatch):
    monkeypatch.setattr("tests.support.slack_server.RESPONSE_URL_USES", 0)
    script(monkeypatch, "speak", Reply("Psst.", private=True))
    (here,) = await slack.slash("speak")
    (elsewhere,) = await slack.slash("speak", channel="CLOBBY")
    assert (here.channel, here.only_for, elsewhere.channel) == ("CGENERAL", "UANN", "DANN")


async def test_again_replaces_the_line_under_the_characters_name_and_can_be_pressed_again(slack):
    (line,) = await slack.send("!speak Donkey", thread_ts="1.1")
    texts = {line.text}
    for _ in range(4):
        (line,) = await slack.press(line, user="UBOB")
        texts.add(line.text)
    assert (line.name, line.thread, slack.workspace.sent) == ("Donkey", "1.1", [line])
    assert len(texts) > 1
    assert not line.text.startswith("Donkey: ")


async def test_again_keeps_the_label_where_bray_is_not_a_member(slack):
    line, _ = await slack.slash("speak Donkey", channel="CLOBBY")
    assert await slack.press(line) == [line]
    assert (line.edits, line.text[:8]) == (1, "Donkey: ")


@pytest.mark.parametrize("thread", [None, "1.1"])
async def test_an_expired_button_is_explained_to_the_presser_alone(slack, thread):
    (line,) = await slack.send("!speak Donkey", thread_ts=thread)
    slack_rendering.buttons(line.body)[0]["value"] = "gone"
    (notice,) = await slack.press(line, user="UBOB")
    assert (notice.only_for, notice.thread, line.edits) == ("UBOB", thread, 0)
    assert "expired" in notice.text


async def test_remove_stays_the_askers_whoever_presses_again(slack):
    (line,) = await slack.send("!speak Donkey")
    (line,) = await slack.press(line, user="UBOB")
    await slack.restart()
    (notice,) = await slack.press(line, "Remove", user="UBOB")
    assert (notice.only_for, len(slack.posts)) == ("UBOB", 1)
    await slack.press(line, "Remove")
    assert slack.posts == []


async def test_files_go_with_the_post_that_is_replaced_or_removed(slack):
    await slack.say("!train long", files={"a.txt": samples.script(Hen="x" * 40 + " " + "y" * 40, Fox="a")})
    line, old = await slack.send("!speak Hen --count 20")
    line, new = await slack.press(line)
    assert (slack.workspace.sent[-2:], old.files) == ([line, new], {})
    await slack.press(line, "Remove")
    assert [post.files for post in slack.posts] == [{}]  # the report of the training


@pytest.mark.parametrize("channel", ["CLOBBY", "CGENERAL"])
async def test_a_post_that_the_api_cannot_delete_is_removed_through_its_button(slack, channel):
    slack.workspace.may_delete = False
    line, *_ = await slack.slash("speak Donkey", channel=channel)
    await slack.press(line, "Remove")
    assert slack.posts == []


async def test_a_post_that_cannot_be_deleted_at_all_is_blanked(slack, monkeypatch):
    monkeypatch.setattr("tests.support.slack_server.RESPONSE_URL_USES", 0)
    slack.workspace.may_delete = False
    (line,) = await slack.send("!speak Donkey")
    await slack.press(line, "Remove")
    assert (line.text, slack_rendering.buttons(line.body)) == ("Removed.", [])


async def test_a_moderator_who_cannot_be_checked_is_told_why(slack):
    (line,) = await slack.send("!speak Donkey")
    slack.workspace.scopes.remove("users:read")
    (notice,) = await slack.press(line, "Remove", user="UBOB")
    assert (notice.only_for, "users:read" in notice.text, len(slack.posts)) == ("UBOB", True, 1)
