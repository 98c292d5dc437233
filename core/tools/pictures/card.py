"""Draws a line as a card: its speaker above it, and below it whether it is real or made up."""

import io
import re
import unicodedata
import zlib
from collections.abc import Iterator

import numpy as np
import regex
from matplotlib.axes import Axes
from matplotlib.patches import Circle, FancyBboxPatch
from PIL import Image

from core.text.tokens import UNSPACED
from core.tools.pictures.canvas import WIDTH, fit, label, png, sheet, visible, width_of
from core.tools.pictures.fonts import advance

_BACKGROUND, _INK, _GREY = "#181b24", "#f7f4ec", "#aab0bf"
_REAL, _MADE_UP = "#7fdca4", "#ffc95c"
_ACCENTS = ("#ff9e80", "#8ecbff", "#d3b1ff", "#ff9fc4", "#7fe0d6", "#d6e28a")
_MARGIN, _FACE = 24, 48  # points
_ROOM = WIDTH - 2 * _MARGIN
_SIZES = ((30, 3), (25, 4), (21, 6), (18, 9), (15, 14), (13, 1000))  # of the text, with the most rows at each
_LEADING = 1.38
_LONGEST_ROW = 78  # characters: `label` draws no more
_CUSTOM_EMOJI = re.compile(r"<a?(:\w+:)\d+>")
# A row may end at a space, or anywhere in a script without spaces, but marks and vowels stay with their letter.
_WORD = regex.compile(
    rf" ?[\p{{Ps}}\p{{Pi}}เ-ไ]*(?:(?=[{UNSPACED}])\X|(?:(?![ {UNSPACED}])\X)+)[\p{{Pe}}\p{{Pf}}、。，！？ๆะา]*"
)


def draw_card(text: str, speaker: str, corpus: str, avatar: bytes, *, real: bool) -> bytes:
    text = visible(_CUSTOM_EMOJI.sub(r"\1", text))
    size, rows = next((size, rows) for size, most in _SIZES if len(rows := _balanced(text, _ROOM / size)) <= most)
    top, block = _MARGIN + _FACE + 16, max(64, len(rows) * size * _LEADING)
    axes = sheet(round(top + block + 62), _BACKGROUND)
    _heading(axes, speaker, corpus, avatar)
    first = top + (block - (len(rows) - 1) * size * _LEADING) / 2 + 0.33 * size
    leftward = _is_right_to_left(text)
    for number, row in enumerate(rows):
        drawn = label(axes, row, size, color=_INK, va="baseline", ha="right" if leftward else "left")
        drawn.set_position((WIDTH - _MARGIN if leftward else _MARGIN, first + number * size * _LEADING))
    _mark(axes, top + block + 30, real)
    return png(axes)


def _heading(axes: Axes, speaker: str, corpus: str, avatar: bytes) -> None:
    accent, middle = _ACCENTS[zlib.crc32(speaker.encode()) % len(_ACCENTS)], _MARGIN + _FACE / 2
    disc = axes.add_patch(Circle((middle, middle), _FACE / 2, facecolor=accent, linewidth=0))
    if avatar:
        extent = (_MARGIN, _MARGIN + _FACE, _MARGIN + _FACE, _MARGIN)
        pixels = np.asarray(Image.open(io.BytesIO(avatar)))
        axes.imshow(pixels, extent=extent, aspect="auto", zorder=2).set_clip_path(disc)
    else:
        initial = next(iter(regex.findall(r"(?=\w)\X", speaker)), "?").upper()
        label(axes, initial, 24, color=_BACKGROUND, ha="center", va="center").set_position((middle, middle))
    left = _MARGIN + _FACE + 12
    rows = [(speaker, 19, accent, 3)] if speaker == corpus else [(speaker, 19, accent, -3), (corpus, 12, _GREY, 16)]
    for words, size, colour, below in rows:
        drawn = label(axes, words, size, color=colour, va="baseline", position=(left, middle + below))
        fit(drawn, WIDTH - _MARGIN - left)


def _mark(axes: Axes, height: float, real: bool) -> None:
    words, colour = ("REAL LINE", _REAL) if real else ("MADE UP", _MADE_UP)
    width = width_of(label(axes, words, 12, color=_BACKGROUND, va="baseline", position=(_MARGIN + 10, height + 4.3)))
    box = (_MARGIN + 10, height - 1), width, 2
    axes.add_patch(FancyBboxPatch(*box, boxstyle="round,pad=10", facecolor=colour, linewidth=0))
    beside = "quoted by Bray" if real else "by Bray, a bot"
    label(axes, beside, 12, color=_GREY, va="baseline", position=(_MARGIN + width + 28, height + 4.3))


def _balanced(text: str, room: float) -> list[str]:
    """Wrap text in as few rows as fit in `room` ems, and then as evenly as that many rows allow."""
    words = [(word, sum(map(advance, word))) for word in _words(text, room)]
    rows = _wrapped(words, room)
    while 1 < len(rows) < 8 and len(narrower := _wrapped(words, room := 0.96 * room)) == len(rows) < len(words):
        rows = narrower
    return rows


def _words(text: str, room: float) -> Iterator[str]:
    """Yield the pieces between which a row may end. A word that is wider than a row comes letter by letter."""
    for word in _WORD.findall(text):
        is_too_wide = sum(map(advance, word)) > room or len(word) > _LONGEST_ROW
        yield from regex.findall(r" ?\X", word) if is_too_wide else [word]


def _wrapped(words: list[tuple[str, float]], room: float) -> list[str]:
    rows, used = [""], 0.0
    for word, width in words:
        if rows[-1] and (used + width > room or len(rows[-1] + word) > _LONGEST_ROW):
            rows.append("")
            used = 0
        rows[-1] += word
        used += width
    return rows


def _is_right_to_left(text: str) -> bool:
    directions = map(unicodedata.bidirectional, text)
    return next((one for one in directions if one in ("L", "R", "AL")), "L") != "L"
