"""Bray's own voice files, which `!export` writes: JSON with a format version, gzipped if it is large.

Anybody can write one, so it is cleaned and limited like any other upload.
"""

import gzip
import re
from collections.abc import Iterator

import msgspec
from msgspec import Struct

from core.limits import MB
from core.lines import Line
from core.readers.formats.card import LONGEST_PERSONA
from core.readers.reading import Card, Reading
from core.readers.unreadable import Unreadable
from core.text.cleaning import clean_name, single_spaced
from core.text.names import name_key
from core.text.plain import plain

NAME = "bray"
LABEL = "Bray voice"
VERSION = 1  # fields may be added within a version, and a reader passes over those that it does not know

_LARGEST_PLAIN = 2 * MB
_MARK = re.compile(r'(?:\s*+\{.*?|.{0,200}?\{\s*+)"bray_voice"\s*+:', re.DOTALL)
_MOST_NAMES = 5000


class Character(Struct, omit_defaults=True):
    name: str  # a speaker's, or "" for the corpus as a whole
    persona: str = ""
    picture: bytes = b""  # a PNG
    avatar: str = ""  # or its address
    other_names: list[str] = []


class _Heading(Struct):
    bray_voice: int  # the format's version


class VoiceFile(_Heading):
    aliases: dict[str, str] = {}  # see `Corpus.aliases`
    characters: list[Character] = []
    lines: list[tuple[str | None, str]] = []  # each speaker and text


def write(file: VoiceFile) -> bytes:
    data = msgspec.json.encode(file)
    return data if len(data) <= _LARGEST_PLAIN else gzip.compress(data, 6, mtime=0)


def recognises(text: str) -> bool:
    return '"bray_voice"' in text and bool(_MARK.match(text))


def read(text: str, reading: Reading) -> Iterator[Line]:
    try:
        if (version := msgspec.json.decode(text, type=_Heading).bray_voice) > VERSION:
            raise Unreadable(
                f"is in format {version}, from a newer Bray; this one reads up to {VERSION}. Upgrade Bray."
            )
        file = msgspec.json.decode(text, type=VoiceFile)
    except (msgspec.MsgspecError, RecursionError):
        raise Unreadable("is a Bray voice file that is damaged or cut short; export it again.") from None
    if max(len(file.characters), len(file.aliases)) > _MOST_NAMES:
        raise Unreadable(f"has more than {_MOST_NAMES:,} characters or aliases; export fewer speakers.")
    for one in file.characters:
        name, persona = clean_name(one.name) or "", single_spaced(plain(one.persona))[:LONGEST_PERSONA]
        reading.cards.append(Card(name, persona, one.picture or None, one.avatar))
        reading.other_names += [(name, other) for other in map(clean_name, one.other_names) if other]
    reading.aliases |= {name_key(old): shown for old, new in file.aliases.items() if (shown := clean_name(new))}
    reading.settled_names.update(filter(None, map(clean_name, {name for name, _ in file.lines if name})))
    return (Line(words, speaker) for speaker, words in file.lines)
