"""WhatsApp's exported chat, from Android (`date, time - Name: text`) or iOS (`[date, time] Name: text`)."""

import re
from collections.abc import Iterator

from core.lines import Line
from core.readers.formats.chats.messages import MEDIA, NOTICES, entries, excerpts, spoken
from core.readers.formats.chats.senders import MARKS, NO_MARKS, without_number
from core.readers.formats.chats.stamps import HINT, Stamp
from core.readers.formats.chats.times import with_times
from core.readers.reading import Reading

NAME = "whatsapp"
LABEL = "WhatsApp chat"

_LEFT_TO_RIGHT = "\u200e"  # iOS puts this mark before any text that the app itself wrote
_DATE = r"\d{1,4}\u200f?[./-] ?\d\d?\u200f?[./-] ?\d{1,4}\.?"
_CLOCK = r"(?:[^\W\d]{1,6}\.? ?)?\d\d?[:.]\d\d(?:[:.]\d\d)?"
# Words such as "da tarde" may follow the time. A capitalised one is a sender's name, in another app's log.
_TIME = rf"{_CLOCK}(?! (?!Uhr)[A-Z][a-z])(?:[ \u202f\xa0]?(?:[^\W\d]|[. \xa0]){{1,11}}?)??"
_OLD_TIME = rf"{_CLOCK}(?:\s?(?:[AaPp]\.?\s?[Mm]\.?|vorm\.|nachm\.))?"
_HEADING = re.compile(
    rf"^[ {MARKS}]*+(?P<stamp>(?P<ios>\[(?:{_DATE}[,،]? {_TIME}|{_TIME}, {_DATE})\] )"
    rf"|{_DATE}[,،]? (?:{_TIME} [-–]|{_OLD_TIME}:) )"
    r"(?:(?P<name>[^:\n\"“„«]{1,80}+):(?: |$))?",
    re.MULTILINE,
)
_STAMP = re.compile(rf"\[?(?:({_DATE})[,،]? (.+?)|(.+), ({_DATE}))(?:\]| [-–]|:) ")
_FILE = r"[^\n<>:]{1,200}\.\w{2,5}"
_ATTACHMENT = re.compile(
    rf"<[^<>:\n]{{1,30}}: ?(?P<ios>{_FILE})>|^(?P<android>{_FILE}) \([^\W\d]+ [^\d()\n]{{2,30}}\)$", re.MULTILINE
)
# Android sets its placeholders in angle brackets in every language: <Media omitted>, <This message was edited>.
_PLACEHOLDER = re.compile(
    r"<[^\W\d][^<>\n]{2,50}>\Z|\b(?:image|video|audio|sticker|GIF|document|Contact card|video note) omitted\Z"
    r"|\A(?:null|live location shared|Live-Standort .{1,20}|[\w ]{1,20}: https://(?:maps\.google|foursquare)\S+)\Z"
)
_NOTICE = re.compile(
    r"(?:This message was deleted|You deleted this message|Missed (?:voice|video) call|Waiting for this message"
    r"|Diese Nachricht wurde gelöscht|Du hast diese Nachricht gelöscht|Se eliminó este mensaje|Eliminaste este mensaje"
    r"|Mensagem apagada|Ce message a été supprimé|Questo messaggio è stato eliminato)\.?"
    r"|Messages (?:and calls|to this \w+) are .{0,30}end-to-end.*|POLL:\n.*",
    re.DOTALL,
)
_FEWEST_LATE_MESSAGES = 40  # fewer, far into a text, may be a quotation in a book
_TALKATIVE_END = re.compile(r"[?!\U0001f600-\U0001f64f]$")
_GROUP_NOTICE = re.compile(
    r"\b(?:created (?:this |the )?group|added you|joined using|changed (?:the subject|the group|this group)"
    r"|die Gruppe|el grupo|o grupo|le groupe|il gruppo|de groep|группу)"
)


def recognises(text: str) -> bool:
    return any(_is_export(excerpt.lstrip(), is_opening=text.startswith(excerpt)) for excerpt in excerpts(text, HINT))


def read(text: str, reading: Reading) -> Iterator[Line]:
    return spoken(with_times(_lines(text, reading)), reading)


def attachments(text: str) -> set[str]:
    """Return the names of the files that were sent in the chat."""
    bodies = (body.translate(NO_MARKS) for _, body in entries(text, _HEADING))
    return {found["ios"] or found["android"] for body in bodies if (found := _ATTACHMENT.search(body))}


def has_group_notice(text: str) -> bool:
    """Whether the app itself says that the chat is a group, in a language that Bray knows."""
    return any(
        (not heading["name"] or body.startswith(_LEFT_TO_RIGHT)) and _GROUP_NOTICE.search(body.partition("\n")[0])
        for heading, body in entries(text, _HEADING)
    )


def _is_export(excerpt: str, *, is_opening: bool) -> bool:
    headings = list(_HEADING.finditer(excerpt))
    if sum(bool(heading["name"]) for heading in headings) < max(1, len(headings) / 20):
        return False
    if is_opening and excerpt.count("\n", 0, headings[0].start()) < 5:
        return True
    return len(headings) > max(excerpt.count("\n") / 4, 0 if is_opening else _FEWEST_LATE_MESSAGES)


def _lines(text: str, reading: Reading) -> Iterator[tuple[Line, Stamp]]:
    people: dict[str, tuple[str, str]] = {}
    for heading, body in entries(text, _HEADING):
        said = body.translate(NO_MARKS).strip()
        if not heading["name"] or _NOTICE.fullmatch(said):
            reading.skipped[NOTICES] += 1
            continue
        said = _PLACEHOLDER.sub("", _ATTACHMENT.sub("", said))
        if heading["ios"] and _LEFT_TO_RIGHT in body and not _TALKATIVE_END.search(said):
            has_file = _LEFT_TO_RIGHT in heading[0]
            if said and body.startswith(_LEFT_TO_RIGHT):
                reading.skipped[MEDIA if has_file else NOTICES] += 1
                continue
            if has_file:  # a caption, then the placeholder in the phone's language
                said = body.partition(_LEFT_TO_RIGHT)[0]
        if heading["name"] not in people:
            name = without_number(heading["name"])
            people[heading["name"]] = name, f"whatsapp:{name}"
        yield Line(said, *people[heading["name"]]), _stamp(heading["stamp"])


def _stamp(written: str) -> Stamp:
    match = _STAMP.fullmatch(written)
    return Stamp(match[1] or match[4], match[2] or match[3]) if match else Stamp()
