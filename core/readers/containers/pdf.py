"""PDF, with each page laid out in spaces as it is on paper, and pages joined by form feeds."""

import io
import logging
import re
import textwrap

import pypdf
from pypdf.generic import ContentStream, NameObject, NumberObject

from core.limits import MB
from core.readers.allowance import Allowance
from core.readers.containers.slowness import spending_time
from core.readers.unreadable import PASSWORD, Unreadable, reporting_damage

_POINTS_PER_COLUMN = 7.2  # a screenplay's 12-point Courier
_MOST_COLUMNS = 200
_LARGEST_PAGE = 2 * MB  # of drawing commands; a page of text has a few thousand bytes
# The CPU time allowed for a PDF, which is several times what a real one needs.
_SECONDS_PER_MB = 20  # of the file
_SECONDS_PER_CHARACTER = 0.0005  # of its text
_FULL_PAGE = 5000  # characters; any more on one page add no time
_SECONDS_PER_PAGE = 8  # the cap for one page, however much time is left
_RUN_TOGETHER = re.compile(r"[a-zà-ÿа-я]{16,}")
_WORD_GAP, _WIDEST_SPACE = 120, 600  # in thousandths of the font's size; kerning is narrower

logging.getLogger("pypdf").setLevel(logging.ERROR)  # pypdf warns about every flaw that it repairs


def text_of(data: bytes, allowance: Allowance) -> str:
    allowance.seconds += _SECONDS_PER_MB * len(data) / MB
    with spending_time(allowance), reporting_damage():
        reader = pypdf.PdfReader(io.BytesIO(data))
        # A PDF that only forbids copying opens with the empty password.
        if reader.is_encrypted and not reader.decrypt(""):
            raise Unreadable(PASSWORD)
        pages = list(reader.pages)
    laid_out = []
    for page in pages:
        with spending_time(allowance, _SECONDS_PER_PAGE), reporting_damage():
            size = _drawing_size(page)
            allowance.spend(size=size)
            margin, text = _lay_out(page) if 0 < size <= _LARGEST_PAGE else (0, "")
            if len(_RUN_TOGETHER.findall(text)) > len(text.split()) / 20:
                margin, text = _lay_out(_with_wider_gaps(page))
        if size > _LARGEST_PAGE:
            reader.resolved_objects.clear()  # or pypdf would keep every such page unpacked
        if characters := len("".join(text.split())):
            allowance.seconds += _SECONDS_PER_CHARACTER * min(characters, _FULL_PAGE)
            laid_out.append((margin, text))
    if not laid_out:
        raise Unreadable("is a scanned PDF, with pictures of text; run it through OCR and send the result.")
    leftmost = min(margin for margin, _ in laid_out)
    return "\f".join(textwrap.indent(text, " " * (margin - leftmost)) + "\n" for margin, text in laid_out)


def _drawing_size(page: pypdf.PageObject) -> int:
    contents = page.get_contents()
    return 0 if contents is None else len(contents.get_data())


def _with_wider_gaps(page: pypdf.PageObject) -> pypdf.PageObject:
    """Widen the gaps of a page that has no space characters. pypdf takes one under half a space for kerning."""
    drawing = ContentStream(page["/Contents"].get_object(), page.pdf, "bytes")
    for operands, operator in drawing.operations:
        for place, part in enumerate(operands[0]) if operator == b"TJ" else ():
            if isinstance(part, int | float) and _WORD_GAP <= -part < _WIDEST_SPACE / 2 + 1:
                operands[0][place] = NumberObject(-_WIDEST_SPACE // 2 - 1)
    page[NameObject("/Contents")] = drawing
    return page


def _lay_out(page: pypdf.PageObject) -> tuple[int, str]:
    """Return a page's left margin in columns, and its text.

    pypdf moves each page flush left, which would make a page of nothing but dialogue look like action.
    """
    starts = []

    def note_start(operator: bytes, operands: object, cm: list[float], tm: list[float]) -> None:
        if operator in (b"Tj", b"TJ"):
            starts.append(tm[4] * cm[0] + tm[5] * cm[2] + cm[4])

    plain = page.extract_text(visitor_operand_before=note_start)
    margin = min(max(0.0, min(starts, default=0.0)) / _POINTS_PER_COLUMN, _MOST_COLUMNS)
    layout = page.extract_text(extraction_mode="layout")
    # The layout misses text that is rotated or drawn inside a form.
    is_whole = len("".join(layout.split())) >= len("".join(plain.split())) / 2
    return round(margin), layout if is_whole else plain
