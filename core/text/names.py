"""Matching the names of voices, corpora and files as people type them."""

import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches

JOINING_WORDS = frozenset(("of", "the", "and", "in", "on", "at", "to", "with", "de", "del", "von", "van"))
MALE_TITLES = frozenset(
    """
    mr mister master sir ser lord king prince duke count baron earl uncle father brother grandpa monsieur m herr señor
    don signor
    """.split()  # noqa: SIM905
)
FEMALE_TITLES = frozenset(
    """
    mrs ms miss madam madame mme mademoiselle mlle lady dame queen princess duchess countess baroness aunt mother sister
    grandma frau fräulein señora señorita doña signora
    """.split()  # noqa: SIM905
)
_TITLES = (MALE_TITLES | FEMALE_TITLES).union(
    """
    the dr doctor prof professor rev reverend capt captain col colonel general major lt lieutenant sgt sergeant
    comrade commander admiral inspector detective officer sheriff agent judge mayor president principal coach
    nurse maester
    """.split()  # noqa: SIM905
)
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})


def is_title(word: str) -> bool:
    """Whether a word stands before a name without being part of it, as "Mrs.", "Captain" and "the" do."""
    return word.lower().rstrip(".") in _TITLES


def name_key(name: str) -> str:
    """Return a key that is equal for names that differ only in case, spacing and punctuation."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return "".join(char for char in folded if unicodedata.category(char)[0] in "LNM") or folded.strip()


def unaccented_key(name: str) -> str:
    """Like `name_key`, but also equal for "Zoë" and "Zoe". Stored keys keep their accents, so this is for look-ups."""
    letters = unicodedata.normalize("NFD", name_key(name)).translate(_PLAIN_LETTERS)
    return "".join(char for char in letters if not "\u0300" <= char <= "\u036f")


def nearest(typed: str, names: Iterable[str], cutoff: float = 0.7) -> str | None:
    by_key = {name_key(name): name for name in names}
    close = get_close_matches(name_key(typed[:100]), by_key, n=1, cutoff=cutoff)
    return by_key[close[0]] if close else None


def did_you_mean(typed: str, names: Iterable[str], otherwise: str = "") -> str:
    name = nearest(typed, names)
    return f"Did you mean {name}?" if name else otherwise


def quoted(text: str) -> str:
    """Put a user's text in quotes, shortened to 60 characters, for use inside a reply."""
    text = " ".join(text.split())
    return f"“{text[:60]}…”" if len(text) > 60 else f"“{text}”"
