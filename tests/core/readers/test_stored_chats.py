"""The stored lines here are in the shapes that Bray 0.2.0 gave them."""

import pytest

from core.lines import Line
from core.readers.stored_chats import as_chat
from tests.core.readers.chat_samples import NOT_CHATS, conversation, written
from tests.core.readers.uploads import CHATS, TEXTS, read

MESSAGES = conversation()


def stored(text, speaker=""):
    return [Line(row, written(speaker, [one]) or None) for one in MESSAGES for row in written(text, [one]).split("\n")]


@pytest.mark.parametrize(
    ("lines", "label"),
    [
        (stored("%Y-%m-%d %H:%M:%S {name}: {text}"), "prose"),
        (stored("From: {name} (+447700900123) Type: incoming\nSent: %a, %-d %b %Y %H:%M:%S +0000 {text}"), "prose"),
        (stored("{name}%A, %B %-d, %Y at %-I:%M%P UTC {text}"), "prose"),
        (stored("{name} {text}"), "prose"),
        (stored("{name}\n{text}"), "prose"),
        (stored("{text}", "From {name} to Everyone"), "transcript"),
        (stored("{text}", "{name} %Y-%m-%d"), "transcript"),
        (stored("%b %d, %Y %-I:%M:%S %p {text}", "{name}"), "screenplay"),
    ],
)
def test_stored_chat_gains_authors(lines, label):
    assert [(line.author, line.text) for line in as_chat(lines, label)] == [
        (f"chat:{one.name}", one.text) for one in MESSAGES
    ]
    assert not any(line.author for line in lines)


def test_stored_whatsapp_export_reads_as_a_new_upload_does():
    rows = ["01/03/2026, 09:00 - +44 7700 900123 joined using this group's invite link"] * 220
    rows += written("%d/%m/%Y, %H:%M - {name}: {text}\n", MESSAGES).splitlines()
    assert as_chat(list(map(Line, rows)), "prose") == read("\n".join(rows)).lines


def test_phone_number_among_a_tables_speakers_shows_a_chat():
    lines = as_chat([Line("Call 07700 900456 now", "+44 7700 900123"), Line("ok", "Ann")], "CSV table")
    assert lines == [Line("Call now", "Member 03313", "chat:Member 03313"), Line("ok", "Ann", "chat:Ann")]


def test_emoji_among_a_tables_lines_show_a_chat():
    lines = stored("{text}", "{name}")
    assert as_chat(lines, "JSON table") is None
    lines += [Line("See you there 😀", "Ann Lee")] * 3
    assert [line.author for line in as_chat(lines, "JSON table")] == [f"chat:{line.speaker}" for line in lines]


@pytest.mark.parametrize("kind", [*NOT_CHATS, *sorted(TEXTS.keys() - CHATS.keys())])
def test_other_stored_lines_are_no_chat(kind):
    reading = read((NOT_CHATS | TEXTS)[kind])
    assert as_chat(reading.lines, ", ".join(reading.formats)) is None
