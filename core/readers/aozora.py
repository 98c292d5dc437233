"""Removes Aozora Bunko's notation from a Japanese book: readings, typists' notes, the legend and the colophon."""

import re

from core.readers.reading import Reading

_LEGEND = re.compile(r"\n-{20,}+\n【テキスト中に現れる記号について】[^-]*+-{20,}+\n")
_COLOPHON = re.compile(r"\n底本[：:].*+(?:\n.*+){0,40}+\Z")
_HEADING = re.compile(r"^.*見出し］.*$", re.MULTILINE)
_NOTE = re.compile(r"※?［＃(?:[^［］\n]|［[^［］\n]*+］)*+］|《[ぁ-ヿ／″＼]++》|｜")
_READING = re.compile(r"[一-鿿]《[ぁ-ゖ]++》")


def without_notation(text: str, reading: Reading) -> str:
    """Any other text is returned unchanged. Chinese puts titles between the same brackets, but not kana."""
    if text.isascii() or not ("［＃" in text or ("《" in text and _READING.search(text, 0, 20_000))):
        return text
    text, count = _NOTE.subn("", _HEADING.sub("", _COLOPHON.sub("", _LEGEND.sub("\n", text))))
    if count:
        reading.skipped["readings and notes"] += count
    return text
