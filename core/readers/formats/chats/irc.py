"""IRC logs: `<nick> text` after any kind of timestamp or none, WeeChat's columns, and a server's raw messages."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from core.lines import Line
from core.readers.formats.chats.bots import without_bots
from core.readers.formats.chats.messages import NOTICES, excerpts, spoken
from core.readers.formats.chats.stamps import HINT, Stamp, stamps_in
from core.readers.formats.chats.table_columns import stamp_of
from core.readers.formats.chats.times import with_times
from core.readers.layout import rows
from core.readers.reading import Reading

NAME = "irc"
LABEL = "IRC log"

_SAMPLE_CHARS = 16_000
_FEWEST_LATE_MESSAGES = 40  # fewer, far into a text, may be a quotation in a book
_STAMP = r"[\[(]?(?:[\w./-]{1,10}[ T,]{1,2}){0,4}?\d\d?:\d\d[\d:.+Z-]{0,20}+(?: ?[AaPp][Mm])?[\])]?"
_NICK = r"[~&@%+ ]?(?P<nick>[\w\[\]\\`^{|}][^\s<>:!@=,]{0,39}+)"
_MESSAGE = re.compile(rf" *+(?:{_STAMP}[\s|]++)?< *{_NICK}(?:[:!@][^ >]++)? *+>(?:\s|$)")
_WEECHAT = re.compile(rf"\d{{4}}-\d\d-\d\d \d\d:\d\d:\d\d\t(?:{_NICK}\t|(?:-->|<--|--| \*)\t)")
_RAW = re.compile(rf"(?:{_STAMP} )?(?:@\S++ )?:{_NICK}!\S++ PRIVMSG \S++ :")
_RAW_TIME = re.compile(r"[@;](?:tmi-sent-ts|time)=([^; ]++)")
_NOTICE = re.compile(rf" *+(?:{_STAMP}(?:\s|$)|===|\*|-!-|---|Session |PING |(?:@\S++ )?:\S++ [A-Z\d]{{3}})")
_NEW_DAY = re.compile(r"--- (?:Log opened|Day changed)|Session (?:Start|Time):|\*{4} BEGIN LOGGING")
_MESSAGE_HINT = re.compile(r"> |>\t|\t| PRIVMSG ")
_COLOUR = re.compile(r"\x03(?:\d\d?(?:,\d\d?)?)?|\x1b\[[\d;]*+m")
_TAGS = frozenset({"i", "b", "u", "p", "br", "li"})


def recognises(text: str) -> bool:
    return _form_of(text) is not None


def read(text: str, reading: Reading) -> Iterator[Line]:
    lines = with_times(_lines(_COLOUR.sub("", text), _form_of(text) or _MESSAGE, reading))
    return spoken(without_bots(lines, reading), reading)


def _form_of(text: str) -> re.Pattern[str] | None:
    later = ((excerpt, _FEWEST_LATE_MESSAGES) for excerpt in excerpts(text, _MESSAGE_HINT))
    for excerpt, fewest in chain([(text[:_SAMPLE_CHARS], 1)], later):
        sample = [row for row in rows(_COLOUR.sub("", excerpt)) if row.strip()]
        for form, sign in (_WEECHAT, "\t"), (_MESSAGE, "<"), (_RAW, "PRIVMSG"):
            if sign in excerpt and _is_log(sample, form, fewest):
                return form
    return None


def _is_log(sample: list[str], form: re.Pattern[str], fewest: int) -> bool:
    messages = [match and match["nick"] not in (None, *_TAGS) for match in map(form.match, sample)]
    if sum(map(bool, messages)) < max(fewest, len(sample) / 50):
        return False
    if fewest > 1:  # ignore the text before a log that starts late in the file
        first = messages.index(True)
        sample, messages = sample[first:], messages[first:]
    if form is _WEECHAT and sum(map(bool, map(form.match, sample))) < 0.9 * len(sample):
        return False  # a table, in which only some senders' names could be nicks
    logged = sum(bool(message or _NOTICE.match(row)) for message, row in zip(messages, sample, strict=True))
    return logged >= 0.6 * len(sample)


def _lines(text: str, form: re.Pattern[str], reading: Reading) -> Iterator[tuple[Line, Stamp]]:
    people: dict[str, tuple[str, str]] = {}  # nicks are case-insensitive
    day = ""
    for row in filter(str.strip, rows(text)):
        match = form.match(row)
        if not match or not (nick := match["nick"]):
            reading.skipped[NOTICES] += 1
            if _NEW_DAY.match(row):
                day = _stamp(row[:100]).date or day
        elif said := row[match.end() :].strip():
            date, time = _stamp(row[: match.start("nick")])
            yield Line(said, *people.setdefault(nick.lower(), (nick, f"irc:{nick}"))), Stamp(date or day, time)


@lru_cache(2048)
def _stamp(opening: str) -> Stamp:
    if tag := _RAW_TIME.search(opening):
        return stamp_of(tag[1]) or Stamp()
    return next((stamp for stamp, _, _ in stamps_in(opening)), Stamp()) if HINT.search(opening) else Stamp()
