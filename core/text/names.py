"""Matching the names of voices, corpora and files as people type them."""

import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches


def name_key(name: str) -> str:
    """Return a key that is equal for names that differ only in case, spacing and punctuation."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return "".join(char for char in folded if unicodedata.category(char)[0] in "LNM") or folded.strip()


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
