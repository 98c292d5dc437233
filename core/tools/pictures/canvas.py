"""Shared drawing helpers: the pictures' size and colours, and `label`, which draws all text from users."""

import io
import warnings
from typing import Any

import regex
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text

from core.text.plain import plain
from core.tools.pictures.fonts import fonts_for

WIDTH = 360  # points: at a phone's width, a point is a pixel
INK, GREY, PALE = "#1a1a1a", "#595959", "#b4b4b4"
# Dark enough to read on white, and distinguishable by the colour-blind.
BLUE, RED, GREEN = "#0067a3", "#c24f00", "#007a58"
COLOURS = (BLUE, RED, GREEN, "#9c3d7c", INK, "#7a6a00")
_DPI = 3 * 72
_SMALLEST = 10.5  # points
_LONGEST = 80  # characters: more than fit across
_UNSEEN = regex.compile(r"[\p{Cc}\p{Variation_Selector}]")

# A character that no font has is drawn as a box, but the reply's text still shows it. The warning is silenced because
# it would log users' words.
warnings.filterwarnings("ignore", "Glyph .* missing from font")


def blank(height: float, colour: str = "white") -> Figure:
    figure = Figure(figsize=(WIDTH / 72, height / 72), dpi=_DPI, facecolor=colour)
    FigureCanvasAgg(figure)
    return figure


def sheet(height: float, colour: str = "white") -> Axes:
    """Return blank axes whose coordinates are points from the top left corner."""
    axes = blank(height, colour).add_axes((0, 0, 1, 1), xlim=(0, WIDTH), ylim=(height, 0))
    axes.set_axis_off()
    return axes


def visible(words: str) -> str:
    """Return users' text on one line, without links or controls."""
    return " ".join(_UNSEEN.sub("", " ".join(plain(words).split())).split())


def label(axes: Axes, words: str, size: float, **style: Any) -> Text:
    """Add users' text, without links, controls or math parsing. It is placed at the origin for the caller to move."""
    words = visible(words)[:_LONGEST]
    style = {"color": INK, "va": "center_baseline", **style}
    return axes.text(0, 0, words, size=size, family=fonts_for(words), parse_math=False, usetex=False, **style)


def width_of(text: Text) -> float:
    return text.get_window_extent().width * 72 / _DPI


def fit(text: Text, room: float, *, keep_end: bool = False) -> float:
    """Shrink a label while it stays legible, then shorten it. Return its width."""
    if (width := width_of(text)) > room:
        text.set_fontsize(max(_SMALLEST, float(text.get_fontsize()) * (room - 1) / width))
    letters = regex.findall(r"\X", text.get_text())
    while (width := width_of(text)) > room and len(letters) > 1:
        kept = max(1, min(len(letters) - 1, int(len(letters) * room / width)))
        letters = letters[-kept:] if keep_end else letters[:kept]
        text.set_text(("…{}" if keep_end else "{}…").format("".join(letters).strip()))
    return width


def png(axes: Axes) -> bytes:
    picture, figure = io.BytesIO(), axes.get_figure(root=True)
    assert figure
    figure.savefig(picture, format="png", metadata={"Software": None}, pil_kwargs={"compress_level": 3})
    return picture.getvalue()
