"""From an archive of several chats, only those known not to be private are read."""

import pytest

from tests.core.readers.uploads import read, refusal, slack_message, telegram_chat, zipped


def log(text, *names, heading="01/03/2026, 09:15 - "):
    return "".join(f"{heading}{name}: {text}\n" for name in names * 2)


def telegram(text, kind):
    return telegram_chat(text) | {"type": kind}


PLAIN = "2026-03-01 09:15:00 "
CREATED = '01/03/2026, 09:00 - Ann created group "Pond"\n'


@pytest.mark.parametrize(
    ("public", "private"),
    [
        (telegram("Open", "public_supergroup"), telegram("Secret", "personal_chat")),
        (log("Open", "Ann", "Bo", "Cy"), log("Secret", "Ann", "Bo")),
        (CREATED + log("Open", "Ann", "Bo"), log("Secret", "Ann", "Bo", "Meta AI")),
        (log("Open", "Ann", "Bo", "Cy", heading=PLAIN), log("Secret", "Ann", "Bo", heading=PLAIN)),
        (telegram("Open", "public_supergroup"), log("Secret", "Ann", "Bo")),
    ],
    ids=["Telegram", "WhatsApp", "WhatsApp group of two", "plain logs", "two apps"],
)
def test_private_chat_is_skipped_and_counted_unless_it_is_sent_alone(public, private):
    reading = read(zipped({"a/chat": public, "b.zip": zipped({"chat": private})}))
    assert {line.text for line in reading.lines} == {"Open"}
    assert reading.skipped["direct-message chats"] == 1
    assert {line.text for line in read(zipped({"chat": private})).lines} == {"Secret"}


def test_slack_folders_need_their_list_unless_there_is_one():
    days = {f"{folder}/2024-01-31.json": [slack_message(folder)] for folder in ("general", "board")}
    assert "chats that may be private: 2" in refusal(zipped(days))
    del days["board/2024-01-31.json"]
    assert [line.text for line in read(zipped(days)).lines] == ["general"]
