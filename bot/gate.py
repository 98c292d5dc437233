"""The outbound gate. Every text that leaves Bray, on any platform, is made here from a Reply."""

import re

from bot.messages import Choices, Dialect, File, Post, Reply
from core.config import Config
from core.text.domains import FILE_ENDINGS
from core.text.names import name_key
from core.text.plain import plain

_GAP = "\u200b"  # invisible, but it breaks a pattern that a platform or a bot looks for
_PING = re.compile(r"@(?=everyone|here|channel)|<(?=[@#!])", re.IGNORECASE)
_OTHER_BOTS_PREFIX = re.compile(r"[!#-&*-/:-@\[-`{-~]|\w{1,4}[!?.$>;]\w")
# Slack would make a link of "chat.zip", which is also a domain.
_FILE_NAME = re.compile(rf"(?<!\S)\S+?\.(?:{'|'.join(FILE_ENDINGS)})(?![a-z])\S*", re.IGNORECASE)
_INNER_DOT = re.compile(r"\.(?=\w)")
_NOT_IN_FILE_NAMES = re.compile(r"[^\w.-]+")
_CONTINUED = "The whole text is in the file."
_WORKING_FILED = "The working is in the file."
_LONGEST_NAME = 80
_LONGEST_NOTE = 400
_LONGEST_ROW = 1100  # of the working, which may hold a whole persona
_LONGEST_LABEL = 70  # of a button
_DEFAULTS = Config()


def prepare(reply: Reply, dialect: Dialect, config: Config = _DEFAULTS) -> Post:
    voice = _one_line(reply.voice, _LONGEST_NAME, config) if reply.voice else None
    asked = f"Asked by {reply.asked_by}." if reply.asked_by else ""
    note = _one_line(f"{asked} {reply.note}", _LONGEST_NOTE, config)
    body = safe(reply.text, config, keep_names=not (reply.voice or reply.generated)) or "…"
    files = tuple(
        File(safe(_NOT_IN_FILE_NAMES.sub("_", safe(file.name, config)), config), file.data) for file in reply.files
    )
    link = f"\n{reply.link}" if reply.link else ""
    if working := "\n".join(_one_line(row, _LONGEST_ROW, config) for row in reply.working):
        if dialect.limit and _length(*_render(body + link, f"{note}\n{working}", voice, dialect)) > dialect.limit:
            files, working = (*files, File("working.txt", working.encode())), _WORKING_FILED
        note = f"{note}\n{working}".strip()
    text, labelled = _render(body, note, voice, dialect)
    if dialect.limit and _length(labelled + link, text + link) > dialect.limit:
        files += (File("bray.txt", body.encode()),)
        note, size = f"{note} {_CONTINUED}".strip(), dialect.limit // 2
        while size and _length(labelled + link, text + link) > dialect.limit:
            text, labelled = _render(safe(_beginning(body, size), config), note, voice, dialect)
            size //= 2
    key = name_key(reply.voice or "")
    choices = reply.choices and Choices(
        reply.choices.round, tuple(_one_line(label, _LONGEST_LABEL, config) or "…" for label in reply.choices.labels)
    )
    text, labelled, body = text + link, labelled + link, body + link
    private = reply.private or reply.confidential
    return Post(
        text,
        labelled,
        body,
        note,
        reply.ok,
        voice or None,
        config.avatars.get(key),
        files,
        private,
        reply.again,
        reply.confidential,
        reply.owner,
        reply.engine,
        choices,
        config.pictures.get(key),
    )


def safe(text: str, config: Config = _DEFAULTS, *, keep_names: bool = True) -> str:
    """Return plain text with no control characters, links, pings or blocked phrases. It is not yet escaped."""
    text = config.censor.masked(plain(text, keep_names=keep_names))
    return _PING.sub(rf"\g<0>{_GAP}", text).strip()


def as_typed(text: str) -> str:
    """Take the invisible gap out of a file name that was copied from a reply."""
    return text.replace(f".{_GAP}", ".")


def _one_line(text: str, longest: int, config: Config) -> str:
    # Cut before censoring, since the cut can turn part of a word into a blocked word.
    return " ".join(safe(text[:longest], config).split())


def _render(body: str, note: str, voice: str | None, dialect: Dialect) -> tuple[str, str]:
    if dialect.public:
        body, note, voice = (_FILE_NAME.sub(_with_gaps, part) for part in (body, note, voice or ""))
    text = (_GAP if dialect.public and _OTHER_BOTS_PREFIX.match(body) else "") + dialect.escape(body)
    text += "".join("\n" + dialect.small(dialect.escape(row)) for row in note.split("\n") if row)
    if not voice:
        return text, text
    return text, dialect.bold(dialect.escape(f"{voice}:")) + ("\n" if "\n" in body else " ") + text


def _with_gaps(file_name: re.Match[str]) -> str:
    return _INNER_DOT.sub(f".{_GAP}", file_name[0])


def _beginning(text: str, size: int) -> str:
    head = text[:size]
    return (head.rpartition("\n")[0] or head.rpartition(" ")[0] or head) + "…"


def _length(*texts: str) -> int:
    return max(len(text.encode("utf-16-le")) // 2 for text in texts)
