"""Novels and stories with tagged dialogue: a line for each paragraph of speech, and prose for the rest.

A speech whose speaker is uncertain stays in the prose, with its quotation marks. Every word is kept once and in
order, except bare tags such as "said Holmes".
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import batched, pairwise

from core.lines import Line
from core.readers.body import body_of, preview
from core.readers.dialogue.narration import paragraphs_of, sentences_in
from core.readers.layout import join_rows
from core.readers.novels.characters import Characters
from core.readers.novels.conversation import speakers_of
from core.readers.novels.evidence import turns_of
from core.readers.novels.mentions import as_sentence
from core.readers.novels.passages import Passage, parse
from core.readers.novels.quotations import marks_of
from core.readers.options import ReadOptions
from core.readers.reading import Reading

NAME = "novel"
LABEL = "novel"

_FEWEST_EXCHANGES = 4
_MOST_PARAGRAPHS = 20_000  # to analyse together, which bounds the memory
_OPENS_WITH_A_MARK = re.compile(r"""^[ \t]*+["“„'‘`«»—–―-]""", re.MULTILINE)


def recognises(text: str) -> bool:
    """Whether named people answer each other. An article quotes people too, but one at a time."""
    excerpt = preview(text)
    if len(_OPENS_WITH_A_MARK.findall(excerpt)) < _FEWEST_EXCHANGES or excerpt.count(" ") < len(excerpt) / 20:
        return False
    passages = _passages(list(paragraphs_of(excerpt, Reading(ReadOptions()))))
    clues = (clue for passage in passages if passage.speech for clue in (passage.tags or passage.subjects)[-1:])
    tags = Counter(clue.text for clue in clues if clue.kind != "pronoun")
    exchanges = sum(bool(one.speech and other.speech and not other.continues) for one, other in pairwise(passages))
    is_tagged = sum(bool(passage.tags) for passage in passages) > 1
    return (
        is_tagged
        and exchanges >= _FEWEST_EXCHANGES
        and sum(count for count in tags.values() if count > 1) >= _FEWEST_EXCHANGES
    )


def read(text: str, reading: Reading) -> Iterator[Line]:
    for paragraphs in batched(paragraphs_of(body_of(text, reading), reading), _MOST_PARAGRAPHS):
        yield from _lines(_passages(paragraphs), reading)


def _lines(passages: list[Passage], reading: Reading) -> Iterator[Line]:
    cast = Characters(passages)
    turns = list(turns_of(passages, cast))
    people = list(speakers_of(turns, cast.genders))
    names = {}
    for person in filter(None, dict.fromkeys(people)):
        if called := cast.names(person):
            names[person] = called[0]
            reading.other_names += ((called[0], other) for other in called[1:])
    spoken = {
        id(one): names.get(person or "") for turn, person in zip(turns, people, strict=True) for one in turn.passages
    }
    for passage in passages:
        if speaker := spoken.get(id(passage)):
            yield from _speech_and_narration(passage, speaker, reading)
        else:
            yield from sentences_in(passage.text, reading)


def _passages(paragraphs: Sequence[str]) -> list[Passage]:
    return parse(paragraphs, marks_of(paragraphs))


def _speech_and_narration(passage: Passage, speaker: str, reading: Reading) -> Iterator[Line]:
    speech = Line(_joined([piece.text for piece in passage.pieces if piece.is_speech]), speaker)
    leads = not passage.pieces[0].is_speech
    for place, text in enumerate(passage.narration or [""]):
        if place == 0 and not leads:
            yield speech
        if sentence := as_sentence(text):
            yield from sentences_in(sentence, reading)
        if place == 0 and leads:
            yield speech


def _joined(parts: list[str]) -> str:
    """Join the parts of a speech that tags divided. The comma before a tag may stand for a full stop."""
    for place, part in enumerate(parts):
        following = parts[place + 1] if place + 1 < len(parts) else "A"
        ends_sentence = following[0].isupper() and not re.match(r"I\b", following)
        if part[-1] in ",;" or part[-1].isalnum():
            parts[place] = part.rstrip(",;") + ("." if ends_sentence else part[-1] if part[-1] in ",;" else ",")
    speech = join_rows(parts)
    return speech[0].upper() + speech[1:]
