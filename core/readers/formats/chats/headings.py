"""The layouts in which a text log writes a message's sender and timestamp. Each file uses one layout."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from core.readers.formats.chats.calendar_words import is_weekday
from core.readers.formats.chats.senders import is_surely_a_person, is_written_as_name, may_be_sender
from core.readers.formats.chats.stamps import HINT, WORD, Stamp, is_weekday_at_most, stamps_in
from core.readers.formats.tables.columns import names_sender, names_text


class Stamped(NamedTuple):
    """A row that has a timestamp, with the text before and after it."""

    row: int
    before: str
    stamp: Stamp
    after: str
    opens: bool  # the timestamp starts the row
    alone: bool  # the timestamp starts the row, and nothing significant follows it


class Heading(NamedTuple):
    """A message's sender and timestamp, and the range of rows that give them."""

    name: str
    stamp: Stamp
    start: int
    end: int
    text: str = ""  # the part of the message that is on those rows


class Layout(NamedTuple):
    headings: Callable[[Sequence[str], Sequence[Stamped]], Iterator[Heading]]
    is_marked: bool  # a colon, bracket or tab delimits the name, unlike in a diary or a timetable


_EDGE_CHARS = 140  # a stamp is near the start of its row or at the very end
_MOST_FIELDS = 8
_DIGITS = re.compile(r"\d+")
_OPENING = re.compile(rf"[\s>*_#=~•\[(<【—–-]*+(?:(?P<day>{WORD}(?:[ -](?!at ){WORD})?)\.?[,،]?(?: at)? )?")
_RECENT_DAY = re.compile(r"Today|Yesterday|(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:day)?")
_CLOSING = re.compile(r"(?: ?\([^()]{1,80}\))?[\s*_=~\])>】:：—–-]*+")
_GAP = r"[\])>】*_]*+[\s,|:·•—–-]*+"
_NAME = r"(?P<name>[^\t]{1,80}?)"
_COLON = r"\*{0,2} ?(?::(?:\*\*)?(?:\s|$)|：)"
_FIELD = re.compile(rf"[\s*-]*+(?P<key>{WORD}(?:[ -]{WORD})?){_COLON}\s*+(?P<value>.*)")
LABELLED = re.compile(rf"{_NAME}{_COLON}(?P<text>.*)")
# The name, without the marks and words that lead on to the stamp: "Ann Lee — Today at ", "Ann Lee, [".
_NAME_BEFORE = re.compile(
    r"[\s*#\[<—–]*+(?P<name>.{1,80}?)[*\]>:]*+"
    r"(?:(?:,| [-–—·•|@]| ?[(\[]|\t|  | (?=(?:To|Yester|Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day\b|wrote |on |at ))"
    rf"[\s(\[]*+(?:{WORD}\.?,? ){{0,3}})?[\s(\[*_]*+"
)


def stamped_rows(rows: Sequence[str]) -> list[Stamped]:
    stamped = [found for number, row in enumerate(rows) if HINT.search(row) and (found := _stamped(number, row))]
    # A prefix that nearly every timestamp has is part of the layout: a row number, a channel, or a word such as "On".
    openings = [_DIGITS.sub("", found.before) for found in stamped]
    usual, count = next(iter(Counter(openings).most_common(1)), ("", 0))
    if not usual or ":" in usual or count < max(4, 0.8 * len(stamped)):
        return stamped
    return [
        found._replace(opens=True, alone=_CLOSING.fullmatch(found.after) is not None) if opening == usual else found
        for found, opening in zip(stamped, openings, strict=True)
    ]


def _stamped(number: int, row: str) -> Stamped | None:
    stamp, start, end = next(stamps_in(row[:_EDGE_CHARS]), (None, 0, 0))
    if stamp is None or (": " in row[: start - 2 if start > 2 else 0] and row[end:].strip(" )]")):
        cut = max(0, len(row) - _EDGE_CHARS)
        for last, left, right in stamps_in(row[cut:]):
            if not row[cut + right :].strip(" )]"):
                stamp, start, end = last, cut + left, cut + right
    if stamp is None:
        return None
    before, after = row[:start], row[end:]
    opening = _OPENING.fullmatch(before)
    day = opening and opening["day"]
    opens = bool(opening and (not day or _RECENT_DAY.fullmatch(day) or (stamp.date and is_weekday(day))))
    return Stamped(number, before, stamp, after, opens, opens and _CLOSING.fullmatch(after) is not None)


def is_date_heading(found: Stamped) -> bool:
    """Whether a row only gives the date of the next messages: "Sun, 01/03/2026", "--- 2026.03.01 日 ---"."""
    sides = (side.strip(" -=—–*#[]") for side in (found.before, found.after))
    return not found.stamp.time and all(map(is_weekday_at_most, sides))


def _after_stamp(pattern: str, is_name: Callable[[str], bool] = may_be_sender) -> Callable[..., Iterator[Heading]]:
    """Return a heading finder for rows that have the timestamp first and then the name."""
    compiled = re.compile(pattern)

    def headings(rows: Sequence[str], stamped: Sequence[Stamped]) -> Iterator[Heading]:
        for found in stamped:
            if found.opens and not found.alone and (match := compiled.match(found.after)) and is_name(match["name"]):
                yield Heading(match["name"], found.stamp, found.row, found.row + 1, found.after[match.end() :])

    return headings


def _before_stamp(pattern: str, is_name: Callable[[str], bool]) -> Callable[..., Iterator[Heading]]:
    """Return a heading finder for rows that have the name first and then the timestamp."""
    compiled = re.compile(pattern)

    def headings(rows: Sequence[str], stamped: Sequence[Stamped]) -> Iterator[Heading]:
        for found in stamped:
            end = compiled.match(found.after)
            if end and (match := _NAME_BEFORE.fullmatch(found.before)) and is_name(match["name"]):
                yield Heading(match["name"], found.stamp, found.row, found.row + 1, found.after[end.end() :])

    return headings


def _stamp_last(rows: Sequence[str], stamped: Sequence[Stamped]) -> Iterator[Heading]:
    """Find headings of the form `Ann Lee: text (09:15)`."""
    for found in stamped:
        is_set_off = found.before.endswith(("(", "[", "\t", " - ", " — ", " | ")) and not found.after.strip(" )]")
        if is_set_off and (match := LABELLED.match(found.before)) and may_be_sender(match["name"]):
            yield Heading(match["name"], found.stamp, found.row, found.row + 1, match["text"].rstrip("([\t -—|"))


def _label_beside(step: int, rows: Sequence[str], stamped: Sequence[Stamped]) -> Iterator[Heading]:
    """Find headings of the form `Ann Lee: text`, with the timestamp on the row above or below."""
    for found in stamped:
        row = found.row + step
        is_beside = found.alone and found.stamp.time and 0 <= row < len(rows)
        if is_beside and (match := LABELLED.match(rows[row])) and may_be_sender(match["name"]):
            yield Heading(match["name"], found.stamp, min(row, found.row), max(row, found.row) + 1, match["text"])


def _name_beside(step: int, rows: Sequence[str], stamped: Sequence[Stamped]) -> Iterator[Heading]:
    """Find headings in which the name and the timestamp are alone on adjacent rows."""
    for found in stamped:
        if found.alone and (name := _name_on(rows, found.row + step)):
            yield Heading(name, found.stamp, found.row + min(step, 0), found.row + max(step, 0) + 1)


def _text_between(step: int, rows: Sequence[str], stamped: Sequence[Stamped]) -> Iterator[Heading]:
    """Find headings in which the name and the timestamp are alone on their rows, with the message between them."""
    alone = [found for found in stamped if found.alone]
    for place, found in enumerate(alone):
        row = alone[place + step].row - step if 0 <= place + step < len(alone) else found.row + 2 * step
        if row != found.row and (name := _name_on(rows, row)):
            start, end = sorted((row, found.row))
            yield Heading(name, found.stamp, start, end + 1, "\n".join(rows[start + 1 : end]))


def _name_on(rows: Sequence[str], row: int) -> str | None:
    name = rows[row].strip().removesuffix(":") if 0 <= row < len(rows) and len(rows[row]) <= 100 else ""
    return name if name and is_written_as_name(name) else None


def _fields(rows: Sequence[str], stamped: Sequence[Stamped]) -> Iterator[Heading]:
    """Find headings that are a block of `Key: value` rows, as in an e-mail, with a timestamp and a sender."""
    dated = [
        (found, field["key"])
        for found in stamped
        if (field := _FIELD.match(found.before))
        and all(is_weekday_at_most(side.strip("\"'")) for side in (field["value"], found.after))
    ]
    # A block may have a second date, such as when it was received, so use the commonest date key.
    keys = Counter(key for _, key in dated).most_common(1)
    blocks = [
        (found, _fields_from(rows, found.row, -1), _fields_from(rows, found.row, 1))
        for found, key in dated
        if key == keys[0][0]
    ]
    if not blocks:
        return
    # Blocks may touch, and a message may open with "Note: ". The first block shows which keys are above the stamp.
    usual = Counter(key for _, _, below in blocks for key in below)
    upper = {*blocks[0][1], *(key for _, above, _ in blocks for key in above if names_sender(key) and not usual[key])}
    lower = {key for key, count in usual.items() if count > 0.6 * len(blocks)} - upper
    fields = [
        {key: above[key] for key in above.keys() & upper} | {key: below[key] for key in below.keys() & lower}
        for _, above, below in blocks
    ]
    if not (sender := _sender_key(fields)):
        return
    for (found, _, _), block in zip(blocks, fields, strict=True):
        spanned = [found.row, *(row for row, _ in block.values())]
        text = " ".join(value for key, (_, value) in block.items() if names_text(key))
        name = block[sender][1] if sender in block else "Me"  # Signal names no sender for the phone's owner
        yield Heading(name, found.stamp, min(spanned), max(spanned) + 1, text)


def _sender_key(blocks: Sequence[dict[str, tuple[int, str]]]) -> str | None:
    """Return the sender's key: one with a known name or, in an unknown language, one whose values look like people."""
    keys = sorted(set[str]().union(*blocks))
    people = Counter(key for block in blocks for key, (_, value) in block.items() if is_surely_a_person(value))
    guessed = (key for key in keys if may_be_sender(key) and people[key] >= len(blocks) / 4)
    return next(filter(names_sender, keys), None) or next(guessed, None)


def _fields_from(rows: Sequence[str], origin: int, step: int) -> dict[str, tuple[int, str]]:
    """Return the row and value of each field next to `origin`, going in the direction `step` until a key repeats."""
    own = _FIELD.match(rows[origin])
    fields: dict[str, tuple[int, str]] = {}
    for row in range(origin + step, origin + step * _MOST_FIELDS, step):
        match = _FIELD.match(rows[row]) if 0 <= row < len(rows) else None
        if not match or match["key"] in fields or (own and match["key"] == own["key"]):
            break
        fields[match["key"]] = row, match["value"].strip(" \"'")
    return fields


def _spaced(rows: Sequence[str], stamped: Sequence[Stamped]) -> Iterator[Heading]:
    """Find headings of the form `09:15 Ann Lee text`.

    The name is the first word, plus the capitalised words that regularly follow that word.
    """
    timed = [found for found in stamped if found.opens and found.stamp.time]
    split = [(found, words) for found in timed if len(words := found.after.lstrip("])").split(maxsplit=3)) > 1]
    openings = Counter(tuple(words[:size]) for _, words in split for size in range(1, min(len(words), 4)))
    headings = []
    for found, words in split:
        name = words[:1]
        for word in words[1:-1]:
            if not word[0].isupper() or word == "I" or openings[(*name, word)] < max(2, 0.4 * openings[tuple(name)]):
                break
            name.append(word)
        if is_written_as_name(label := " ".join(name)):
            headings.append(Heading(label, found.stamp, found.row, found.row + 1, " ".join(words[len(name) :])))
    # A diary's entries open with a few recurring words too, so one word is a name only under LINE's date headings.
    is_dated = any(is_date_heading(found) and found.stamp.date[4:5] == "." for found in stamped)
    if is_dated or sum(is_surely_a_person(heading.name) for heading in headings) > len(headings) / 2:
        yield from headings


_CHANNEL = r"(?:\[[^\[\]]{1,40}+\]:? )?(?:#[\w-]++ )?"
# Zoom, in the languages in which it is known to write "From Ann Lee to Everyone:".
ADDRESSED = re.compile(
    rf"(?:From|Von|De|Da|Van|Från|Fra|Od|От|Від|Dari) ++{_NAME}"
    r"(?: ++(?:[Tt]o|an|an:|a|à|para|aan|naar|till|til|do|кому|для|до|ke|kepada) [^:]{1,80}+| *+):"
)
# If several layouts fit a file equally well, the first is used.
LAYOUTS = (
    Layout(_after_stamp(_GAP + ADDRESSED.pattern), True),
    Layout(_after_stamp(rf"[\])]? ?\t{_NAME}:?\t"), True),
    Layout(_after_stamp(rf"{_GAP}{_CHANNEL}<[ @+]?{_NAME}>(?::|\s|$)"), True),
    Layout(_after_stamp(rf"{_GAP}(?:#[\w-]++ )?[\[(【]{_NAME}[\])】](?::|\s|$)"), True),
    Layout(_after_stamp(rf"{_GAP}{_CHANNEL}{_NAME}{_COLON}"), True),
    Layout(_after_stamp(rf"{_GAP}{_NAME}(?: ?\| ?|> |  +| [-–—»›>] |:(?=[^\d/]))", is_written_as_name), True),
    Layout(_fields, True),
    Layout(_before_stamp(r"[\])*_]*+ ?[:：]|\]|\t| \| ", may_be_sender), True),
    Layout(_stamp_last, True),
    Layout(partial(_label_beside, 1), True),
    Layout(partial(_label_beside, -1), True),
    Layout(_after_stamp(rf"{_GAP}{_NAME}(?: wrote:)?[\s*]*+$", is_written_as_name), False),
    Layout(_before_stamp(r"[\s\])*_]*+(?:\([^()]*+\)\s*+)?$|\) ", is_written_as_name), False),
    Layout(partial(_name_beside, 1), False),
    Layout(partial(_name_beside, -1), False),
    Layout(partial(_text_between, -1), False),
    Layout(partial(_text_between, 1), False),
)
# This layout also matches the rows of most others, so it is tried only if none of them finds proper names.
SPACED = Layout(_spaced, False)
