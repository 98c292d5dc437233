"""Draws a 2D map in which similar words are close together and no labels overlap."""

from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from core.tools.pictures.canvas import COLOURS, PALE, WIDTH, fit, label, png, sheet
from core.tools.vectors import Vectors

_HEIGHT, _MARGIN = 360, 8
_ROW = 25  # the height of a label, with padding
_WIDEST = 150
_STEP = 3  # the grid spacing of label positions, in points
_ROUNDS = 200


class Spot(NamedTuple):
    word: str
    group: int  # the index of the query word that this is a neighbour of; a query word has its own index


def draw_map(spots: list[Spot], vectors: Vectors) -> bytes:
    """Return the map as a PNG. The query words come first in `spots`, and `vectors` has a unit row for each spot."""
    axes, texts = sheet(_HEIGHT), []
    for number, (word, group) in enumerate(spots):
        colour, asked = COLOURS[group % len(COLOURS)], group == number
        # The words cover the lines between them.
        box = {"boxstyle": "round,pad=0.12" if asked else "square,pad=0.05", "color": colour if asked else "white"}
        texts.append(label(axes, word, 15 if asked else 14, color="white" if asked else colour, ha="center", bbox=box))
    places = arrange(flatten(vectors), np.array([fit(text, _WIDEST) + 10 for text in texts]))
    for number, (text, spot) in enumerate(zip(texts, spots, strict=True)):
        text.set(position=tuple(places[number]), visible=not np.isnan(places[number]).any())
        axes.plot(*places[[number, spot.group]].T, color=PALE, linewidth=0.5)
    return png(axes)


def flatten(vectors: Vectors) -> np.ndarray:
    """Return (words, 2) points that approximate the vectors' cosine distances: PCA, refined by SMACOF."""
    wanted, centred = (1 - vectors @ vectors.T).clip(min=0), vectors - vectors.mean(0)
    points = np.zeros((len(vectors), 2))
    main = centred @ np.linalg.svd(centred, full_matrices=False).Vh[:2].T
    points[:, : main.shape[1]] = main
    for _ in range(_ROUNDS):
        pull = wanted / cdist(points, points).clip(min=1e-6)
        np.fill_diagonal(pull, 0)
        points = (pull.sum(1, keepdims=True) * points - pull @ points) / len(points)
    return points


def arrange(points: np.ndarray, widths: np.ndarray) -> np.ndarray:
    """Return the labels' centres. Each in turn takes the free position nearest to its point, or NaN if none is left."""
    sheet_size = np.array([WIDTH, _HEIGHT])
    room = sheet_size - 2 * _MARGIN - np.array([np.median(widths), _ROW])
    middle = (points.min(0) + points.max(0)) / 2
    targets = sheet_size / 2 + (points - middle) * room / np.ptp(points, axis=0).clip(min=1e-3)
    x, y = (grid.ravel() for grid in np.mgrid[0:WIDTH:_STEP, _MARGIN + _ROW // 2 : _HEIGHT - _ROW // 2 : _STEP])
    places = np.zeros_like(targets)
    for number, (width, target) in enumerate(zip(widths, targets, strict=True)):
        clashes = (abs(x - WIDTH / 2) > (WIDTH - _MARGIN - width) / 2).astype(int)
        for other_width, (other_x, other_y) in zip(widths, places[:number], strict=False):
            clashes += (abs(x - other_x) < (width + other_width) / 2) & (abs(y - other_y) < _ROW)
        best = np.argmin(np.hypot(x - target[0], y - target[1]) + 1000 * clashes)
        places[number] = np.nan if clashes[best] else (x[best], y[best])
    return np.asarray(places)
