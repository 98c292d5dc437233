"""Detects chats that Bray 0.2.0 read as prose, scripts or tables. Only their lines are stored, not the files."""

import re
from collections import Counter
from collections.abc import Callable, Iterator

from core.lines import Line
from core.readers.dialogue.names import may_be_name
from core.readers.formats import chat_format
from core.readers.formats.chats.headings import ADDRESSED
from core.readers.formats.chats.senders import is_contact, message_line
from core.readers.formats.chats.stamps import HINT, WORD, Stamp, stamps_in
from core.readers.formats.chats.times import with_times
from core.readers.options import ReadOptions
from core.readers.reading import Reading
from core.readers.unreadable import Unreadable
from core.text.cleaning import clean_lines
from core.text.sentences import ABBREVIATIONS, is_finished

_SAMPLE_LINES = 600
_NUMERIC_DATE = re.compile(r"\d+[./-]\d+[./-]\d+")
_FIELD = re.compile(rf"(?<!\S)({WORD}): ")
_NAME_FIRST = re.compile(
    r"(?:#\S+ )?(?:([^\W\d][^\s:]*+(?: [^\s:a-z][^\s:]*+){0,2}?):|(\w[\w'’.-]*+ \w[\w'’-]*+),?|(\w++$))(?: |$)"
)
_JOINED_WEEKDAY = re.compile(r"(?<=\w)(?=(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day, )")  # "Ann LeeSunday, March 1"
_CHAT_STYLE = re.compile(
    r"[\U0001f300-\U0001faff\u2764]|(?:^| )[:;]-?[)(DP](?: |$)|\b(?:lol|lmao|omg|btw|idk|tbh|thx|pls|brb|xx+)\b|ㅋㅋ",
    re.IGNORECASE,
)
_TITLES = frozenset(
    """
    the a an and but lady lord sir king queen prince princess duke miss first second third old young captain doctor
    """.split()  # noqa: SIM905
) | {title.lower() for title in ABBREVIATIONS}


def as_chat(lines: list[Line], format: str) -> list[Line] | None:
    """Return the lines with authors and without contact details if their file was a chat, or else None.

    `format` is the label, or the labels, that the source was stored with. The given lines are not changed.
    """
    if not lines or format == "subtitles":
        return None
    sample = lines[:: max(1, len(lines) // _SAMPLE_LINES) | 1]  # an odd step sees both of two lines that alternate
    found = _by_stamps(lines, sample) or _by_speakers(lines, sample, format) or _by_opening_names(lines, sample, format)
    return clean_lines(found, Counter()) if found else None


def _by_stamps(lines: list[Line], sample: list[Line]) -> list[Line] | None:
    """Detect a chat by the timestamps left in its text: rebuild the log and read it like a new upload."""
    if sum(bool(HINT.search(line.text)) for line in sample) < len(sample) / 20:
        return None
    first = next(place for place, line in enumerate(lines) if HINT.search(line.text))
    # Many lines before the first stamp are another text, and are kept. A few are a title, or the first heading.
    opening = lines[: first - 1] if first > 5 else []
    text = "\n".join(f"{line.speaker}\n{line.text}" if line.speaker else line.text for line in lines[len(opening) :])
    best = max(map(_read, _with_rows_restored(_JOINED_WEEKDAY.sub(" ", text))), key=len)
    return [*(message_line(line.text, line.speaker or "") for line in opening), *best] if best else None


def _with_rows_restored(text: str) -> Iterator[str]:
    """Yield the text, then variants with line breaks at likely places, since reading it as prose joined some rows."""
    spans = [
        (row.start() + start, row.start() + end)
        for row in re.finditer(".+", text)
        if HINT.search(row[0])
        for stamp, start, end in stamps_in(row[0])
        if stamp.time and (stamp.date or start == 0)
    ]

    def around_stamps(before: str, after: str) -> str:
        starts = [0, *(end for _, end in spans)]
        pieces = (
            f"{text[at:start]}{before}{text[start:end]}{after}" for at, (start, end) in zip(starts, spans, strict=False)
        )
        return "".join(pieces) + text[starts[-1] :]

    yield text
    if spans:
        yield around_stamps("\n", "")
        yield around_stamps("\n", "\n")
        keys = {key for key, count in Counter(_FIELD.findall(text)).items() if count >= len(spans) / 3}
        yield _FIELD.sub(lambda field: f"\n{field[0]}" if field[1] in keys else field[0], around_stamps("", "\n"))


def _read(text: str) -> list[Line]:
    reading = Reading(ReadOptions())
    try:
        return list(form.read(text, reading)) if (form := chat_format(text, reading.options)) else []
    except Unreadable:
        return []


def _by_speakers(lines: list[Line], sample: list[Line], format: str) -> list[Line] | None:
    """Detect a chat that lost its timestamps by its speakers and style.

    No script has emoji, or names a character "From Ann to Everyone" or by a phone number.
    """
    counts = Counter(line.speaker for line in lines if line.speaker)
    senders = {speaker: _sender(speaker) for speaker in counts}

    def share(is_sign: Callable[[str], object]) -> float:
        return sum(count for speaker, count in counts.items() if is_sign(speaker)) / len(lines)

    is_short = sum(len(line.text) for line in lines[:_SAMPLE_LINES]) <= 200 * min(len(lines), _SAMPLE_LINES)
    is_imessage = format == "screenplay" and share("Me".__eq__) >= 0.1 and _are_informal(lines[:_SAMPLE_LINES])
    is_labelled = is_short and share(lambda speaker: senders[speaker][0] != speaker) >= 0.5
    in_chat_style = sum(bool(line.speaker and _CHAT_STYLE.search(line.text)) for line in sample)
    is_casual = len(counts) > 1 and in_chat_style >= max(3, len(sample) / 25)
    if not (is_imessage or is_labelled or is_casual or share(is_contact) >= 0.02):
        return None
    named = ((line.text, *senders.get(line.speaker or "", ("", Stamp()))) for line in lines)
    return with_times((message_line(text, name), stamp) for text, name, stamp in named)


def _sender(speaker: str) -> tuple[str, Stamp]:
    if (match := ADDRESSED.fullmatch(f"{speaker}:")) and match.end("name") < len(speaker):
        return match["name"], Stamp()
    for stamp, start, end in stamps_in(speaker) if _NUMERIC_DATE.search(speaker) else ():
        if name := (speaker[:start] + speaker[end:]).strip(" ,—–-"):
            return name, stamp
    return speaker, Stamp()


def _by_opening_names(lines: list[Line], sample: list[Line], format: str) -> list[Line] | None:
    """Detect a chat stored as prose by the senders' names that start most lines.

    The prose reader dropped timestamps in brackets, such as those of Teams.
    """
    if format != "prose":
        return None
    counts = Counter(_opening_name(line.text)[0] for line in sample)
    names = {name for name, count in counts.items() if name and count >= max(3, len(sample) / 100)}
    share = sum(map(counts.__getitem__, names)) / len(sample)
    if len(names) < 2 or share < 0.15:
        return None
    messages, sender = [], ""
    for line in lines:
        name, rest = _opening_name(line.text)
        sender, said = (
            (name, rest) if name in names or (name and line.text[len(name) :][:1] in ":") else (sender, line.text)
        )
        if said:
            messages.append(message_line(said, sender))
    # A play that was read as prose looks the same, but it is written in whole sentences, often several to a speech.
    has_full_names = all(" " in name for name in names)
    if has_full_names and share * len(lines) >= 0.8 * len(messages):
        return messages
    # Names that have a line to themselves, from the start, would have made a script be read as a screenplay.
    are_headings = lines[0].text in names and sum(line.text in names for line in sample) >= 0.15 * len(sample)
    are_headings &= any(" " in name for name in names)  # a diary's headings are single words: weekdays or places
    return messages if are_headings or (share >= 0.3 and _are_informal(messages[:_SAMPLE_LINES])) else None


def _opening_name(text: str) -> tuple[str, str]:
    if match := _NAME_FIRST.match(text):
        name = match[1] or match[2] or match[3]
        is_name = name.istitle() or (match[1] and " " not in name and not name.isupper())
        if is_name and may_be_name(name) and name.split()[0].lower().rstrip(".") not in _TITLES:
            return name, text[match.end() :]
    return "", text


def _are_informal(lines: list[Line]) -> bool:
    """Whether many lines have neither a capital nor a full stop, as messages do and edited speeches do not."""
    return sum(line.text[0].islower() and not is_finished(line.text) for line in lines) >= len(lines) / 10
