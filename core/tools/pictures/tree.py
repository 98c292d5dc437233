"""Draws the likely continuations of a line as a tree that grows to the right."""

from collections.abc import Iterator
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.text import Text

from core.tools.pictures.canvas import BLUE, GREY, PALE, RED, WIDTH, fit, label, png, sheet, width_of

_MARGIN, _TOP = 10, 38
_GAP = 22  # between columns, for the curves
_LEAF, _FORK = 21, 34  # heights: a leaf's probability stands beside it, and a fork's below
_BESIDE = 40  # the width reserved for a leaf's probability


class Branch(NamedTuple):
    word: str
    probability: float  # of the whole path
    children: list["Branch"]


class _Node(NamedTuple):
    branch: Branch
    depth: int
    y: float
    text: Text
    parent: "_Node | None"
    likeliest: bool  # it is on the path that takes the likeliest word each time


def draw_tree(prompt: str, branches: list[Branch]) -> bytes:
    height = sum(map(_height, branches))
    axes = sheet(_TOP + height + _MARGIN)
    title = label(axes, f"{prompt[-70:]} …", 15)
    title.set_position((_MARGIN, 19))
    fit(title, WIDTH - 2 * _MARGIN, keep_end=True)
    axes.plot([_MARGIN, WIDTH - _MARGIN], [_TOP - 5] * 2, color=PALE, linewidth=0.6)
    nodes = list(_nodes(axes, branches, _TOP, None))
    lefts = _columns(nodes)
    most = max((branch.probability for branch in branches), default=0) or 1
    for node in nodes:
        left, parent = lefts[node.depth], node.parent
        node.text.set_position((left, node.y))
        chance = label(axes, _percent(node.branch.probability), 11, color=GREY)
        if node.branch.children:
            fit(node.text, lefts[node.depth + 1] - _GAP - left)
            chance.set_position((left, node.y + 17))
        else:
            chance.set_position((left + fit(node.text, WIDTH - _MARGIN - _BESIDE - left) + 5, node.y))
        start = (lefts[parent.depth] + width_of(parent.text) + 3, parent.y) if parent else (_MARGIN, _TOP + height / 2)
        thickness = 0.7 + 3.3 * (node.branch.probability / most) ** 0.5
        _join(axes, start, (left - 3, node.y), thickness, node.likeliest)
    return png(axes)


def _height(branch: Branch) -> float:
    return max(_FORK, sum(map(_height, branch.children))) + 3 if branch.children else _LEAF


def _nodes(axes: Axes, branches: list[Branch], top: float, parent: _Node | None) -> Iterator[_Node]:
    """Lay out the branches and yield their nodes, parents before children."""
    for branch in branches:
        height, inner = _height(branch), sum(map(_height, branch.children))
        likeliest = (not parent or parent.likeliest) and branch is max(branches, key=lambda one: one.probability)
        text = label(axes, branch.word, 14, **({"color": RED} if likeliest else {}))
        y = top + min(height / 2, height - 26) if branch.children else top + height / 2
        yield (node := _Node(branch, parent.depth + 1 if parent else 0, y, text, parent, likeliest))
        yield from _nodes(axes, branch.children, top + (height - inner) / 2, node)
        top += height


def _columns(nodes: list[_Node]) -> list[float]:
    """Return each column's left edge. Columns share the width by need, and the widest shrink if it is too little."""
    needs = [0.0] * (1 + max((node.depth for node in nodes), default=0))
    for node in nodes:
        if node.branch.children or node.depth == len(needs) - 1:  # an early leaf has the columns after it too
            needs[node.depth] = max(needs[node.depth], _BESIDE, width_of(node.text))
    room = WIDTH - 2 * _MARGIN - _BESIDE - _GAP * len(needs)
    while sum(needs) > max(room, len(needs)):
        needs[needs.index(max(needs))] -= 1
    scale = room / (sum(needs) or 1)
    return [_MARGIN + _GAP * (depth + 1) + scale * sum(needs[:depth]) for depth in range(len(needs))]


def _join(axes: Axes, start: tuple[float, float], end: tuple[float, float], thickness: float, likeliest: bool) -> None:
    """Draw an edge. It stays horizontal until the gap between the columns, so that it crosses no label."""
    fork, middle = max(start[0], end[0] - _GAP + 6), end[0] - _GAP / 2 + 3
    points = [start, (fork, start[1]), (middle, start[1]), (middle, end[1]), end]
    path = Path(points, [Path.MOVETO, Path.LINETO, *[Path.CURVE4] * 3])
    colour, layer = (RED, 2) if likeliest else (BLUE, 1)
    axes.add_artist(PathPatch(path, fill=False, linewidth=thickness, color=colour, zorder=layer))


def _percent(probability: float) -> str:
    return f"{probability:.0%}" if probability >= 0.01 else f"{probability:.1%}" if probability >= 0.001 else "<0.1%"
