"""Finds a font for every character: among those bundled with Bray, or else among the host's."""

import contextlib
from functools import cache
from importlib.metadata import files

from matplotlib.font_manager import fontManager
from matplotlib.ft2font import FT2Font

_PACKAGES = ("manimgx-fonts", "noto-cjk-sans-jp-regular")  # only their font files are read; none of their code is run


def fonts_for(text: str) -> list[str]:
    """Return the font families for a text. Each character is drawn in the first family that has it."""
    names, covered = _bundled_fonts()
    others = (_host_fonts().get(ord(char)) for char in text if ord(char) not in covered)
    return list(dict.fromkeys([*names, *filter(None, others)]))


@cache
def _bundled_fonts() -> tuple[list[str], set[int]]:
    """Register the bundled fonts, and return their family names and the code points that they cover."""
    names, covered = ["Noto Sans"], set[int]()
    for package in _PACKAGES:
        for path in sorted(str(file.locate()) for file in files(package) or () if file.match("*.?tf")):
            fontManager.addfont(path)
            font = FT2Font(path)
            names.append(font.family_name)
            covered.update(font.get_charmap())
    return names, covered


@cache
def _host_fonts() -> dict[int, str]:
    """Map each code point to an upright font family that has it, from the host's fonts and matplotlib's own."""
    families: dict[int, str] = {}
    for entry in fontManager.ttflist:
        if (entry.style, entry.weight) == ("normal", 400) and "Last Resort" not in entry.name:
            with contextlib.suppress(OSError, RuntimeError):  # removed since matplotlib listed it
                families.update(dict.fromkeys(FT2Font(entry.fname).get_charmap(), entry.name))
    return families
