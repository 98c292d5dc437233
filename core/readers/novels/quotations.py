"""Splits a paragraph into speech and narration, by whichever marks the book uses for speech."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_ENDS = ",.!?;:…—–-"
_DASH = r"(?:[—–―]|--?)"
_SPEAKS = re.compile(r"\b(?:said|says|cried|asked|replied|added|answered|exclaimed|shouted|whispered|saying) $")
# French puts its tags inside the marks: « Bonjour, dit Jean, entrez. »
_FRENCH_TAG = re.compile(
    r"(?<=[,!?…]) (?:lui |leur |s['’e] ?)?(?:[df]i[st]|repri[st]|répondi[st]|\w{3,12}ai?(?=-| [A-ZÉ])"
    r"|(?:demand|répliqu|ajout|murmur|écri|cri|continu)a)"
    r"(?:-(?:t-)?(?:il|elle|je)\b| (?:l[ea] |l['’]|d['’]|M(?:me|lle|\.) )?[A-ZÉ]| l[ea] \w)[^,.;:!?]*+[,.;:]?"
)
_FRENCH = re.compile(r"\b(?:dit|reprit|répondit|demanda|fit)-(?:t-)?(?:il|elle)\b|, (?:dit|répondit) [A-Z]")


class Piece(NamedTuple):
    text: str
    is_speech: bool


class Marks(NamedTuple):
    """One way to mark speech."""

    opening: re.Pattern[str]  # the mark that opens a paragraph of speech
    quotation: re.Pattern[str]  # has the groups `said` and `close`, which is empty if the speech runs on
    has_inner_tags: bool = False

    def split(self, paragraph: str) -> list[Piece]:
        """Return speech and narration in order. Quoted titles and phrases stay in the narration."""
        pieces: list[Piece] = []
        done = 0
        for match in self.quotation.finditer(paragraph):
            said = (match["said"] or "").strip()
            if said and (self.opening is _DASHES.opening or _is_speech(said, match, paragraph)):
                pieces.append(Piece(paragraph[done : match.start()].strip(), False))
                pieces += _around_tag(said) if self.has_inner_tags else [Piece(said, True)]
                done = match.end()
        return [piece for piece in (*pieces, Piece(paragraph[done:].strip(), False)) if piece.text]

    def runs_on(self, paragraph: str) -> bool:
        """Whether the paragraph leaves its last quotation open, so that the next goes on with the same speech."""
        matches = [match for match in self.quotation.finditer(paragraph) if match["said"]]
        return bool(matches) and self.opening is not _DASHES.opening and not matches[-1]["close"]


def _marks(opening: str, quotation: str) -> Marks:
    return Marks(re.compile(opening), re.compile(quotation))


_DASHES = _marks(
    rf"{_DASH} ?[^\W\d]|{_DASH} ?[¿¡]",
    rf"(?:^{_DASH}|(?<=\S)—[.,;:]|(?<=[.,:;]) [—–] |(?<=\w)— )(?P<said>.+?)(?P<close> {_DASH} ?(?=[a-zà-ÿ])"
    r"|(?<=[,.!?…]) [—–-] (?=[а-я])|$)",
)
_ALL_MARKS = (
    _marks('["“„]', r'(?:[“„]|(?<![\w.,!?])")(?P<said>[^"“”„]*+)(?P<close>["”]|(?<=\S)“)?'),
    _marks(
        "['‘`]",
        # In mid-sentence, the next mark closes a quoted word. Speech ends with punctuation, unlike "goin' home".
        r"(?<=[a-z] )['‘`][^'’]{1,40}+(?<=\w)['’](?!\w)"
        r"|(?<![\w.,!?])['‘`](?!(?:em|tis|twas|cause)\b)(?P<said>.+?)"
        r"(?:(?P<close>(?<=[,.!?;:…—–)\"”-])['’](?!\w)|['’](?=[,;] (?:[a-z]+ (?:the )?[A-Z]|\w+ said)|\.?$))|$)",
    ),
    _marks("«", r"(?:«|^»)(?P<said>[^«»]*+)(?P<close>»)?"),
    _marks("»", r"»(?P<said>[^«»]*+)(?P<close>«)?"),
    _DASHES,
)


def marks_of(paragraphs: Sequence[str]) -> Marks:
    """Return the marks that open most paragraphs."""
    marks = max(_ALL_MARKS, key=lambda marks: sum(bool(marks.opening.match(text)) for text in paragraphs))
    return marks._replace(has_inner_tags=sum(bool(_FRENCH.search(text)) for text in paragraphs) > 1)


def _is_speech(said: str, match: re.Match[str], paragraph: str) -> bool:
    before = paragraph[max(0, match.start() - 12) : match.start()]
    if before[-2:-1].isalpha() and before[-1] == " " and not _SPEAKS.search(before):
        return False
    is_whole = match.start() == 0 and len(said) > 20
    return is_whole or said.rstrip("'’\"”)_ ")[-1:] in _ENDS or paragraph[match.end() : match.end() + 1] in tuple(",.")


def _around_tag(said: str) -> Iterator[Piece]:
    if tag := _FRENCH_TAG.search(said):
        yield from (Piece(said[: tag.start()], True), Piece(tag[0].strip(), False))
        said = said[tag.end() :].strip()
    yield Piece(said, True)
