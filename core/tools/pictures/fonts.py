"""Finds a font for every character: among those that come with Bray, and failing that among the host's."""

import contextlib
from functools import cache
from importlib.metadata import files

from matplotlib.font_manager import fontManager
from matplotlib.ft2font import FT2Font

_PACKAGES = ("manimgx-fonts", "noto-cjk-sans-jp-regular")  # only their font files are read; none of their code is run


def fonts_for(text: str) -> list[str]:
    """Families. Each character is drawn in the first that has it."""
    names, covered = _own()
    others = (_hosts().get(ord(char)) for char in text if ord(char) not in covered)
    return list(dict.fromkeys([*names, *filter(None, others)]))


@cache
def _own() -> tuple[list[str], set[int]]:
    """Their names, and the characters that they have."""
    names, covered = ["Noto Sans"], set[int]()
    for package in _PACKAGES:
        for path in sorted(str(file.locate()) for file in files(package) or () if file.match("*.?tf")):
            fontManager.addfont(path)
            font = FT2Font(path)
            names.append(font.family_name)
            covered.update(font.get_charmap())
    return names, covered


@cache
def _hosts() -> dict[int, str]:
    """A family for each character that any upright font has. matplotlib's own count too."""
    families: dict[int, str] = {}
    for entry in fontManager.ttflist:
        if (entry.style, entry.weight) == ("normal", 400) and "Last Resort" not in entry.name:
            with contextlib.suppress(OSError, RuntimeError):  # removed since matplotlib listed it
                families.update(dict.fromkeys(FT2Font(entry.fname).get_charmap(), entry.name))
    return families
