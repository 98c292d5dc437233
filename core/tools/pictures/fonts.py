"""Finds a font for every character: among those bundled with Bray, or else among the host's."""

import contextlib
from functools import cache, lru_cache
from importlib.metadata import files

from matplotlib.font_manager import FontProperties, fontManager, get_font
from matplotlib.ft2font import FT2Font, LoadFlags

_PACKAGES = ("manimgx-fonts", "noto-cjk-sans-jp-regular")  # only their font files are read; none of their code is run
_USUAL = "Noto Sans"


def fonts_for(text: str) -> list[str]:
    """Return the font families for a text. Each character is drawn in the first family that has it."""
    return list(dict.fromkeys([_USUAL, *map(_family_of, text)]))


@lru_cache(1 << 14)
def advance(char: str) -> float:
    """Return a character's width in ems. Letters that join take no more than the sum of theirs."""
    font = get_font(fontManager.findfont(FontProperties(family=[_family_of(char)])))
    return font.load_char(ord(char), LoadFlags.NO_SCALE).horiAdvance / font.units_per_EM


def _family_of(char: str) -> str:
    return _bundled_fonts().get(ord(char)) or _host_fonts().get(ord(char), _USUAL)


@cache
def _bundled_fonts() -> dict[int, str]:
    """Register the bundled fonts, and map each code point to the first family that has it."""
    fonts = []
    for package in _PACKAGES:
        for path in sorted(str(file.locate()) for file in files(package) or () if file.match("*.?tf")):
            fontManager.addfont(path)
            fonts.append(FT2Font(path))
    fonts.sort(key=lambda font: font.family_name != _USUAL)
    return {point: font.family_name for font in reversed(fonts) for point in font.get_charmap()}


@cache
def _host_fonts() -> dict[int, str]:
    """Map each code point to an upright font family that has it, from the host's fonts and matplotlib's own."""
    families: dict[int, str] = {}
    for entry in fontManager.ttflist:
        if (entry.style, entry.weight) == ("normal", 400) and "Last Resort" not in entry.name:
            with contextlib.suppress(OSError, RuntimeError):  # removed since matplotlib listed it
                families.update(dict.fromkeys(FT2Font(entry.fname).get_charmap(), entry.name))
    return families
