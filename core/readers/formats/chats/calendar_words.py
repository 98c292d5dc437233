"""The words for months, weekdays and parts of the day, from Unicode's locale data.

Languages are tried in order and loaded only when needed, so an English file loads one.
"""

from collections.abc import Collection, Mapping
from functools import cache, lru_cache
from typing import Any, NamedTuple

_LANGUAGES = """
    en en_GB es pt fr de it nl ru uk pl cs sk tr id ms vi th hi bn ar fa he el sv da nb fi hu ro bg hr sr sr_Latn sl lt
    lv et ca ja ko zh zh_Hant sw ta te mr ur fil af am az cy eu gl gu hy is ka kk kn mk ml ne sq uz
""".split()  # noqa: SIM905


class _Words(NamedTuple):
    months: dict[str, int]
    weekdays: dict[str, int]
    periods: dict[str, str]  # "nachm": "afternoon2"


def month_numbers(words: Collection[str]) -> dict[str, int]:
    """Map month names to numbers, in the language that has most of them: "listopad" may be October or November."""
    best: dict[str, int] = {}
    for language in _LANGUAGES:
        if len(best) == len(words):
            break
        months = _words(language).months
        best = max(best, {word: months[_key(word)] for word in words if _key(word) in months}, key=len)
    return best


@lru_cache(1024)
def is_month(word: str) -> bool:
    return bool(month_numbers([word]))


@lru_cache(1024)
def is_weekday(word: str) -> bool:
    return any(_key(word) in _words(language).weekdays for language in _LANGUAGES)


@lru_cache(1024)
def period_of(word: str) -> str:
    """Return the part of the day that a word names, such as "pm" or "evening1", or an empty string."""
    return next(filter(None, (_words(language).periods.get(_key(word)) for language in _LANGUAGES)), "")


@cache
def _words(language: str) -> _Words:
    from babel import Locale

    locale = Locale.parse(language)
    return _Words(_by_word(locale.months), _by_word(locale.days), _by_word(locale.day_periods))


def _by_word(contexts: Mapping[str, Any]) -> dict[str, Any]:
    widths = (context[width] for context in contexts.values() for width in ("abbreviated", "wide"))
    return {_key(word): meaning for words in widths for meaning, word in words.items()}


def _key(word: str) -> str:
    return "".join(word.casefold().replace(".", "").split())
