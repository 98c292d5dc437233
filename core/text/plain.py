"""Makes text safe to show, by removing cursor controls, text-direction marks and links."""

import re
from collections import Counter

from core.text.markup import without_links

_CONTROLS = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u00ad\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff\ud800-\udfff]"
)
_OTHER_LINKS = re.compile(r"(?<![a-z])[a-z]{2,20}://\S*", re.IGNORECASE)


def without_controls(text: str) -> str:
    return _CONTROLS.sub("", text)


def plain(text: str, *, keep_names: bool = True) -> str:
    """Remove control characters and links. Turn `keep_names` off for a generated line: see `without_domains`."""
    text = without_links(without_controls(text), Counter(), keep_names=keep_names)
    while "://" in text and (shorter := _OTHER_LINKS.sub("", text)) != text:
        text = without_links(shorter, Counter(), keep_names=keep_names)
    return text


def holds_link(line: str) -> bool:
    """Whether `bot.gate` would cut a link out of a generated line, in which case it is better to generate another."""
    found: Counter[str] = Counter()
    without_links(line, found)
    return bool(found or ("://" in line and _OTHER_LINKS.search(line)))
