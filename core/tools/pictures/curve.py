"""Draws a training's perplexities over time."""

from collections.abc import Sequence

from matplotlib.ticker import LogLocator, MaxNLocator

from core.corpora.catalog import Measurement
from core.tools.pictures.canvas import BLUE, GREEN, GREY, RED, blank, png

_SIZE = 12  # of text


def draw_curve(curve: Sequence[Measurement], n_gram: float, model: str) -> bytes:
    figure = blank(290)
    figure.set_layout_engine("constrained")
    axes, seconds = figure.subplots(), [point.seconds for point in curve]
    best = min(curve, key=lambda point: point.mixed)
    axes.plot(seconds, [point.train for point in curve], ".:", color=GREY, label=f"{model}, training text")
    axes.plot(seconds, [point.alone for point in curve], ".-", color=BLUE, label=f"{model}, held out")
    axes.axhline(n_gram, linestyle="--", color=GREEN, label=f"n-gram, held out: {n_gram:.0f}")
    both = f"Both, held out: {best.mixed:.0f}"
    axes.plot(seconds, [point.mixed for point in curve], ".-", color=RED, lw=2.5, label=both)
    axes.plot([best.seconds], [best.mixed], "o", color=RED, markersize=11, fillstyle="none")
    # The first measurements can be far above the rest, and on an even scale would flatten them.
    axes.set_yscale("log")
    low, high = axes.get_ylim()
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)) if high > 4 * low else MaxNLocator(5))
    axes.yaxis.set_major_formatter("{x:,g}")
    axes.minorticks_off()
    axes.set_xlim(left=0)
    axes.set_xlabel("Seconds of training", size=_SIZE)
    axes.set_ylabel("Perplexity (lower is better)", size=_SIZE)
    axes.tick_params(labelsize=_SIZE)
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=2, frameon=False, fontsize=_SIZE, handlelength=1.4, columnspacing=1)
    return png(axes)
