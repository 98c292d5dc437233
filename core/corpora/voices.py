"""Finds the voice that a request means. All voices are resolved here, so no command can skip the channel check."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from core.corpora.catalog import SHARED, Catalog, Corpus, TrainedModel
from core.corpora.lookup import Match, NameLookup, parts_of
from core.corpora.members import Member
from core.errors import Refusal
from core.text.names import did_you_mean, name_key, nearest, quoted
from core.text.ordinary import is_common

_LONGEST_MEMBER = 32  # characters of a member's name, so that no platform cuts off "(imitation)"
_COMMON_WORD = 10  # uses in the default voice's corpus that make a word part of the prompt, not a starter voice's name
_EVERYDAY, _FAMILIAR = 2000, 8000  # how many of the commonest English words are not taken for a main or a minor name
_MOST_CHOICES = 6
_AS_A_WORD = "To use it as a word, put quotes round it."
_MENTION = re.compile(r"\s*@(?!(?:everyone|here|channel)\b)\w")
_NO_CONSENT = "I imitate a member only if you pick them with @, and they have sent !privacy voice on themselves."
_BETWEEN = re.compile(r"\A(?:[\s,&+]|(?:and|vs\.?)(?=\s))+", re.IGNORECASE)
_QUOTED = re.compile(r'["“”„]([^"“”„]*)["“”]')


@dataclass(frozen=True, eq=False)
class Voice:
    corpus: Corpus
    speaker: int | None = None
    shared: bool = False
    trained: TrainedModel | None = None
    member: Member | None = None  # if set, `corpus` is only the first of the chats that may hold their lines

    @property
    def name(self) -> str:
        if self.member:
            return f"{self.member.name[:_LONGEST_MEMBER]} (imitation)"
        return self.corpus.name if self.speaker is None else self.corpus.speakers[self.speaker].name

    @property
    def words(self) -> int:
        return self.corpus.all_words if self.speaker is None else self.corpus.speakers[self.speaker].words

    @property
    def aliases(self) -> list[str]:
        """The name keys that `!alias` has pointed at this speaker."""
        return [] if self.speaker is None else [key for key, name in self.corpus.aliases.items() if name == self.name]

    @property
    def other_names(self) -> list[str]:
        """What else a novel calls this speaker."""
        return [other for source in self.corpus.sources for name, other in source.other_names if name == self.name]

    @property
    def persona(self) -> str:
        """The description on this character's latest card, or "". A corpus of one character shares theirs."""
        if self.member:
            return ""
        keys = {""} if self.speaker is None else {name_key(self.name), *self.aliases}  # no name: the whole corpus
        cards = (card for source in reversed(self.corpus.sources) for card in source.personas)
        own = next((persona for name, persona in cards if name_key(name) in keys), "")
        is_one_character = self.speaker is None and len(self.corpus.speakers) == 1
        return Voice(self.corpus, 0).persona if is_one_character and not own else own

    @property
    def path(self) -> str:
        """The unambiguous name for this voice in a command."""
        if self.member:
            return f"@{self.member.name}"
        speaker = "" if self.speaker is None else self.name
        return f"{SHARED + '/' if self.shared else ''}{self.corpus.name}/{speaker}"


class CatalogVoices:
    """The voices of one catalog. Workers cache this until the catalog changes."""

    def __init__(self, catalog: Catalog, shared: bool = False) -> None:
        self.catalog, self.shared = catalog, shared
        self.corpora = sorted(catalog.corpora.values(), key=lambda corpus: -corpus.trained)
        self.prominent = [
            self.voice(corpus, speaker) for corpus in self.corpora for speaker in (*range(len(corpus.prominent)), None)
        ]
        self._speaker_lookups: dict[str, NameLookup[Voice]] = {}
        records = sum(
            1 + len(corpus.speakers) + len(corpus.all_sources) + len(corpus.segments) for corpus in self.corpora
        )
        self.nbytes = 1000 * (1 + records)  # roughly, for the cache

    @cached_property
    def names(self) -> NameLookup[Voice]:
        return NameLookup(self.prominent)

    @cached_property
    def minor_names(self) -> NameLookup[Voice]:
        return NameLookup(
            self.voice(corpus, speaker)
            for corpus in self.corpora
            for speaker in range(len(corpus.prominent), len(corpus.speakers))
        )

    def voice(self, corpus: Corpus, speaker: int | None = None) -> Voice:
        return Voice(corpus, speaker, self.shared, self.catalog.trained_models.get(name_key(corpus.name)))

    def cast(self, corpus: Corpus) -> NameLookup[Voice]:
        """Return a lookup of all a corpus's speakers, however minor."""
        if corpus.name not in self._speaker_lookups:
            self._speaker_lookups[corpus.name] = NameLookup(self.voice(corpus, n) for n in range(len(corpus.speakers)))
        return self._speaker_lookups[corpus.name]


class VoiceResolver:
    """Resolves names to the voices that may be used in one channel."""

    def __init__(
        self,
        own: CatalogVoices,
        shared: CatalogVoices,
        channels: tuple[str, ...],
        chosen: str | None,
        members: tuple[Member, ...] = (),
    ) -> None:
        """`members` are those who agree to be imitated."""
        self.own, self.shared, self.channels, self.chosen, self.members = own, shared, channels, chosen, members

    def __iter__(self) -> Iterator[Voice]:
        voices = (*self.own.prominent, *self.shared.prominent)
        return (voice for voice in voices if voice.corpus.allowed_in(self.channels))

    @cached_property
    def default(self) -> Voice:
        """The admin's choice, else the corpus trained last. A chat export is never the default by itself."""
        try:
            if self.chosen:
                return self._at_path(self.chosen, ties=False)[0]
        except Refusal:
            pass  # the chosen voice is deleted, or confined to another channel
        for listed in (self.own, self.shared):
            if corpus := next(self._default_candidates(listed), None):
                return listed.voice(corpus)
        raise Refusal("I have no voice to speak in yet. An admin can send !train with a script or a book.")

    @property
    def has_default(self) -> bool:
        return any(next(self._default_candidates(listed), None) for listed in (self.own, self.shared))

    @property
    def chats(self) -> list[Corpus]:
        return [corpus for corpus in self.own.corpora if corpus.chat and corpus.allowed_in(self.channels)]

    def resolve(self, text: str, uses: Callable[[Voice, str], int], *, strict: bool = False) -> tuple[Voice, str]:
        """Split what follows `!speak` into a voice and words. `uses` counts a word in a voice's corpus.

        If `strict`, an ambiguous or misspelled name is refused with the choices. Otherwise it counts as a word.
        """
        voice, words = self._split(text, uses, strict)
        return voice, unquoted(words)

    def _split(self, text: str, uses: Callable[[Voice, str], int], strict: bool) -> tuple[Voice, str]:
        words = text.split()
        if not words or _QUOTED.match(text):
            return self.default, text
        if imitated := self._member(text):
            return imitated
        if "/" in words[0]:
            return self._at_path(text)
        match = self._opening_name(words, uses)
        if match and (strict or match.whole or len(self._choices(match.found)) == 1):
            return self._one(match, advice=_AS_A_WORD), _tail_with(text, match.rest)
        if _MENTION.match(text):
            raise Refusal(_NO_CONSENT)
        if strict and (meant := self._misspelled(words, uses)):
            raise Refusal(f"I know no voice called {quoted(words[0])}. Did you mean {meant}? {_AS_A_WORD}")
        return self.default, text.strip()

    def _opening_name(self, words: list[str], uses: Callable[[Voice, str], int]) -> Match[Voice] | None:
        """Return the name that free text begins with. The weaker a match, the less it may look like a common word."""
        main = self.own.names.match(words, self._allowed)
        minor = self.own.minor_names.match(words, self._allowed)
        if len(minor.typed) > max(1, len(main.typed)) and _means_minor(minor):  # "Jon Arryn", where Jon Snow is main
            return minor
        if main.found and _means_main(main):
            return main
        if not self._is_common_word(words[0], uses):
            if corpus := self.own.catalog.get(words[0]):
                raise _not_allowed_here(corpus)
            if (starter := self.shared.names.match(words, self._allowed)).found and _means_main(starter):
                return starter
        return minor if minor.found and _means_minor(minor) else None

    def _misspelled(self, words: list[str], uses: Callable[[Voice, str], int]) -> str | None:
        """Return the name that the first word nearly is, unless that is a word of the corpus or of English."""
        word = words[0].rstrip(",:")
        if not (word[:1].isupper() or len(words) == 1) or uses(self.default, words[0]):
            return None
        return meant if (meant := self.spelled_like(word)) and not is_common(word, _FAMILIAR) else None

    def named(self, name: str) -> Voice:
        """Return the voice with this whole name or path."""
        if (imitated := self._member(name)) and not imitated[1]:
            return imitated[0]
        if "/" in name:
            voice, rest = self._at_path(name)
            if not rest:
                return voice
        for match in self._matches(name.split()):
            if not match.rest:
                return self._one(match)
        if corpus := self.own.catalog.get(name):
            raise _not_allowed_here(corpus)
        raise Refusal(_NO_CONSENT) if _MENTION.match(name) else _no_voice(name, [voice.name for voice in self])

    def several(self, text: str) -> list[Voice]:
        """Parse voices named one after another, with or without quotes, commas or "and" between them."""
        voices: list[Voice] = []
        while text := _BETWEEN.sub("", text):
            if match := _QUOTED.match(text):
                voice, text = self.named(match[1]), text[match.end() :]
            else:
                voice, text = self._first(text)
            voices.append(voice)
        return voices

    def handle(self, voice: Voice) -> str:
        """Return the voice's name if that alone resolves to it, or else its path."""
        match = next(self._matches(voice.name.split()), None)
        is_enough = match and match.whole and "/" not in voice.name and self._best(match.found).path == voice.path
        return voice.name if is_enough else voice.path

    def spelled_like(self, word: str) -> str | None:
        names = defaultdict(list)
        for voice in self:
            for part in {*parts_of(voice.name), voice.name}:
                names[part].append(voice.name)
        if not (near := nearest(word, names, cutoff=0.75)) or near in names[near]:
            return near
        return " or ".join(list(dict.fromkeys(names[near]))[:_MOST_CHOICES])

    def _allowed(self, voice: Voice) -> bool:
        return voice.corpus.allowed_in(self.channels)

    def _matches(self, words: list[str]) -> Iterator[Match[Voice]]:
        """Yield the names that `words` begin with, for text that must be a name, the likeliest first."""
        lookups = self.own.names, self.shared.names, self.own.minor_names, self.shared.minor_names
        matches = [lookup.match(words, self._allowed) for lookup in lookups]
        return iter(sorted((match for match in matches if match.found), key=lambda match: len(match.rest)))

    def _choices(self, found: list[Voice]) -> list[str]:
        """Return the different names among some voices. Those in the default corpus hide the others."""
        if len({voice.name for voice in found}) > 1 and self.has_default:
            found = [voice for voice in found if voice.corpus is self.default.corpus] or found
        return list({name_key(voice.name): voice.name for voice in found}.values())

    def _one(self, match: Match[Voice], advice: str = "") -> Voice:
        """Return the voice that a match means, or refuse with the choices."""
        if match.whole:
            return self._best(match.found)
        choices = self._choices(match.found)
        if len(choices) > 1:
            raise _ambiguous(match, choices, advice)
        return self._best([voice for voice in match.found if name_key(voice.name) == name_key(choices[0])])

    def _first(self, text: str) -> tuple[Voice, str]:
        """Return the voice that `text` begins with, and the rest of the text."""
        if found := self._member(text) or ("/" in text.split()[0] and self._at_path(text)):
            return found
        words = text.replace(",", " , ").split()
        if match := next(self._matches(words), None):
            return self._one(match), " ".join(match.rest)
        return self.named(words[0]), " ".join(words[1:])

    def _default_candidates(self, listed: CatalogVoices) -> Iterator[Corpus]:
        """Yield the corpora that may be the default when no admin has chosen one."""
        return (one for one in listed.corpora if not one.exports and one.allowed_in(self.channels) and one.all_words)

    def _member(self, text: str) -> tuple[Voice, str] | None:
        for member in sorted(self.members, key=lambda member: -len(member.name)):
            if match := re.match(rf"\s*@{re.escape(member.name)}(?!\w)[,:]?", text, re.IGNORECASE):
                if not self.chats:
                    raise Refusal(f"I have no messages by {member.name} that may be heard here.")
                return Voice(self.chats[0], member=member), text[match.end() :].strip()
        return None

    def _is_common_word(self, word: str, uses: Callable[[Voice, str], int]) -> bool:
        if not (self.chosen or next(self._default_candidates(self.own), None)):
            return False
        return not self.default.shared and uses(self.default, word) >= _COMMON_WORD

    def _best(self, found: list[Voice], ties: bool = True) -> Voice:
        if len(found) == 1:
            return found[0]
        home = self.default.corpus if ties and self.has_default else None
        return max(found, key=lambda voice: (voice.speaker is not None, voice.corpus is home, voice.words))

    def _at_path(self, text: str, ties: bool = True) -> tuple[Voice, str]:
        head, _, tail = text.partition("/")
        catalogs = [self.own, self.shared]
        if name_key(head) == SHARED:
            catalogs = [self.own if self.own.shared else self.shared]
            if "/" not in tail.partition(" ")[0]:
                return self._shared_voice(catalogs[0], tail, ties)
            head, _, tail = tail.partition("/")
        for listed in catalogs:
            if corpus := listed.catalog.get(head):
                break
        else:
            names = [voice.corpus.name + "/" for voice in self]
            hint = did_you_mean(head, names, "!voices lists them; put quotes round words that have a slash.")
            raise Refusal(f"There is no corpus called {quoted(head)} here. {hint}")
        if not corpus.allowed_in(self.channels):
            raise _not_allowed_here(corpus)
        if not tail[:1].strip():
            return listed.voice(corpus), tail.strip()
        match = listed.cast(corpus).match(tail.split(), self._allowed, literally=True)
        if not match.found:
            raise _no_voice(tail.split()[0], [speaker.name for speaker in corpus.speakers])
        if len(match.found) > 1 and not match.whole:
            raise _ambiguous(match, [voice.name for voice in match.found])
        return match.found[0], _tail_with(tail, match.rest)

    def _shared_voice(self, listed: CatalogVoices, tail: str, ties: bool) -> tuple[Voice, str]:
        if not tail[:1].strip() and listed.corpora:
            return listed.voice(listed.corpora[0]), tail.strip()
        found, _, rest, _ = listed.names.match(tail.split(), self._allowed, literally=True)
        if not found:
            raise _no_voice(tail.partition(" ")[0], [voice.name for voice in listed.prominent])
        return self._best(found, ties), _tail_with(tail, rest)


def _means_main(match: Match[Voice]) -> bool:
    """Whether the words mean a main speaker. "will you" does not mean Will Turner, but "turner you" does."""
    first, names = match.typed[0], {voice.name for voice in match.found}
    if match.whole or len(match.typed) > 1 or first[0].isupper() or not match.rest:
        return True
    return (len(names) == 1 and name_key(min(names).split()[-1]) == name_key(first)) or not _is_among(first, _EVERYDAY)


def _means_minor(match: Match[Voice]) -> bool:
    """Whether the words mean a minor speaker. "Old Man" alone does, but "old man river" does not."""
    is_only_a_name = not match.rest and match.typed[0][0].isupper()
    return is_only_a_name or not all(_is_among(word, _FAMILIAR) for word in match.typed)


def _is_among(word: str, commonest: int) -> bool:
    return is_common(name_key(word), commonest)


def _ambiguous(match: Match[Voice], names: list[str], advice: str = "") -> Refusal:
    *others, last = names if len(names) <= _MOST_CHOICES else [*names[: _MOST_CHOICES - 1], "someone else"]
    return Refusal(
        f"{quoted(' '.join(match.typed))} could be {', '.join(others)} or {last}. Which one? {advice}".strip()
    )


def _tail_with(text: str, words: list[str]) -> str:
    """Return the end of `text` that holds these words, with its original spacing."""
    return text.split(maxsplit=len(text.split()) - len(words))[-1].rstrip() if words else ""


def unquoted(text: str) -> str:
    text = text.strip()
    match = _QUOTED.match(text)
    return match[1] + text[match.end() :] if match else text


def _no_voice(name: str, names: list[str]) -> Refusal:
    hint = did_you_mean(name, [*names, *(part for one in names for part in parts_of(one))], "!voices lists them.")
    return Refusal(f"I know no voice called {quoted(name)}. {hint}")


def _not_allowed_here(corpus: Corpus) -> Refusal:
    if corpus.private:
        return Refusal(
            "That corpus was learned in a private or age-restricted channel. It speaks only there, "
            "and in channels whose readers can all read that one."
        )
    if corpus.confined and not corpus.home:  # an earlier release took it for prose, and kept no channel
        return Refusal(
            f"That corpus holds real people's messages, so it is silent until an admin sends !share {corpus.name}."
        )
    if not corpus.confined:
        return Refusal("That corpus holds messages that some here cannot read, such as guests or people from outside.")
    return Refusal(
        f"That corpus speaks only in the channel it was uploaded to, until an admin sends !share {corpus.name}."
    )
