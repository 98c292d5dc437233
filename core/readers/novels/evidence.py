"""Turns the clues in and around each speech into weights for who may be speaking."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import inf

from core.readers.novels.characters import STRANGER, Characters
from core.readers.novels.mentions import Gender, Mention, gender_addressed, names_in
from core.readers.novels.passages import Passage

_CANDIDATES = 6
_NEARBY = 6  # paragraphs each way, in which a tag shows who is in the conversation
_MEMORY = 1500  # characters of text over which a mention loses half its weight
# What each kind of mention adds to a person's presence in the scene.
_NAMED_IN_NARRATION, _NAMED_IN_SPEECH, _ADDRESSED, _SUBJECT, _TAGGED, _TAGGED_AHEAD = 1.0, 0.2, 1.0, 2.0, 1.0, 0.5
_ANYONE_ELSE = 0.3
# How much likelier each clue makes it that someone is the speaker.
_OTHER_GENDER, _UNKNOWN_GENDER = 0.003, 0.2
_SPOKEN_OF, _SPOKEN_TO = 0.08, 0.005
_SUBJECT_HERE, _SUBJECT_ABOVE, _SUBJECT_AFTER, _ANTECEDENT_ABOVE, _SILENT_ABOVE = 25.0, 2.0, 6.0, 6.0, 0.2
_DESCRIBED = 6.0  # "said the girl" more often means someone unnamed than any one named woman
_RESUMES = re.compile(r"\b(?:continued|added|resumed|went on)\b")
_SILENCE = re.compile(r"\b(?:no (?:answer|reply)|not (?:answer|reply|speak)|silent|silence|said nothing|nodded)\b")


@dataclass(slots=True)
class Turn:
    """A speech, which may run over several paragraphs, and the evidence about its speaker."""

    passages: list[Passage]
    gap: float  # characters of narration since the last speech
    is_tagged: bool
    resumes: bool  # the narration says that someone "went on" or "added"
    named: str | None  # the speaker, if the tag names them
    gender: Gender
    presence: dict[str, float]  # how likely each candidate is to join the conversation; sums to 1
    is_crowded: bool  # more than two people speak nearby
    fit: dict[str, float]  # how well the clues fit each person that they bear on
    addressed: str | None
    listener_gender: Gender
    spoken_of: set[str]

    def weight(self, person: str, gender: Gender) -> float:
        if self.named:
            return float(person == self.named)
        weight = self.fit.get(person, 1.0)
        if person in self.spoken_of:
            weight *= _SPOKEN_TO if person == self.addressed else _SPOKEN_OF
        if self.gender and gender != self.gender:
            weight *= _OTHER_GENDER if gender else _UNKNOWN_GENDER
        return weight


def turns_of(passages: list[Passage], cast: Characters) -> Iterator[Turn]:
    tagged = [cast.meant_by(passage.tags[0]) if passage.tags else None for passage in passages]
    recent: dict[str, float] = {}
    between: list[Passage] = []  # the narration since the last speech
    for place, passage in enumerate(passages):
        if passage.continues:
            continue
        fade = 0.5 ** (len(passage.text) / _MEMORY) if passage.text else 0.3
        recent = {person: weight * fade for person, weight in recent.items() if weight > 0.01}
        _note(recent, _people_in(passage.narration, cast), _NAMED_IN_NARRATION)
        _note(recent, map(cast.meant_by, passage.subjects), _SUBJECT)
        _note(recent, [tagged[place]], _TAGGED)
        if not passage.speech:
            between.append(passage)
            continue
        end = next((at for at in range(place + 1, len(passages)) if not passages[at].continues), len(passages))
        present = dict(recent)
        _note(present, tagged[end : end + _NEARBY], _TAGGED_AHEAD)
        is_crowded = len(set(filter(None, tagged[max(0, place - _NEARBY) : end + _NEARBY]))) > 2
        turn = _turn(passages[place:end], between, _shares(present), is_crowded, cast)
        _note(recent, sorted(turn.spoken_of), _NAMED_IN_SPEECH)
        _note(recent, [turn.addressed], _ADDRESSED)
        between = []
        yield turn


def _turn(
    passages: list[Passage], between: list[Passage], presence: dict[str, float], is_crowded: bool, cast: Characters
) -> Turn:
    first = passages[0]
    tag = next(iter(first.tags), None)
    subject = tag or next(reversed(first.subjects), None) or first.afterwards
    gender = subject.gender if subject and (tag or subject.kind == "pronoun") else None
    named = tag and cast.meant_by(tag)
    fit: dict[str, float] = {}
    if (first.is_embedded and not tag) or _disagree(first.tags, cast):
        named = STRANGER
    elif tag and named and tag.kind == "description" and named.startswith(STRANGER):
        fit[named], named = _DESCRIBED, None
    elif not named:
        fit = _subjects(first, between, gender, cast)
    if tag or gender:
        fit[cast.narrator] = 0
    addressed = [person for passage in passages for name in passage.addressed if (person := cast.called(name))]
    lead = 0 if first.pieces[0].is_speech else len(first.pieces[0].text)
    return Turn(
        passages,
        gap=lead + sum(len(passage.text) or inf for passage in between),
        is_tagged=bool(tag or first.subjects),
        resumes=any(
            _RESUMES.search(text) for text in [*first.narration[:2], *(one.text[-40:] for one in between[-1:])]
        ),
        named=named,
        gender=gender,
        presence=presence,
        is_crowded=is_crowded,
        fit=fit,
        addressed=next(reversed(addressed), None),
        listener_gender=gender_addressed(first.speech),
        spoken_of=set(_people_in([passage.speech for passage in passages], cast)),
    )


def _disagree(tags: list[Mention], cast: Characters) -> bool:
    """Whether one paragraph's tags point to different people."""
    people = set(filter(None, map(cast.meant_by, tags)))
    genders = {tag.gender for tag in tags} | {cast.genders.get(person) for person in people}
    return len(people) > 1 or (len(tags) > 1 and len(genders - {None}) > 1)


def _subjects(passage: Passage, between: list[Passage], gender: Gender, cast: Characters) -> dict[str, float]:
    """Weigh the people whom the narration has just been about."""
    above = [subject for one in between[-3:] for subject in one.subjects]
    is_silent = between and not passage.subjects and _SILENCE.search(between[-1].text[-80:])
    clues = (
        (above, _SILENT_ABOVE if is_silent else _ANTECEDENT_ABOVE if gender else _SUBJECT_ABOVE),
        ([passage.afterwards] if passage.afterwards else [], _SUBJECT_AFTER),
        (passage.subjects, _SUBJECT_HERE),
    )
    return {person: weight for subjects, weight in clues if (person := _last_subject(subjects, gender, cast))}


def _last_subject(subjects: list[Mention], gender: Gender, cast: Characters) -> str | None:
    """Return the last subject who could be "he" or "she", or for no gender, the last subject of all."""
    for subject in reversed(subjects):
        person = cast.meant_by(subject)
        if person and (not gender or (person != cast.narrator and cast.genders[person] in (gender, None))):
            return person
        gender = gender or (subject.gender if subject.kind == "pronoun" else None)
    return None


def _people_in(texts: list[str], cast: Characters) -> Iterator[str]:
    return filter(None, (cast.called(name) for text in texts for name, _, _ in names_in(text)))


def _note(presence: dict[str, float], people: Iterable[str | None], weight: float) -> None:
    for person in filter(None, people):
        presence[person] = presence.get(person, 0) + weight


def _shares(presence: dict[str, float]) -> dict[str, float]:
    weights = dict(sorted(presence.items(), key=lambda pair: -pair[1])[:_CANDIDATES]) | {STRANGER: _ANYONE_ELSE}
    total = sum(weights.values())
    return {person: weight / total for person, weight in weights.items()}
