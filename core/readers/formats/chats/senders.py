"""Recognises and normalises senders' names. A phone number or an e-mail address is never stored as a name."""

import hashlib
import re
from functools import lru_cache

from core.lines import Line
from core.readers.dialogue.names import SLUG, is_capitalised, may_be_name

MARKS = "\u200e\u200f\u202a\u202b\u202c\u2066\u2067\u2068\u2069\ufeff"  # invisible text-direction marks
NO_MARKS = dict.fromkeys(map(ord, MARKS))

_FEWEST_PHONE_DIGITS = 7
_PHONE = r"[+(]{0,2}\d[\d ().\-/‑–]{5,22}\d"
_EMAIL = r"[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+"
_CONTACT = re.compile(f"{_PHONE}|{_EMAIL}")
_NAME_AND_CONTACT = re.compile(rf"\"?(.+?)\"? ?[(<\[](?:{_PHONE}|{_EMAIL}|\d{{5,}})[)>\]]")
_ACCOUNT = re.compile(r"@?([\w.=-]+):[\w-]+\.[\w.-]+|\d+:(?:live:)?([\w.-]+)")  # Matrix's and Skype's ids
_NOT_IN_A_NAME = re.compile(r"[!?;:=\"“”{}<>\t。，！？]|\[\d+\]|[,–—]$|^[-–—#>]|[^\W\d]{5}\.$")
_LETTER = re.compile(r"[^\W\d_]|[\u2600-\u27bf\U0001f000-\U0001faff]")
_PROGRAM_WORDS = frozenset(("added", "changed", "fixed", "removed", "weather", "mood", "system"))
_LOG_LEVEL_OR_SCENE = re.compile(rf"\b(?:INFO|WARN|WARNING|ERROR|DEBUG|TRACE|FATAL|CRITICAL)\b|^{SLUG}")
_AFTER_A_NAME = re.compile(r" (?:says|wrote|(?:->|→) .+)$")


def without_number(label: str) -> str:
    """Return the label as a name, replacing a phone number with a pseudonym made from its digits.

    Apps show the number of anyone who is not in the address book.
    """
    name = label.translate(NO_MARKS).lstrip("~").strip()
    digits = "".join(filter(str.isdecimal, name))
    return name if len(digits) < _FEWEST_PHONE_DIGITS else _pseudonym(digits)


@lru_cache(4096)
def sender_name(label: str) -> str:
    """Return the name to store: "Ann Lee <ann@example.org>" gives Ann Lee, and a bare address "Member 3f2a9"."""
    name = _bare(label)
    return _pseudonym(name.casefold()) if re.search(_EMAIL, name) else without_number(name)


def names_meant(typed: str) -> set[str]:
    """Return the names under which a sender may be stored, given a name, number or address that an admin typed."""
    return {typed, without_number(typed), sender_name(typed), contact_name(typed)}


def contact_name(typed: str) -> str:
    """Return the name stored for an address or a phone number, which may be typed as "0044 (0)7700-900123"."""
    return sender_name(re.sub(r"^\W*00", "+", typed).replace("(0)", ""))


def message_line(text: str, label: str) -> Line:
    """Build the `Line` for a message from an app that has no reader of its own."""
    name = sender_name(label)
    return Line(text, name or None, f"chat:{name or 'unknown'}")


def is_contact(label: str) -> bool:
    """Whether a label is a phone number or an e-mail address."""
    return _CONTACT.fullmatch(label) is not None and ("@" in label or without_number(label) != label)


@lru_cache(4096)
def may_be_sender(label: str) -> bool:
    name = _bare(label)
    if is_contact(name):
        return True
    if len(name.split()) > 6 or not _LETTER.search(name) or _NOT_IN_A_NAME.search(name):
        return False
    if _LOG_LEVEL_OR_SCENE.search(name):
        return False
    return name.casefold() not in _PROGRAM_WORDS and (may_be_name(name) or not name[0].isalnum())


@lru_cache(4096)
def is_written_as_name(label: str) -> bool:
    """A stricter `may_be_sender`, for a label with no colon or bracket to mark it: "see you at" fails."""
    name = _bare(label).partition(" (")[0]
    return may_be_sender(label) and (" " not in name or is_capitalised(name))


def is_surely_a_person(label: str) -> bool:
    """Whether a label is a full name, a handle or a contact. A single plain word could be a place or a mood."""
    name = _bare(label)
    return is_contact(name) or name != label or (is_written_as_name(name) and bool(re.search(r"[ _\d]", name)))


def _bare(label: str) -> str:
    name = _AFTER_A_NAME.sub("", label.translate(NO_MARKS).strip(" \t*~"))
    if match := _NAME_AND_CONTACT.fullmatch(name) or _ACCOUNT.fullmatch(name):
        return match[1] or match[2]
    return name.removeprefix("@")


def _pseudonym(contact: str) -> str:
    return f"Member {hashlib.sha256(contact.encode()).hexdigest()[:5]}"
