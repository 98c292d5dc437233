"""Parses a novel's paragraphs into passages: what is said in each, and the clues to who says it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from core.readers.novels.mentions import Mention, addressed_in, subject_of, subjects_of, tag_after, tag_before
from core.readers.novels.quotations import Marks, Piece
from core.text.sentences import split_sentences

_LONGEST_BEAT = 200  # characters of narration inside one person's speech
_PUNCTUATION = " ,;:—–-"


@dataclass(slots=True)
class Passage:
    """One paragraph, or a heading if it has no text."""

    text: str
    pieces: list[Piece]
    speech: str = ""
    tags: list[Mention] = field(default_factory=list)
    subjects: list[Mention] = field(default_factory=list)  # of the sentences of narration before any speech
    afterwards: Mention | None = None  # the subject of the narration straight after the speech
    addressed: list[str] = field(default_factory=list)
    is_embedded: bool = False  # the speech is deep in narration that has no tag, so it may be anyone's
    continues: bool = False  # the speech began in the paragraph above

    @property
    def narration(self) -> list[str]:
        return [piece.text for piece in self.pieces if not piece.is_speech]


def parse(paragraphs: Sequence[str], marks: Marks) -> list[Passage]:
    passages: list[Passage] = []
    for text in paragraphs:
        passage = Passage(text, marks.split(text))
        passage.speech = " ".join(piece.text for piece in passage.pieces if piece.is_speech)
        _find_clues(passage)
        if passage.speech and passages and passage.pieces[0].is_speech:
            _link(passage, passages[-1], marks)
        passages.append(passage)
    return passages


def _find_clues(passage: Passage) -> None:
    passage.addressed = addressed_in(passage.speech)
    for place, (text, is_speech) in enumerate(passage.pieces):
        if is_speech:
            continue
        if place == 0:
            passage.subjects = [subject for sentence in split_sentences(text) for subject in subjects_of(sentence)]
        elif rest := text.lstrip(_PUNCTUATION):
            if tag := tag_after(rest, text[0] == "," or passage.pieces[place - 1].text.endswith(",")):
                passage.tags.append(tag[0])
                if len(rest) < tag[1] + 40:
                    continue
            elif place == 1:
                passage.afterwards = subject_of(rest)
        if place + 1 < len(passage.pieces):
            if speaker := _introduced(text):
                passage.tags.append(speaker)
            elif not passage.tags:
                passage.is_embedded |= len(text) > _LONGEST_BEAT if place else text[-1] in _PUNCTUATION


def _introduced(narration: str) -> Mention | None:
    """Return who the narration's last sentence says will speak."""
    if narration[-1] not in _PUNCTUATION and not narration[-1].isalpha():
        return None
    *_, last = split_sentences(narration)
    return tag_before(last)


def _link(passage: Passage, above: Passage, marks: Marks) -> None:
    if not above.pieces:
        return
    if above.pieces[-1].is_speech:
        passage.continues = not above.text.endswith(('"', "”")) and marks.runs_on(above.text)
    elif not passage.tags and (speaker := _introduced(above.text)):
        passage.tags.append(speaker)
