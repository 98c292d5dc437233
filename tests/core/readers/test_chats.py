import pytest

from core.lines import Line
from tests.core.readers.uploads import (
    BANNER,
    CHATS,
    discord_export,
    discord_message,
    read,
    refusal,
    said,
    slack_message,
    telegram_chat,
    zipped,
)


def test_discord_json_keeps_ids_and_only_what_people_said():
    reading = read(
        discord_export(
            [
                discord_message("Look <@!22> ```x = 1``` there", mentions=[{"id": "22", "name": "bo"}]),
                discord_message("Beep", bot=True),
                discord_message("Pinned a message.", type="ChannelPinnedMessage"),
                discord_message(""),
                {"author": 5},
            ],
            kind="DirectTextChat",
        )
    )
    assert reading.lines == [Line("Look @bo there", "zoë", "discord:11", "900", 1706691600.0)]
    nouns = ["code blocks", "bot messages", "system notices", "media placeholders", "damaged records"]
    assert reading.skipped == dict.fromkeys(nouns, 1)


def test_discord_api_messages_are_a_chat():
    message = {"id": "9", "type": 0, "content": "Hi", "author": {"id": "11", "username": "zoë", "discriminator": "0"}}
    assert read([message]).lines == [Line("Hi", "zoë", "discord:11", "9")]


@pytest.mark.parametrize("wrapping", ["// exported today\n{}", "```json\n{}\n```\n"])
def test_json_chat_in_a_wrapping_is_still_a_chat(wrapping):
    assert read(wrapping.format(CHATS["Slack export"])).lines[0].author == "slack:U1"


def test_old_discord_csv_has_names_for_ids():
    table = 'Author;Date;Content;Attachments;\n"zoë#1234";"31-Jan-19 10:00 AM";"Hi; all";"";\n'
    table += '"bo#1";"31-Jan-19 10:01 AM";"Joined the server.";"";\n'
    assert read(table).lines == [Line("Hi; all", "zoë", "discord:name:zoë#1234", time=1548928800, local=True)]


@pytest.mark.parametrize("banner", ["", f"{BANNER}\nGuild: Pond\nChannel: general\n{BANNER}\n\n"])
def test_discord_text_drops_blocks_and_footer(banner):
    log = (
        "[31.01.2024 10:00] zoë (pinned)\nOne\ntwo\n\n{Embed}\nA headline\n\n\n"
        f"[31-Jan-24 10:01 AM] bo\nThree\n\n\n{BANNER}\nExported 2 message(s)\n{BANNER}\n"
    )
    assert said(banner + log) == [("zoë", "One two"), ("bo", "Three")]


def test_lone_package_file_is_refused_since_nobody_could_erase_it():
    messages = [{"ID": 900, "Timestamp": "2024-01-31 10:00:00", "Contents": "Hi", "Attachments": ""}]
    assert "Account/user.json" in refusal(messages)
    assert "Account/user.json" in refusal(zipped({"c1/messages.json": messages, "c1/channel.json": {"type": 0}}))
    account = {"id": "812", "username": "zoe"}
    for files in {"messages.json": messages, "user.json": account}, {"messages.json": messages, "a/user.json": account}:
        assert read(zipped(files)).lines == [Line("Hi", "zoe", "discord:812", "900", 1706695200)]


def test_slack_day_resolves_markup():
    day = [
        slack_message("<@U1> &amp; I read <https://example.org|this>", user_profile={"real_name": "Zoë"}),
        slack_message("<@U2> has joined the channel", "U2", subtype="channel_join"),
        slack_message("Beep", "U3", bot_id="B1"),
    ]
    assert read(day).lines == [Line("@Zoë & I read this", "Zoë", "slack:U1", "1706695200.000100", 1706695200.0001)]


def test_telegram_joins_entities_and_drops_code():
    parts = ["Try ", {"type": "bold", "text": "this"}, {"type": "pre", "text": "x = 1"}]
    assert read(telegram_chat(parts)).lines == [Line("Try this", "Zoë", "telegram:user11", "7", 1706695200.0)]


def test_telegram_account_gives_only_public_chats():
    chats = [
        telegram_chat("Secret"),
        telegram_chat("Hushed", "private_supergroup"),
        telegram_chat("Open", "public_supergroup"),
        telegram_chat("Borrowed", "public_channel", forwarded_from=None),
    ]
    reading = read({"about": "Your data", "chats": {"list": chats}})
    assert [line.text for line in reading.lines] == ["Open"]
    assert reading.skipped == {"direct-message chats": 1, "private channels": 1, "forwarded messages": 1}


@pytest.mark.parametrize(
    "stamp",
    [
        "1/31/24, 10:00\u202fAM - ",
        "31.01.24, 10:00 - ",
        "31/01/2024 à 10:00 - ",
        "31/1/24, 10:00 a.\xa0m. - ",
        "31/01/24 10.00 - ",
        "2024/1/31 上午10:00 - ",
        "2024. 1. 31. 오전 10:00 - ",
        "[31/01/2024, 10:00:59] ",
        "[2024-01-31, 10:00:59 AM] ",
        "[10:00, 31/01/2024] ",
        "31/01/2014 10:00:59: ",
    ],
)
def test_whatsapp_in_any_locale(stamp):
    rows = ['Zoë named the group "a: b"', "Zoë: Note: one\ntwo", "Bo: <Media omitted>", "Bo: Hi <This was edited>"]
    assert said("".join(f"{stamp}{row}\n" for row in rows)) == [("Zoë", "Note: one two"), ("Bo", "Hi")]


def test_whatsapp_on_ios_marks_its_own_words_in_any_language():
    log = (
        "[31.01.24, 10:00:00] Teich: \u200eZoë hat dich hinzugefügt.\n"
        "\u200e[31.01.24, 10:00:01] Zoë: \u200eBild weggelassen\n"
        "\u200e[31.01.24, 10:00:02] Zoë: Schau mal \u200eBild weggelassen\n"
        "[31.01.24, 10:00:03] ~\u202fBo: Schön \u200e<Diese Nachricht wurde bearbeitet.>\n"
    )
    assert said(log.encode("utf-8-sig")) == [("Zoë", "Schau mal"), ("Bo", "Schön")]


def test_whatsapp_sender_is_never_a_phone_number():
    (line,) = read("1/31/24, 10:00 - \u202a+44 7700 900123\u202c: Hi\n").lines
    assert line.speaker.startswith("Member ")
    assert line.author == f"whatsapp:{line.speaker}"
    assert "900123" not in line.author


@pytest.mark.parametrize(
    "log",
    [
        "<zoe> Hi: all\n* bo waves\n",
        "--- Log opened Wed Jan 31 10:00:00 2024\n10:00 <@zoe> Hi: all\n10:01 -!- bo has quit\n",
        "Jan 31 10:00:00 <zoe>\t\x0304Hi:\x03 all\n",
        "[2024-01-31 10:00:00] < zoe> Hi: all\n",
        "2024-01-31 10:00:00\t-->\tbo has joined\n2024-01-31 10:00:01\t@zoe\tHi: all\n",
    ],
)
def test_irc_from_any_client(log):
    assert [(line.text, line.speaker, line.author) for line in read(log).lines] == [("Hi: all", "zoe", "irc:zoe")]


def test_bots_are_told_by_name_or_by_answering_commands():
    log = "<Talbot> !weather\n<oracle> It rains.\n" * 10 + "<FloodBot1> Slow down.\n<Talbot> Sorry.\n"
    assert said(log) == [("Talbot", "Sorry.")]
