"""Chooses which column of a table holds the text, and which the speaker."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

from core.readers.options import ReadOptions
from core.readers.unreadable import Unreadable
from core.text.names import JOINING_WORDS

Row = Mapping[str, str]
Columns = Mapping[str, list[str]]  # a sample of each column's cells, without the empty ones

# The likeliest first.
_TEXT_NAMES = tuple(
    """
    dialogue dialog spoken line lines text content contents message quote quotes utterance sentence
    sentences speech lyrics lyric transcript body tweet comment msg phrase paragraphs texto texte testo
    utterances tekst frase diálogo réplique zitat текст реплика 台词 台詞 セリフ 대사
    """.split()  # noqa: SIM905
)
_TEXT_FIELDS = ("says", "said", "words", "mes", "value")  # only as a whole heading
_SPEAKER_NAMES = tuple(
    """
    speaker character char player actor who speakers names author username user sender from person name role nick artist
    personaje personagem personnage personaggio hablante sprecher figur rolle персонаж 角色 話者 화자
    """.split()  # noqa: SIM905
)
# Headings for a chat's sender, as opposed to a script's speaker. They decide only whether a table is a chat.
_SENDER_NAMES = frozenset(
    """
    sender from author user username nick nickname creator commenter poster contact handle displayname sendername talker
    address phone absender von benutzer verfasser autor autore auteur remitente remetente mittente expéditeur usuario
    usuário utente utilisateur afzender avsändare afsender avsender lähettäjä nadawca odesílatel feladó expeditor
    gönderen kimden pengirim отправитель автор от відправник αποστολέας المرسل שולח प्रेषक
    发送者 发送人 发件人 發送者 昵称 用户 送信者 差出人 보낸사람 보낸이 발신자 사용자
    """.split()  # noqa: SIM905
)
# These mean "from" as a whole heading, but other things within a longer one.
_SENDER_FIELDS = frozenset(("de", "da", "van", "od", "från", "fra", "dari"))
_NO_COLUMN = "none"
_WORD = re.compile(r"[^\W\d_A-Z]+|[A-Z]+(?![a-z])|[A-Z][^\W\d_A-Z]*")
_NOT_WORDS = re.compile(r"[\W\d_]*[TZ]?[\W\d_]*Z?|true|false|https?://\S+", re.IGNORECASE)
_ABOUT_A_COLUMN = frozenset(
    """
    id no num number count type index episode scene file title location url length date time lang
    """.split()  # noqa: SIM905
)
_NAME_IN_SPEECH = re.compile(r"(?<=[a-zа-я,] )[A-ZА-Я][^\W\d_]{2,}+")
_FEWEST_ROWS = 10
_MOST_LISTED = 20


@lru_cache(maxsize=1024)
def names_text(column: str) -> bool:
    if column.strip().lower() in _TEXT_FIELDS:
        return True
    return _rank(column, _TEXT_NAMES) is not None and not names_speaker(column, exactly=True)


@lru_cache(maxsize=1024)
def names_speaker(column: str, *, exactly: bool = False) -> bool:
    rank = _rank(column, _SPEAKER_NAMES)
    return rank is not None and not (exactly and rank[0])


@lru_cache(maxsize=1024)
def names_sender(column: str) -> bool:
    words = words_of(column)
    return not _SENDER_NAMES.isdisjoint([*words, "".join(words)]) or "".join(words) in _SENDER_FIELDS


@lru_cache(maxsize=1024)
def words_of(column: str) -> tuple[str, ...]:
    """Split a heading such as "sender_name", "senderName" or "Sender name" into lower-case words."""
    return tuple(word.casefold() for word in _WORD.findall(column[:100]))


def same_name(column: str, asked: str | None) -> bool:
    return asked is not None and column.strip().casefold() == asked.strip().casefold()


def choose_columns(rows: Sequence[Row], options: ReadOptions) -> tuple[str, str | None]:
    columns: dict[str, list[str]] = {}
    for row in rows:
        for name, cell in row.items():
            cells = columns.setdefault(name, [])
            if cell.strip():
                cells.append(cell.strip())
    worded = {name: cells for name, cells in columns.items() if _holds_words(cells)}
    text = _asked_for(options.text_column, columns) or _text_column(worded)
    if text is None:
        raise _column_error("has no column that is clearly the text", columns, "--text-column")
    worded.pop(text, None)
    if same_name(_NO_COLUMN, options.speaker_column):
        return text, None
    if speaker := _asked_for(options.speaker_column, columns) or _named_speaker_column(worded):
        return text, speaker
    if numbered := next((name for name in columns if words_of(name) in (("speaker",), ("speaker", "id"))), None):
        return text, numbered
    # If the headings are not recognised, take a column of recurring names as the speakers.
    casts = [name for name, cells in worded.items() if _holds_names(cells)]
    spoken = [name for name in casts if _take_turns(worded[name]) and _are_spoken(worded[name], columns[text])]
    casts = spoken[:1] or ([] if names_text(text) else casts)
    if len(casts) > 1:
        raise _column_error("has several columns that could be the speaker", columns, "--speaker-column")
    return text, next(iter(casts), None)


def possible_speaker_column(rows: Sequence[Row], text: str) -> str | None:
    """Return a column that may name speakers, though it could as well hold moods or topics."""
    for name in rows[0] if len(rows) >= _FEWEST_ROWS else ():
        cells = [cell for row in rows if (cell := row.get(name, "").strip())]
        is_cast = len(cells) > len(rows) / 2 and _holds_words(cells) and _holds_names(cells) and _take_turns(cells)
        if is_cast and name != text and _ABOUT_A_COLUMN.isdisjoint(words_of(name)):
            return name
    return None


def _take_turns(cells: list[str]) -> bool:
    """Whether a column changes from row to row, as speakers do and episodes or places do not."""
    return sum(one != other for one, other in pairwise(cells)) > len(cells) / 3


def _are_spoken(names: list[str], texts: list[str]) -> bool:
    """Whether the commonest values are said as names are: with a capital, in mid-sentence."""
    if len(set(names)) > 0.4 * len(names):
        return False
    said = {word.casefold() for word in _NAME_IN_SPEECH.findall("\n".join(texts))} - JOINING_WORDS
    common = [name for name, _ in Counter(names).most_common(5)]
    return sum(not said.isdisjoint(name.casefold().split()) for name in common) >= max(2, len(common) / 2.5)


def _rank(column: str, known: Sequence[str]) -> tuple[bool, int] | None:
    """Rank a heading against `known`, lowest first: "text" beats "raw_text", and "text_id" gets None."""
    words = words_of(column)
    places = [known.index(word) for word in words if word in known]
    if not places or not _ABOUT_A_COLUMN.isdisjoint(words):
        return None
    return len(words) > 1, min(places)


def _asked_for(asked: str | None, columns: Columns) -> str | None:
    if asked is None:
        return None
    found = next((name for name in columns if same_name(name, asked)), None)
    if found is None:
        raise _column_error(f'has no column "{asked}"', columns, "--text-column or --speaker-column")
    return found


def _text_column(columns: Columns) -> str | None:
    sizes = {name: sum(map(len, cells)) for name, cells in columns.items()}
    largest = max(sizes.values(), default=0)
    # A column called "line" may hold "1a" beside the one that holds the words.
    named = [name for name in columns if names_text(name) and sizes[name] >= largest / 20]
    if named:
        return min(
            named, key=lambda name: (sizes[name] < largest / 3, _rank(name, _TEXT_NAMES) or (True, len(_TEXT_NAMES)))
        )
    wordy = [name for name in columns if sizes[name] > largest / 2]
    return wordy[0] if len(wordy) == 1 and (len(columns) == 1 or _holds_sentences(columns[wordy[0]])) else None


def _named_speaker_column(columns: Columns) -> str | None:
    named = [name for name, cells in columns.items() if names_speaker(name) and _mean_length(cells) <= 40]
    # "character_name" says more than "name" does.
    return min(named, key=lambda name: (_rank(name, _SPEAKER_NAMES) or ())[::-1], default=None)


def _holds_words(cells: list[str]) -> bool:
    return sum(len(cell) > 100 or not _NOT_WORDS.fullmatch(cell) for cell in cells) > len(cells) / 2


def _holds_sentences(cells: list[str]) -> bool:
    return sum(" " in cell or not cell[-1].isalnum() or not cell.isascii() for cell in cells) > len(cells) / 2


def _holds_names(cells: list[str]) -> bool:
    capitalised = sum(not cell[0].islower() and not cell[-1].isdigit() for cell in cells)
    return _mean_length(cells) <= 20 and capitalised > 0.8 * len(cells) and 1 < len(set(cells)) < len(cells)


def _mean_length(cells: list[str]) -> float:
    return sum(map(len, cells)) / len(cells)


def _column_error(cause: str, columns: Columns, option: str) -> Unreadable:
    names = [name[:40] for name in columns]
    listed = ", ".join(names[:_MOST_LISTED]) + (", …" if len(names) > _MOST_LISTED else "")
    return Unreadable(f"{cause}; name one of these with {option}: {listed}.")
