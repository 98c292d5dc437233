"""Lyrics, a line for each row: timed LRC files, and pages from lyrics sites with headings such as [Verse 1: Name].

Dropped: times, tags, headings, and the site's own words around each song.
"""

import re
from collections.abc import Iterator

from core.lines import Line
from core.readers.dialogue.directions import without_notes
from core.readers.layout import rows, sample
from core.readers.reading import Reading

NAME = "lyrics"
LABEL = "lyrics"

_TIME = r"\d{1,3}:\d\d(?:[.:]\d{1,3})?"
_TIMES = re.compile(rf"\[{_TIME}\]|<{_TIME}>")
_TIMED_ROW = re.compile(r"^\[\d\d:\d\d\.\d{2,3}\](?! ?[^:\n\[<]{1,30}: )", re.MULTILINE)
_TAG = re.compile(
    r"\[(?:ti|ar|al|au|by|re|ve|id|la|length|offset|tool|hash|total)[:：].*\]|(?:作词|作曲|编曲|作詞) ?[:：].*"
)
_PART = (
    r"(?i:(?:pre-?|post-?)? ?(?:verse|chorus|hook|bridge|intro|outro|refrain|interlude|couplet|verso|coro|estribillo"
    r"|strophe|strofa|ritornello|refrão|куплет|припев))"
)
_SECTION = re.compile(rf"\[{_PART}\b[^\[\]\n]{{0,80}}+\]|^\(?{_PART}(?: \d)?[:)] *$", re.MULTILINE)
_HEADING = re.compile(rf"\[[^\[\]:]*+(?::([^\[\]]*+))?\]|\(?{_PART}(?: \d)?[:)]?")
_SEVERAL = re.compile(r"[,&+/]| and | with |^(?:both|all)$|^x?\dx?$", re.IGNORECASE)
_SONG_START = re.compile(r"^\d++ Contributors?.*?(?: Lyrics(?:.*?Read More ?)?|$)")
_SITE_WORDS = re.compile(r"[\d.]*+K?Embed$|You might also like|^See .{1,60} LiveGet tickets as low as \$\d++")


def recognises(text: str) -> bool:
    excerpt = sample(text)
    filled = [row for row in excerpt.split("\n") if row.strip()]
    if len(_TIMED_ROW.findall(excerpt)) > len(filled) / 2.5:
        return True
    is_labelled = sum(": " in row[:30] and row[0] != "[" for row in filled) > len(filled) / 4
    return not is_labelled and len(_SECTION.findall(excerpt)) >= max(2, len(filled) / 40)


def read(text: str, reading: Reading) -> Iterator[Line]:
    singer = None
    for raw in rows(text):
        row, songs = _SONG_START.subn("", raw.strip())
        row = _SITE_WORDS.sub("", _TIMES.sub("", row)).strip()
        singer = None if songs else singer
        if _TAG.fullmatch(row):
            reading.skipped["tags"] += 1
        elif heading := _HEADING.fullmatch(row):
            reading.skipped["headings"] += 1
            name = (heading[1] or "").partition("(")[0].strip()
            singer = name if name and not _SEVERAL.search(name) else None
        elif row := without_notes(row, reading):
            yield Line(row, singer)
