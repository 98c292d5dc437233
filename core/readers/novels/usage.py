"""Counts how a novel uses each name, which shows whether it is a name at all, a surname, or a man's."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from core.readers.novels.mentions import NARRATOR, Gender, gender_of, names_in, next_gender
from core.readers.novels.passages import Passage
from core.text.names import is_title
from core.text.ordinary import is_common

_EVERYDAY = 2000  # the commonest English words
_SUBJECT_OFFSET = 12  # characters into a piece of narration; a name that starts later is seldom its subject


class Usage:
    def __init__(self, passages: list[Passage]) -> None:
        self.uses: Counter[str] = Counter()
        self.tags = Counter(tag.text for passage in passages for tag in passage.tags[:1] if tag.kind != "pronoun")
        self._inside: Counter[str] = Counter()  # uses in mid-sentence, where only a name has a capital
        self._pronouns: dict[str, Counter[Gender]] = defaultdict(Counter)
        self._as_surname: Counter[str] = Counter()  # less its uses as a first name
        pairs = ((one.tags, other.tags) for one, other in pairwise(passages))
        self._exchanges = Counter(frozenset((one[0].text, other[0].text)) for one, other in pairs if one and other)
        for passage in passages:
            for piece in passage.pieces:
                self._count(*piece)
        for name in filter(self.is_name, self.uses):
            words = own_words(name)
            if len(words) > 1:
                self._as_surname[words[0]] -= self.uses[name]
            if len(words) > 1 or (words and title_of(name) in ("mr", "mrs", "dr")):
                self._as_surname[words[-1]] += self.uses[name]

    def is_name(self, name: str) -> bool:
        """Whether capitalised words are a name, and not just the start of a sentence."""
        first = name.split()[0]
        if name == NARRATOR or is_title(first) or self._inside[first] > self.uses[first] / 10:
            return name != "The"
        return name in self.tags and not is_common(first, _EVERYDAY)  # "Mara said", but not "Someone said"

    def is_surname(self, word: str) -> bool:
        return self._as_surname[word] > 0

    def gender(self, names: Iterable[str]) -> Gender:
        """Return the gender of whoever has these names, from their titles and the pronouns that follow them."""
        votes: Counter[Gender] = Counter()
        for name in names:
            votes.update(self._pronouns.get(name, ()))
            if gender := gender_of(name):
                votes[gender] += 10 * (1 + self.uses[name])
        return winner(votes, fewest=2, share=0.66)

    def talk_to_each_other(self, names: list[str], others: list[str]) -> bool:
        exchanges = sum(self._exchanges[frozenset((name, other))] for name in names for other in others)
        return exchanges > 0.08 * min(sum(self.tags[name] for name in one) for one in (names, others))

    def _count(self, text: str, is_speech: bool) -> None:
        for name, start, end in names_in(text):
            self.uses[name] += 1
            if start > 1 and (text[start - 2].islower() or text[start - 2] == ","):
                self._inside.update({name, *name.split()})
            if not is_speech and start < _SUBJECT_OFFSET and (gender := next_gender(text, end)):
                self._pronouns[name][gender] += 1


def title_of(name: str) -> str:
    first, *rest = name.replace(".", ". ").split()
    return first.lower().rstrip(".") if rest and is_title(first) else ""


@lru_cache(4096)
def own_words(name: str) -> tuple[str, ...]:
    """Return a name's words without titles and particles."""
    return tuple(word for word in name.replace(".", ". ").split() if word[0].isupper() and not is_title(word))


def winner[T](votes: Counter[T], fewest: int = 3, share: float = 0.75) -> T | None:
    return next((one for one, count in votes.most_common(1) if count >= max(fewest, share * votes.total())), None)
