"""Chats from apps that have no reader of their own."""

import pytest

from tests.core.readers.chat_samples import DATED, NOT_CHATS, UNDATED, conversation, log, written
from tests.core.readers.uploads import read, refusal, said

WRITERS = DATED | UNDATED
WHATSAPP = log("%d/%m/%Y, %H:%M - {name}: {text}\n")
IRC = log("%H:%M <{name[0]}> {text}\n")


@pytest.mark.parametrize("app", WRITERS)
def test_messages_keep_their_sender_and_lose_their_heading(app):
    messages = conversation()
    lines = read(WRITERS[app](messages)).lines
    assert [(line.author, line.speaker, line.text) for line in lines] == [
        (f"chat:{one.name}", one.name, one.text) for one in messages
    ]
    if app in DATED:
        assert [line.time for line in lines] == [one.at.timestamp() for one in messages]


@pytest.mark.parametrize("app", WRITERS)
@pytest.mark.parametrize("names", [["ann_9", "bo", "太郎", "Sam"], ["Me", "+44 7700 900123"]])
def test_senders_may_be_handles_or_numbers(app, names):
    lines = read(WRITERS[app](conversation(names=names))).lines
    assert all(line.author and "7700" not in line.author + line.text for line in lines)


@pytest.mark.parametrize("kind", NOT_CHATS)
def test_scripts_diaries_and_letters_are_no_chats(kind):
    assert not any(line.author for line in read(NOT_CHATS[kind]).lines)


@pytest.mark.parametrize("write", [WHATSAPP, IRC, DATED["iMessage"], DATED["plain log"], UNDATED["Zoom"]])
@pytest.mark.parametrize(
    "opening",
    [
        "01/03/2026, 09:00 - +44 7700 900123 joined using this group's invite link\n" * 220,
        "01/03/2026, 09:00 - +44 7700 900123 left\n" * 20_000,
        "These are the rules of our group, which we ask you to read.\n\n" * 1000,
    ],
    ids=["notices", "many notices", "prose"],
)
def test_chat_is_found_after_any_opening(write, opening):
    messages = conversation(60)
    lines = read(opening + write(messages)).lines
    assert [line.text for line in lines if line.author] == [one.text for one in messages]
    assert len(lines) == 60


def test_message_of_several_rows_is_one_line_and_a_notice_is_none():
    text = "2026-03-01 09:15 Ann Lee: one\ntwo\n2026-03-01 09:16 Bo Chen joined\n2026-03-01 09:17 Bo Chen: [Photo]\n"
    reading = read(text)
    assert [(line.speaker, line.text) for line in reading.lines] == [("Ann Lee", "one two")]
    assert reading.skipped == {"system notices": 1, "media placeholders": 1}


def test_sender_is_never_an_address():
    table = written('%Y-%m-%d %H:%M,{name},"{text}"\n', conversation(names=["ann@example.org"]), "date,from,body\n")
    assert all(name.startswith("Member ") for name, _ in said(table))


@pytest.mark.parametrize(
    "options", [{"format": "csv"}, {"text_column": "message"}, {"speaker_column": "none"}, {"speaker_column": "sender"}]
)
def test_options_for_tables_leave_a_chat_its_authors(options):
    table = DATED["table"](conversation())
    assert read(table, **options).lines == read(table).lines
    assert "is a chat export" in refusal(table, format="text")


def test_messenger_escapes_each_byte():
    message = {"sender_name": "Zoë", "timestamp_ms": 1706695200000, "content": "café 😂"}
    escaped = {
        key: value.encode().decode("latin-1") if isinstance(value, str) else value for key, value in message.items()
    }
    assert said({"messages": [escaped]}) == [("Zoë", "café 😂")]
