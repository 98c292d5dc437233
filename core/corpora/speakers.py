"""Which lines of a corpus belong to which speaker."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from core.corpora.catalog import Source, Speaker
from core.corpora.members import member_of
from core.lines import Line
from core.text.names import is_title, name_key, nearest

MAX_SPEAKERS = 5_000  # the rest speak only as part of the whole corpus
_WIVES = frozenset(("mrs", "ms", "miss", "madame", "mme", "lady", "frau"))  # Mrs. Cartman is not Cartman


def voices_of(lines: Iterable[Line], source: Source) -> list[str | None]:
    """Return the voice that each line belongs to. A real person's line has none, unless an admin confirmed consent.

    That confirmation never covers members, who can consent for themselves.
    """
    return [
        line.speaker if not line.author or (source.people and not member_of(line.author)) else None for line in lines
    ]


def merged(names: Iterable[str | None], aliases: Mapping[str, str]) -> dict[str | None, str | None]:
    """Map each name to its display name: aliases are followed, and spellings that differ only in case are merged."""
    shown = {name_key(target): target for target in aliases.values()}
    result: dict[str | None, str | None] = {None: None}
    for name in dict.fromkeys(names):
        if name:
            target = aliases.get(name_key(name), name)
            result[name] = shown.setdefault(name_key(target), target)
    return result


def likely_aliases(speakers: Sequence[Speaker]) -> list[tuple[str, str]]:
    """Return pairs of names that probably mean one person, the rarer name first."""
    pairs = []
    larger: dict[str, list[tuple[Speaker, list[str]]]] = defaultdict(list)  # by how the last name begins
    for speaker in speakers[:200]:
        if re.search(r"[\d'’&,/]", speaker.name):  # "Guard 2", "Stan's Mom", "Stan & Kyle"
            continue
        words = [name_key(word) for word in speaker.name.split()]
        alike = larger[words[-1][:3]]
        matches = [one.name for one, others in alike if _one_person(words, others, 5 * speaker.lines <= one.lines)]
        if len(matches) == 1:
            pairs.append((speaker.name, matches[0]))
        alike.append((speaker, words))
    return pairs


def _one_person(first: list[str], second: list[str], much_rarer: bool) -> bool:
    short, long = sorted((first, second), key=len)
    if len(long) == len(short) + 1:
        return long[1:] == short and is_title(long[0]) and long[0] not in _WIVES
    # A typo, but not "Mr. Tweek" and "Mrs. Tweek", or "Guard" and "Guards".
    plural = short[-1].removesuffix("s") == long[-1].removesuffix("s")
    return (
        much_rarer
        and short[:-1] == long[:-1]
        and not plural
        and nearest(short[-1], [long[-1]], cutoff=0.85) is not None
    )
