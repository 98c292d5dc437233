"""A novel's characters: who a mention means, their gender, and what to call them."""

from core.readers.novels.aliases import Aliases
from core.readers.novels.mentions import NARRATOR, Mention
from core.readers.novels.passages import Passage
from core.readers.novels.usage import Usage, own_words
from core.text.names import is_title

STRANGER = "?"  # identifies someone who has no name, alone or before their description

_FEWEST_USES = 5


class Characters:
    def __init__(self, passages: list[Passage]) -> None:
        self._usage = Usage(passages)
        self._aliases = Aliases(passages, self._usage)
        self.genders = {person: self._usage.gender(names) for person, names in self._aliases.names.items()}
        self.narrator = self._aliases.person.get(NARRATOR, NARRATOR)

    def called(self, name: str) -> str | None:
        """Return the one person whom a name can mean."""
        return None if name in self._aliases.shared else self._person(name)

    def meant_by(self, mention: Mention) -> str | None:
        """Return who a name or a description means, or None if it may not be a person at all."""
        if mention.kind == "pronoun":
            return None
        if person := self._person(mention.text):
            return person
        if not mention.gender and mention.text not in self._usage.tags:
            return None
        self.genders[STRANGER + mention.text] = mention.gender
        return STRANGER + mention.text

    def names(self, person: str) -> list[str]:
        """Return someone's names, the usual one first. Someone who is barely mentioned has none."""
        uses, tags, names = self._usage.uses, self._usage.tags, self._aliases.names.get(person, [])
        if not any(tags[name] or uses[name] >= _FEWEST_USES for name in names):
            return []
        if not (names := [name for name in names if name != NARRATOR and name[0].isupper()]):
            return ["Narrator" if person == NARRATOR else person.removeprefix("the ").title()]
        proper = {name for name in names if not uses[f"The {name}"] and not name.startswith("The ")}
        prefers_proper = sum(uses[name] for name in proper) > sum(uses[name] for name in names) / 4  # to an epithet
        names.sort(
            key=lambda name: (
                prefers_proper and name in proper,
                bool(own_words(name)) and uses[name] > 2,
                tags[name],
                uses[name],
            ),
            reverse=True,
        )
        return [name.removeprefix("The ") for place, name in enumerate(names) if place == 0 or uses[name] > 1]

    def _person(self, name: str) -> str | None:
        """A stray capital may come first, as in "Poor Oliver"."""
        first, _, rest = name.partition(" ")
        is_stray = rest and not is_title(first) and not self._usage.is_name(first)
        return self._aliases.person.get(name) or (self._aliases.person.get(rest) if is_stray else None)
