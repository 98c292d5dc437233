"""DiscordChatExporter's CSV, with commas and author ids or, from older versions, with semicolons and none."""

from collections.abc import Iterator

from core.lines import Line
from core.readers.formats.chats import discord
from core.readers.formats.chats.messages import moment, with_written_times
from core.readers.reading import Reading

NAME = discord.NAME
LABEL = "DiscordChatExporter CSV"


def recognises(text: str) -> bool:
    headings = discord.csv_headings(text)
    is_old = "author" in headings and not headings.isdisjoint({"attachments", "reactions"})
    return "content" in headings and (is_old or {"authorid", "date"} <= headings)


def read(text: str, reading: Reading) -> Iterator[Line]:
    messages = ((_line(row), row.get("date", "").strip()) for row in discord.csv_rows(text))
    return discord.unmarked_speech(with_written_times(messages), reading)


def _line(row: dict[str, str]) -> Line:
    name = row.get("author", "").strip()
    author = discord.author(row.get("authorid", "").strip().removesuffix(".0"), name)
    return Line(row.get("content", ""), discord.speaker(name), author, time=moment(row.get("date", "").strip()))
