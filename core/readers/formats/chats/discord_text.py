"""DiscordChatExporter's TXT: a banner, then `[date] name` above each message."""

import re
from collections.abc import Iterator

from core.lines import Line
from core.readers.formats.chats import discord
from core.readers.formats.chats.messages import entries, with_written_times
from core.readers.formats.chats.senders import is_contact, sender_name
from core.readers.reading import Reading

NAME = discord.NAME
LABEL = "DiscordChatExporter text"

_BANNER = re.compile(r"^ *+={20,}+\s*+Guild: .*+\s*+Channel: ", re.MULTILINE)
_HEADING = re.compile(
    r"^ *+\[(?P<stamp>\d{1,4}[-./ ][\w./, -]{3,16} (?:\w{1,4} )?\d\d?[:.]\d\d[^\]\n]{0,16})\] "
    r"(?P<name>[^\n:]{1,80}+)$",
    re.MULTILINE,
)
_NOT_SPEECH = re.compile(
    r"^ *+(?:\{(?:Attachments|Embed|Stickers|Reactions|Components|Forwarded Message)\} *+$"
    r"|={20,}+\s*+Exported \d)",
    re.MULTILINE,
)
_SAMPLE_CHARS = 8000


def recognises(text: str) -> bool:
    sample = text[:_SAMPLE_CHARS].lstrip()
    if _BANNER.search(sample):
        return True
    # An excerpt has no banner. WhatsApp's notices look like these headings, but have no message under them.
    bodies = [body.strip() for _, body in entries(sample, _HEADING)]
    return bool(_HEADING.match(sample)) and sum(body[:1] not in ("", "[") for body in bodies) > 0.7 * len(bodies)


def read(text: str, reading: Reading) -> Iterator[Line]:
    messages = ((_line(heading, body), heading["stamp"]) for heading, body in entries(text, _HEADING))
    return discord.unmarked_speech(with_written_times(messages), reading)


def _line(heading: re.Match[str], body: str) -> Line:
    name = heading["name"].strip().removesuffix(" (pinned)")
    said = _NOT_SPEECH.split(body, maxsplit=1)[0].strip()
    if is_contact(name):  # an excerpt of another app's log may look the same
        name = sender_name(name)
    return Line(said, discord.speaker(name), discord.author(None, name))
