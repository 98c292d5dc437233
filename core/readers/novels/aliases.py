"""Merges the names that a novel has for one person. In doubt they stay apart, since `!alias` can join them later."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from core.readers.novels.mentions import NARRATOR, gender_of
from core.readers.novels.passages import Passage
from core.readers.novels.usage import Usage, own_words, title_of, winner

_LEADING_SHARE = 0.15  # of all tags, at which a description such as "the wolf" is a character's name
_IN_FULL = {"dr": "doctor", "prof": "professor", "capt": "captain", "col": "colonel", "mme": "madame"}
_SOMEONE_ELSE = ""


class Aliases:
    """Maps each name to a person, who is identified by one of their names."""

    def __init__(self, passages: list[Passage], usage: Usage) -> None:
        self._usage = usage
        self.person: dict[str, str] = {}
        self.names: dict[str, list[str]] = {}  # by person
        self.shared: set[str] = set()  # names such as "Miss Bennet", which any of several sisters may be called
        speakers = {tag.text for one in passages for tag in one.tags if tag.kind == "name" and usage.is_name(tag.text)}
        for name in sorted({*speakers, *self._related_names(speakers)}):
            self._add(name)
        self._merge_nicknames()
        self._merge_short_forms()
        self._merge_titles()
        self._merge_by_address(passages)

    def _add(self, name: str) -> None:
        if name not in self.person:
            self.person[name], self.names[name] = name, [name]

    def _merge(self, name: str, into: str) -> None:
        """Make two people one, unless they talk to each other or differ in gender."""
        old, new = self.person.get(name, name), self.person[into]
        ours, theirs = self.names.get(old, [name]), self.names[new]
        genders = {self._usage.gender(ours), self._usage.gender(theirs)} - {None}
        is_his_surname = self._usage.is_surname(name) and "male" in map(gender_of, theirs)  # pronouns can mislead
        if old != new and (len(genders) < 2 or is_his_surname) and not self._usage.talk_to_each_other(ours, theirs):
            self.person.update(dict.fromkeys(ours, new))
            theirs += self.names.pop(old, ours)

    def _tags(self, name: str) -> int:
        return sum(self._usage.tags[one] for one in self.names.get(self.person.get(name, name), [name]))

    def _related_names(self, speakers: set[str]) -> Iterator[str]:
        """Yield the names that share a word with a speaker's, and the frequent ones that have a title."""
        names = {name: own_words(name) for name in self._usage.uses if self._usage.is_name(name) and own_words(name)}
        spoken = {word for name in speakers for word in own_words(name)}
        full = (words for name, words in names.items() if self._usage.uses[name] > 1 and {words[0], words[-1]} & spoken)
        related = spoken.union(*full)
        for name, words in names.items():
            if words[-1] in related or (self._usage.uses[name] > 2 and gender_of(name)):
                yield name

    def _merge_nicknames(self) -> None:
        """Merge names that begin alike: Eliza into Elizabeth, and Charles Bates into Charley Bates."""
        tagged = defaultdict(list)
        for name in self.person:
            if self._usage.tags[name] and (words := own_words(name)):
                tagged[words[0][:4], words[1:]].append(name)
        for name in list(self.person):
            first, *rest = own_words(name) or ("",)
            for other in tagged.get((first[:4], tuple(rest)), ()):
                longer = own_words(other)[0]
                is_cut = longer.startswith(first) and self._usage.tags[other] > 10 * self._usage.tags[name]
                is_alike = longer[:5] == first[:5] if rest else is_cut and not self._usage.is_surname(first)
                if longer != first and is_alike and title_of(name) in ("", title_of(other)):
                    self._merge(name, other)

    def _merge_short_forms(self) -> None:
        """Merge each name into the longer one that it is short for: Holmes, Mr. Holmes, Sherlock Holmes."""
        by_word = defaultdict(list)
        for name in self.person:
            for word in dict.fromkeys(own_words(name)):
                by_word[word].append(name)
        for name in sorted(filter(own_words, self.person), key=lambda one: (-len(own_words(one)), -len(one.split()))):
            votes: Counter[str] = Counter()
            both_ways = set()
            for longer in by_word[own_words(name)[0]]:
                if longer != name and self._may_be_short_for(name, longer):
                    if not self._goes_by_other_name(name, longer):
                        votes[self.person[longer]] += self._usage.uses[longer]
                    elif not title_of(name) and self._usage.tags[name] > self._usage.uses[longer]:
                        both_ways.add(self.person[longer])  # as in a book that says "MacIan" and also "Evan"
                    elif title_of(name):
                        votes[_SOMEONE_ELSE] += self._usage.uses[longer]
            if person := winner(votes, fewest=1, share=0.75 if self._usage.is_surname(own_words(name)[0]) else 0.85):
                self._merge(name, person)
            elif votes[_SOMEONE_ELSE] and self._usage.tags[name] < self._usage.uses[name] / 20:
                self.shared.add(name)
            if len(both_ways) == 1 and f"Mrs. {name}" not in self.person and self._usage.tags[f"Mr. {name}"] < 2:
                self._merge(name, both_ways.pop())

    def _may_be_short_for(self, name: str, longer: str) -> bool:
        words, more = own_words(name), own_words(longer)
        title, other_title = title_of(name), title_of(longer)
        if not set(words) <= set(more) or (title and other_title and title != other_title) or (title and words == more):
            return False
        if len(words) > 1 or not self._usage.is_surname(words[0]):
            return words[0] == more[0] and (
                other_title != "mrs" or title == "mrs"
            )  # a wife may bear her husband's name
        if words[0] != more[-1] or ("mrs" in (title, other_title) and title != other_title):
            return False
        gender = self._usage.gender([longer, more[0]] if len(more) > 1 else [longer])
        if gender:
            return gender == (gender_of(name) or "male")
        return self._usage.uses[longer] < 3 if title else words == more or f"Miss {name}" not in self.person

    def _goes_by_other_name(self, name: str, longer: str) -> bool:
        """Whether the book keeps the two apart. Its Mr. Emerson is not George Emerson if it calls that one George."""
        uses, first = self._usage.uses, own_words(longer)[0]
        if first == own_words(name)[0]:
            return False
        in_full = sum(uses[one] for one in self.names[self.person[longer]])
        is_distinguished = bool(title_of(name)) and self._usage.tags[name] >= 5 and in_full >= 15
        return is_distinguished or uses[first] > max(uses[longer], uses[name] / 4)

    def _merge_titles(self) -> None:
        """Merge "the Colonel" or "the doctor" into the one person who has that title."""
        bearers: dict[str, Counter[str]] = defaultdict(Counter)
        for name, person in self.person.items():
            if own_words(name) and (title := title_of(name)):
                bearers[_IN_FULL.get(title, title)][person] += self._usage.uses[name]
        for name in self._usage.tags:
            title = name.lower().removeprefix("the ")
            is_anyone = name.islower() and gender_of(name)  # "the lady"
            if title in bearers and not is_anyone and (person := winner(bearers[title], share=0.85) or ""):
                self._merge(name, person)

    def _merge_by_address(self, passages: list[Passage]) -> None:
        """Merge by who answers to a name. This finds pet names, the narrator's name, and who "the beadle" is."""
        called: dict[str, Counter[str]] = defaultdict(Counter)  # by speaker
        answering: dict[str, Counter[str]] = defaultdict(Counter)  # by the name that is called
        for one, other in pairwise(passages):
            for caller, answerer in (one, other), (other, one):
                if answerer.tags and (tag := answerer.tags[0]).kind != "pronoun" and not other.continues:
                    speaker = self.person.get(tag.text, tag.text)
                    for name in filter(self._usage.is_name, dict.fromkeys(caller.addressed)):
                        called[speaker][self.person.get(name, name)] += 1
                        answering[self.person.get(name, name)][speaker] += 1
        for speaker, votes in called.items():
            if speaker == NARRATOR:
                votes = Counter(
                    {name: count for name, count in votes.items() if self._tags(name) < 2 and own_words(name)}
                )
                if person := winner(votes, share=0.5):
                    self._add(person)
                    self._merge(NARRATOR, person)
            elif (person := winner(votes)) and person in self.person and own_words(person):
                self._merge(speaker, person)
        for name, votes in answering.items():
            if (
                (person := winner(votes, share=0.6))
                and person in self.person
                and not self._tags(name)
                and own_words(name)
            ):
                self._merge(name, person)
        for description, tags in self._usage.tags.items():
            if description.startswith("the ") and tags >= max(3, _LEADING_SHARE * self._usage.tags.total()):
                self._add(description)
