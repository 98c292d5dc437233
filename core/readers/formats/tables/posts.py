"""Cleans a table of someone's posts, as X and Reddit export them, of the words that are not their own."""

import re
from collections.abc import Iterable, Iterator

from core.lines import Line
from core.readers.formats.tables.columns import words_of
from core.readers.reading import Reading

_SITE_WORDS = frozenset(("tweet", "tweets", "retweet", "retweets", "retweeted", "subreddit", "permalink", "favorited"))
_NOT_OWN = re.compile(r"RT @\w|\[(?:deleted|removed)(?: by \w+)?\]\s*+$")
_OTHERS_WORDS = re.compile(r"\A(?:\.?@\w++\s*+)++|^>(?!!).*+|pic\.twitter\.com/\w++", re.MULTILINE)


def are_posts(headings: Iterable[str]) -> bool:
    return any(not _SITE_WORDS.isdisjoint(words_of(heading)) for heading in headings)


def own_words(lines: Iterable[Line], reading: Reading) -> Iterator[Line]:
    """Drop retweets and deleted posts, and from the rest, quoted replies and the handles that they are addressed to."""
    for line in lines:
        if _NOT_OWN.match(line.text):
            reading.skipped["retweets and deleted posts"] += 1
        else:
            line.text = _OTHERS_WORDS.sub("", line.text)
            yield line
