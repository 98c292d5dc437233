"""Finds a character by name as people type it: any part of it, with or without its title or accents."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import NamedTuple, Protocol

from core.text.names import JOINING_WORDS, is_title, name_key, unaccented_key

_LONGEST_NAME = 8  # words
_NAME_WORD = re.compile(r'(?!["“„])\W*\w')  # neither a lone mark nor the start of quoted words
_ANOTHERS = re.compile(r"['’]s |[&/,+]| and |\d$")  # "Stan's Mom", "Stan & Kyle" and "Stan 2" are not Stan
_FAR_MORE = 8  # times as many words, which make one of two namesakes the one that people mean


class Named(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def words(self) -> int: ...

    @property
    def aliases(self) -> list[str]: ...

    @property
    def other_names(self) -> list[str]: ...

    @property
    def speaker(self) -> int | None: ...


class Match[V](NamedTuple):
    found: list[V]  # with different names, if what was typed is ambiguous
    typed: list[str]
    rest: list[str]
    whole: bool = False  # a full name or an alias was typed


class NameLookup[V: Named]:
    def __init__(self, voices: Iterable[V]) -> None:
        self._whole: dict[str, list[V]] = defaultdict(list)
        self._parts: dict[str, list[V]] = defaultdict(list)
        for voice in voices:
            for key in dict.fromkeys([name_key(voice.name), *voice.aliases]):
                self._whole[key].append(voice)
            names = [] if voice.speaker is None else [voice.name, *voice.other_names]
            for key in set(map(unaccented_key, chain([voice.name], names, *map(parts_of, names)))):
                self._parts[key].append(voice)

    def match(self, words: list[str], allowed: Callable[[V], bool], *, literally: bool = False) -> Match[V]:
        """Match the longest name that `words` begin with. Unless `literally`, a much larger namesake may win."""
        for count in range(min(len(words), _LONGEST_NAME) if self._whole else 0, 0, -1):
            if count > 1 and not _NAME_WORD.match(words[count - 1]):
                continue
            typed, rest = words[:count], words[count:]
            whole = list(filter(allowed, self._whole.get(name_key("".join(typed)), ())))
            if whole and (literally or any(voice.speaker is None for voice in whole)):
                return Match(whole, typed, rest, whole=True)
            partly = _main(list(filter(allowed, self._with_part(typed, is_all=not rest))))
            if whole and not _is_far_larger(partly, whole):
                return Match(whole, typed, rest, whole=True)
            if partly:
                return Match(partly, typed, rest, whole=bool(whole))
        return Match([], [], words)

    def _with_part(self, typed: list[str], is_all: bool) -> list[V]:
        if found := self._parts.get(unaccented_key("".join(typed))):
            return found
        # "Mr. Holmes" finds Sherlock Holmes but not Mrs. Holmes. In "the dog days", "the" is no title.
        if len(typed) > 1 and is_title(typed[0]) and (typed[1][0].isupper() or (is_all and typed[0] != "the")):
            found = self._parts.get(unaccented_key("".join(typed[1:])), [])
            return [voice for voice in found if voice.speaker is not None and not is_title(voice.name.split()[0])]
        return []


def parts_of(name: str) -> Iterator[str]:
    """Yield the short forms of a name: each word, the name without its title, and its first word with its last."""
    words = name.replace("_", " ").split()
    if len(words) < 2 or _ANOTHERS.search(name):
        return
    own = [word for word in words if not is_title(word) and word.lower() not in JOINING_WORDS and word[1:2].isalpha()]
    yield from own or words[-1:]
    yield from (" ".join(pair) for pair in ([*own[:1], *own[-1:]], [words[0], words[-1]], words[:2]) if len(words) > 2)
    if is_title(words[0]):
        yield " ".join(words[1:])


def _main[V: Named](voices: list[V]) -> list[V]:
    """Return the namesakes, without those whom another far outweighs."""
    most = max((voice.words for voice in voices), default=0)
    return [voice for voice in dict.fromkeys(voices) if _FAR_MORE * voice.words >= most]


def _is_far_larger[V: Named](partly: list[V], whole: list[V]) -> bool:
    """Whether one character outweighs the exact match, which is then a label that the script's typist cut short."""
    return (
        len({voice.name for voice in partly}) == 1
        and not any(voice in partly for voice in whole)
        and (max(voice.words for voice in partly) > _FAR_MORE * max(voice.words for voice in whole))
    )
