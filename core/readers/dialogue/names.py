"""Heuristics that tell a speaker's name from other short text at the start of a row, and speech from narration."""

import re

from core.text.cleaning import MAX_NAME_CHARS
from core.text.names import JOINING_WORDS

_IN_AN_OFFICE = JOINING_WORDS | {"from", "for", "a", "by"}  # "Second Porter from the Village"
_HEADING = re.compile(
    r"(?:(?:first|second|third|fourth|fifth|last) )?(?:act|acte|acto|akt|scene|scène|szene|escena|chapter)"
    r"|(?:act|acte|acto|akt|scene|scène|szene|escena|chapter|episode|season|part|section|book|page|step|verse"
    r"|figure|fig|table|example|exercise|day|week|lesson|level|rule|tip|item|option|phase|version)"
    r" #?(?:\d.*|[ivxlc]+\b.*|one|two|three|four|five|six|seven|eight|nine|ten)"
    r"|(?-i:I{1,3}|IV|VI{2,3}|IX|X[IVX]+)|[\W\d]+|第.{1,6}[回章幕場场节節].*",
    re.IGNORECASE,
)
# Words that label a field, a remark, a sound or a log entry.
_FIELD_LIST = """
    abstract, address, advantages, applause, args, arguments, author, authors, background, bcc, by, caption, cast,
    category, caution, cc, characters, cheering, comment, conclusion, cons, contact, content, contents, context,
    continued, copyright, created, credit, credits, critical, cut to, date, debug, default, definition, description,
    details, directed by, directions, disclaimer, dissolve to, draft date, dramatis personae, duration, e-mail,
    edit, email, episode, err, error, example, examples, explanation, ext, fade in, fade out, fatal, fax, figure,
    file, files, fixme, from, genre, goal, hint, id, image, important, inaudible, info, ingredients, input,
    instructions, int, intro, introduction, keywords, language, laughs, laughter, license, location, message,
    method, methods, music, name, nb, note, notes, notice, original airdate, output, outro, overview, p.s,
    parameters, phone, photo, place, problem, pros, ps, published, rating, re, reason, references, refrain, related,
    release date, result, results, returns, review, season, see, see also, sent, setting, silence, smash cut to,
    solution, source, sources, status, step, subject, summary, super, synopsis, table, tags, tel, text, the end,
    time, tip, title, title card, to, todo, topic, total, trace, transcribed by, transcript, translation, type,
    update, updated, url, usage, value, verse, version, warn, warning, website, written by
"""
_FIELDS = frozenset(field.strip() for field in _FIELD_LIST.split(","))
SLUG = r"(?:INT|EXT|EST|I/E|INT\.?/EXT)[. ]"
_SCENE_HEADING = re.compile(
    rf"^(?:\d+[A-Z]? +)?(?:{SLUG}|(?:INTERIOR|EXTERIOR|INSIDE|OUTSIDE|ON|FADE|DISSOLVE|CLOSE|CLOSEUP"
    r"|WIDE|WIDER|BACK|INSERT|INTERCUT|END|OMITTED|OMIT|REVERSE|MEANWHILE|TITLES?|SERIES OF|MORE)\b)"
    r"|\b(?:CUT|ANGLE|SHOT|POV|P\.O\.V|MONTAGE|FLASHBACK|LATER|CONTINUOUS|CONTINUED|CREDITS)\b"
    r"|\b(?:DAY|NIGHT|MORNING|AFTERNOON|EVENING|DUSK|TO:)$| --? "
)
WEEKDAYS = frozenset(("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"))
_SMALL_PART = re.compile(r"\bMa?c|\band\b")
_INTRODUCES_WORDS = re.compile(r"^Dear |(?:\b(?:said|says|asked|replied|wrote|writes|added)|[道說说曰云問问])$")
_PERSONAL = re.compile(
    r"[?？¿]|\bI\b|[我你私僕俺]|\b(?i:you|your|my|me|we|our|thou|thee|thy"
    r"|je|tu|vous|nous|moi|ich|wir|mir|mich|yo|usted|eu|você|io|ik|jag|я|ты|вы|мы|мне)\b"
)


def may_be_name(label: str) -> bool:
    """Whether a label could be a speaker's name, in upper or lower case."""
    is_long = len(label) > 40 or label.count(" ") > 5
    if is_long and not (len(label) <= MAX_NAME_CHARS and is_capitalised(label)):
        return False
    return not (label.lower() in _FIELDS or is_heading(label) or _INTRODUCES_WORDS.search(label))


def is_heading(label: str) -> bool:
    """Whether a label numbers a part of a text, as "Act II" and "Step 3" do."""
    return _HEADING.fullmatch(label) is not None


def is_capitalised(label: str) -> bool:
    """Whether a label is written as names are: "Lady Bracknell", "DUKE OF YORK", "太郎"."""
    words = label.split()
    return not words[0][0].islower() and not any(word[0].islower() for word in set(words) - _IN_AN_OFFICE)


def is_in_capitals(label: str) -> bool:
    """Whether a label is in capitals, as "McCOY" and "ROSS and RACHEL" are meant to be."""
    return _SMALL_PART.sub("", label).isupper()


def is_personal(text: str) -> bool:
    """Whether a passage has an "I", a "you" or a question, as speech does and stage directions do not."""
    return _PERSONAL.search(text, 0, 1000) is not None


def is_scene_heading(row: str) -> bool:
    """Whether a screenplay's row in capitals says where or when we are, or what the camera does."""
    return _SCENE_HEADING.search(row) is not None
