"""Finds the voice that a request means. All voices are resolved here, so no command can skip the channel check."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from core.corpora.catalog import SHARED, Catalog, Corpus, TrainedModel
from core.corpora.members import Member
from core.errors import Refusal
from core.text.names import did_you_mean, name_key, nearest, quoted

_LONGEST_NAME = 8  # words
_LONGEST_MEMBER = 32  # characters of a member's name, so that no platform cuts off "(imitation)"
_COMMON_WORD = 10  # uses in the default voice's corpus that make a word part of the prompt, not a starter voice's name
_NAME_WORD = re.compile(r'(?!["“„])\W*\w')  # neither a lone mark nor the start of quoted words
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
    def path(self) -> str:
        """The unambiguous name for this voice in a command."""
        if self.member:
            return f"@{self.member.name}"
        speaker = "" if self.speaker is None else self.name
        return f"{SHARED + '/' if self.shared else ''}{self.corpus.name}/{speaker}"


class NameLookup:
    """Finds voices by full name, by alias, or by a last name that only one of them has."""

    def __init__(self, voices: Iterable[Voice]) -> None:
        self.full: dict[str, list[Voice]] = defaultdict(list)
        self.last: dict[str, list[Voice]] = defaultdict(list)
        for voice in voices:
            self.full[name_key(voice.name)].append(voice)
            if voice.speaker is None:
                continue
            for alias, target in voice.corpus.aliases.items():
                if target == voice.name:
                    self.full[alias].append(voice)
            if " " in voice.name and not (last := name_key(voice.name.split()[-1])).isdigit():
                self.last[last].append(voice)

    def match(self, words: list[str], channels: tuple[str, ...]) -> tuple[list[Voice], list[str]]:
        """Return the voices with the longest name that `words` begin with, and the remaining words."""
        for count in range(min(len(words), _LONGEST_NAME) if self.full else 0, 0, -1):
            if count > 1 and not _NAME_WORD.match(words[count - 1]):
                continue
            key = name_key("".join(words[:count]))
            found = [voice for voice in self.full.get(key, ()) if voice.corpus.allowed_in(channels)]
            if not found:
                found = [voice for voice in self.last.get(key, ()) if voice.corpus.allowed_in(channels)]
                found = found if len({name_key(voice.name) for voice in found}) == 1 else []
            if found:
                return found, words[count:]
        return [], words


class CatalogVoices:
    """The voices of one catalog. Workers cache this until the catalog changes."""

    def __init__(self, catalog: Catalog, shared: bool = False) -> None:
        self.catalog, self.shared = catalog, shared
        self.corpora = sorted(catalog.corpora.values(), key=lambda corpus: -corpus.trained)
        self.prominent = [
            self.voice(corpus, speaker) for corpus in self.corpora for speaker in (*range(len(corpus.prominent)), None)
        ]
        self._speaker_lookups: dict[str, NameLookup] = {}
        records = sum(
            1 + len(corpus.speakers) + len(corpus.all_sources) + len(corpus.segments) for corpus in self.corpora
        )
        self.nbytes = 1000 * (1 + records)  # roughly, for the cache

    @cached_property
    def names(self) -> NameLookup:
        return NameLookup(self.prominent)

    def voice(self, corpus: Corpus, speaker: int | None = None) -> Voice:
        return Voice(corpus, speaker, self.shared, self.catalog.trained_models.get(name_key(corpus.name)))

    def cast(self, corpus: Corpus) -> NameLookup:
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

    def resolve(self, text: str, uses: Callable[[Voice, str], int]) -> tuple[Voice, str]:
        """Split what follows `!speak` into a voice and words. `uses` counts a word in a voice's corpus."""
        voice, words = self._split(text, uses)
        return voice, unquoted(words)

    def _split(self, text: str, uses: Callable[[Voice, str], int]) -> tuple[Voice, str]:
        words = text.split()
        if not words or _QUOTED.match(text):
            return self.default, text
        if imitated := self._member(text):
            return imitated
        if "/" in words[0]:
            return self._at_path(text)
        found, rest = self.own.names.match(words, self.channels)
        if not found and not self._is_common_word(words[0], uses):
            if corpus := self.own.catalog.get(words[0]):
                raise _not_allowed_here(corpus)
            found, rest = self.shared.names.match(words, self.channels)
        if not found and _MENTION.match(text):
            raise Refusal(_NO_CONSENT)
        return self._best(found) if found else self.default, _tail_with(text, rest)

    def named(self, name: str) -> Voice:
        """Return the voice with this whole name or path."""
        if (imitated := self._member(name)) and not imitated[1]:
            return imitated[0]
        if "/" in name:
            voice, rest = self._at_path(name)
            if not rest:
                return voice
        for listed in (self.own, self.shared):
            found, words = listed.names.match(name.split(), self.channels)
            if found and not words:
                return self._best(found)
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
        found, _ = self.own.names.match(voice.name.split(), self.channels)
        found = found or self.shared.names.match(voice.name.split(), self.channels)[0]
        return voice.name if found and "/" not in voice.name and self._best(found).path == voice.path else voice.path

    def spelled_like(self, word: str) -> str | None:
        names = [voice.name for voice in self]
        return nearest(word, [*names, *(name.split()[-1] for name in names)], cutoff=0.75)

    def _first(self, text: str) -> tuple[Voice, str]:
        """Return the voice that `text` begins with, and the rest of the text."""
        if found := self._member(text) or ("/" in text.split()[0] and self._at_path(text)):
            return found
        words = text.replace(",", " , ").split()
        for listed in (self.own, self.shared):
            voices, rest = listed.names.match(words, self.channels)
            if voices:
                return self._best(voices), " ".join(rest)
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
        found, rest = listed.cast(corpus).match(tail.split(), self.channels)
        if not found:
            raise _no_voice(tail.split()[0], [speaker.name for speaker in corpus.speakers])
        return found[0], _tail_with(tail, rest)

    def _shared_voice(self, listed: CatalogVoices, tail: str, ties: bool) -> tuple[Voice, str]:
        if not tail[:1].strip() and listed.corpora:
            return listed.voice(listed.corpora[0]), tail.strip()
        found, rest = listed.names.match(tail.split(), self.channels)
        if not found:
            raise _no_voice(tail.partition(" ")[0], [voice.name for voice in listed.prominent])
        return self._best(found, ties), _tail_with(tail, rest)


def _tail_with(text: str, words: list[str]) -> str:
    """Return the end of `text` that holds these words, with its original spacing."""
    return text.split(maxsplit=len(text.split()) - len(words))[-1].rstrip() if words else ""


def unquoted(text: str) -> str:
    text = text.strip()
    match = _QUOTED.match(text)
    return match[1] + text[match.end() :] if match else text


def _no_voice(name: str, names: list[str]) -> Refusal:
    return Refusal(f"I know no voice called {quoted(name)}. {did_you_mean(name, names, '!voices lists them.')}")


def _not_allowed_here(corpus: Corpus) -> Refusal:
    if corpus.private:
        return Refusal("That corpus was learned in a private or age-restricted channel, and speaks only there.")
    if corpus.confined and not corpus.home:  # an earlier release took it for prose, and kept no channel
        return Refusal(
            f"That corpus holds real people's messages, so it is silent until an admin sends !share {corpus.name}."
        )
    if not corpus.confined:
        return Refusal("That corpus holds this workspace's messages, and people from outside can read this channel.")
    return Refusal(
        f"That corpus speaks only in the channel it was uploaded to, until an admin sends !share {corpus.name}."
    )
