"""Finds a message's stamp (its timestamp: a date, a time of day or both) in any notation."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import NamedTuple

from core.readers.formats.chats.calendar_words import is_month

WORD = r"[^\W\d_][^\s\d,.:;()\[\]/|<>\"-]{0,14}+"  # \w leaves out the vowel signs of Indian scripts
# A cheap pre-filter: every stamp contains a match, and most rows of most texts have none.
HINT = re.compile(
    r"\d(?:[:：h]\d\d|[./-] ?\d\d?[./-] ?\d|(?<=19[89]|20\d)\d|\d{9}| ?[月월時시]|(?<![^\n\[]\d)\d\.\d\d[ \t\]])"
)

# Digits may be in any script, so digit ranges are written as negated classes.
_YEAR = r"(?:19[89]|20\d|25[4-9]|[^\D0-9]{3})\d(?!\d)"  # 2569 is 2026 in Thailand
_SIXTY = r"[^\D6-9]\d"
_DAY = r"[^\D4-9]?\d(?:st|nd|rd|th|er|[.º°])?"
_DATE = (
    rf"(?:{_YEAR}|\d\d?)(?:[/-]\d\d?[/-]|\. ?\d\d?\. ?)(?:{_YEAR}|\d\d?(?![\d:]))\.?"
    r"|1[0-4]\d\d?/\d\d?/\d\d?(?![\d:])"  # 115 in Taiwan, and 1404 in Iran
    rf"|(?:{_YEAR} ?[年년] ?)?\d\d? ?[月월] ?\d\d? ?[日일]"
    rf"|{_DAY} (?:thg|tháng) \d\d?(?:,| năm)? {_YEAR}"
    rf"|{_DAY}[ /-](?:de |of |d['’])?{WORD}\.?,?(?:[ /-](?:del? )?{_YEAR}|-\d\d(?![\d:]))"
    rf"|{WORD}\.? {{1,2}}{_DAY},? {_YEAR}"
    rf"|{_YEAR}\.?(?: m\.)?[ -]{WORD}\.?[ -]{_DAY}(?![\d:])"
)
_YEARLESS = rf"\d\d?[./-]\d\d?\.?|{_DAY} (?:de )?(?P<after>{WORD})\.?|(?P<before>{WORD})\.? {{1,2}}{_DAY}"
_EARLY_PERIOD = r"(?:(?:[上下中]午|午[前後]|晚上|凌晨|早上|傍晚|清晨|오[전후]|Ö[ÖS]) ?)?"
_LATE_PERIOD = r"(?:\s?(?:[AaPp]\.?\s?[Mm]\b\.?|[πμ]\.μ\.|(?:[صم]|SA|CH|Uhr|uur|h|hs|น)\b\.?))?"
_ZONE = (
    r"(?:Z\b| ?(?:UTC|GMT)?[+-][01]\d:?[0-5]\d(?![\d:])(?: \([\w ]+ Time\))?|[+-][01]\d(?![\d:])"
    r"| (?:UTC|GMT)(?:[+-]\d\d?)?| (?:[ECMP][SD]|CES?|[BIJK]S)T\b)?"
)
_CLOCK = (
    rf"\d\d?[:：h]{_SIXTY}(?:[:：]{_SIXTY}(?:[.,]\d{{1,9}}|[:;]\d\d)?)?(?!\d)"
    r"|\d\d?[時时点시] ?\d\d?[分분](?: ?\d\d?[秒초])?"
    r"|(?:^|(?<=^\[))[012]\d\.[0-5]\d(?=[ \t\]])"
)
# A date and a time without punctuation: "20260301T091500".
_COMPACT = re.compile(r"(20\d\d)([01]\d)([0-3]\d)(?:[T_ -]?([0-2]\d)([0-5]\d)([0-5]\d)?Z?)?")
_TIME = rf"{_EARLY_PERIOD}(?:{_CLOCK}){_LATE_PERIOD}{_ZONE}"
# "9.15" counts as a time only next to a date.
_ANY_TIME = rf"{_EARLY_PERIOD}(?:{_CLOCK}|\d\d?(?:\.| h ){_SIXTY}(?:\.{_SIXTY})?(?!\d)){_LATE_PERIOD}{_ZONE}"
# Between a date and its time: "T", ", ", " at ", " a las ", " г., ", " (Sun) ", "] [".
_LINK = (
    rf"(?:[T_:]|\] ?\[|(?:[\s,،]{{0,2}}(?:\({WORD}\)|[A-Z][a-z]+day|(?![A-Z]){WORD}\.?)){{0,3}}?[\s,،|@·•–-]{{1,4}})"
)
_STAMP = re.compile(
    rf"(?<![^\W_])(?:(?P<date>{_DATE})(?:{_LINK}?(?P<time>{_ANY_TIME}))?"
    rf"|(?P<yearless>{_YEARLESS}){_LINK}(?P<its_time>{_TIME})(?: (?P<year>{_YEAR}))?"
    rf"|(?P<first_time>{_TIME})(?:{_LINK}(?P<its_date>{_DATE}))?"
    r"|(?P<compact>20\d{6}[T_ -]?\d{4}(?:\d\d)?Z?)(?!\d)"
    r"|(?:^|(?<=^\[))(?P<epoch>1[2-9]\d{8})(?:\d{3}|\.\d+)?(?!\d))"
)
_WEEKDAY = re.compile(rf"[\s(\[]*+(?:{WORD}(?:[ -]{WORD})?\.?[,،]?)?[\s)\]]*+")


class Stamp(NamedTuple):
    """A date and a time as the file writes them. Either may be empty."""

    date: str = ""
    time: str = ""


def stamps_in(row: str) -> Iterator[tuple[Stamp, int, int]]:
    """Yield each stamp in the row, with its start and end offsets."""
    position = 0
    while match := _STAMP.search(row, position):
        if match["epoch"]:
            yield stamp_at(int(match["epoch"])), *match.span()
            return
        if match["compact"]:
            if stamp := compact_stamp(match["compact"]):
                yield stamp, *match.span()
            position = match.end()
            continue
        month = match["after"] or match["before"]
        if month and not is_month(month):  # "Speaker 1 0:05"
            position = match.start("its_time")
            continue
        date = match["date"] or match["its_date"] or f"{match['yearless'] or ''} {match['year'] or ''}".strip()
        yield Stamp(date, match["time"] or match["its_time"] or match["first_time"] or ""), *match.span()
        position = match.end()


def stamp_at(seconds: int) -> Stamp:
    """Return the stamp for a Unix time in seconds."""
    return Stamp(*datetime.fromtimestamp(seconds, UTC).isoformat().split("T"))


def compact_stamp(text: str) -> Stamp | None:
    """Parse a date, with or without a time, that is written in digits alone: "20260301T0915"."""
    match = _COMPACT.fullmatch(text)
    return match and Stamp("-".join(match.groups()[:3]), ":".join(filter(None, match.groups()[3:])))


def whole_stamp(text: str) -> Stamp | None:
    """Return the text's stamp if the text holds nothing else but a weekday or a time zone's name."""
    if len(text) <= 80:
        for stamp, start, end in stamps_in(text):
            return stamp if is_weekday_at_most(text[:start]) and is_weekday_at_most(text[end:]) else None
    return None


def is_weekday_at_most(text: str) -> bool:
    """Whether the text is short enough to be the weekday beside a date: "Sun,", "(日)", "Chủ Nhật"."""
    return _WEEKDAY.fullmatch(text) is not None
