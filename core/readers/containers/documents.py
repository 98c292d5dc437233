"""Converts a file to plain text. Each document library is imported only when a file needs it."""

import re
import unicodedata
from collections.abc import Mapping

from core.limits import MB
from core.readers.allowance import Allowance
from core.readers.containers import png, wikitext, xml, zip
from core.readers.containers.binaries import refuse_binary, refuse_noise
from core.readers.containers.entry import UploadEntry
from core.readers.decoding import decode, with_plain_line_ends
from core.readers.unreadable import OTHER_DOCUMENT, Unreadable
from core.readers.unsupported_chats import refuse_unsupported_chat
from core.text.markup import SPECIAL_TOKEN

_DOCUMENT_MARKS = ("[Content_Types].xml", "mimetype", "META-INF/container.xml", "Index/Document.iwa")
_HTML = re.compile(
    r"\s*+(?=<).{0,2000}?(?:<!doctype html|<(?:html|head|body)[\s>]|</(?:p|div|title|h[1-6]|td)>|<pre>|<br ?/?>)",
    re.IGNORECASE | re.DOTALL,
)
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]{0,20}[mK]")
_TOKEN_ENDS_ROW = re.compile(r"(?:<\|\w++\|>|__eo[ut]__) ?(?:\n|\Z)")
_OTHER_MARKUP = re.compile(r"\s*+(?:\{\\rtf|<\?xml|<svg\b|<tt\b|<SAMI>|%!PS)")


def is_document(members: Mapping[str, UploadEntry]) -> bool:
    """Whether a zip is a single document, such as an office file, rather than an archive."""
    return any(mark in members for mark in _DOCUMENT_MARKS)


def text_of(file: UploadEntry, allowance: Allowance) -> str:
    """Return the file's text, with "\\n" line ends and no BOM."""
    head = file.head()
    if head.lstrip().startswith(b"%PDF-"):
        from core.readers.containers import pdf

        text = pdf.text_of(file.read(), allowance)
    elif head.startswith(zip.MAGIC):
        text = _zipped_text(zip.members(file.path, file.read()), allowance)
    elif head.startswith(png.MAGIC) and (card := png.card_in(file.read())):
        text = card
    else:
        refuse_binary(file)
        text = _plain_text(file, allowance)
    # Colour codes and non-breaking spaces are invisible, but would stop a reader from matching the start of a speech.
    text = _COLOUR_CODE.sub("", with_plain_line_ends(text)).replace("\xa0", " ")
    return unicodedata.normalize("NFC", text)  # an accent that is stored apart from its letter would split a name


def _zipped_text(members: Mapping[str, UploadEntry], allowance: Allowance) -> str:
    from core.readers.containers import docx, epub

    if document := docx.main_part(members):
        return docx.text_of(document, members)
    if epub.CONTAINER in members:
        return epub.text_of(members, allowance)
    raise Unreadable(OTHER_DOCUMENT)


def _plain_text(file: UploadEntry, allowance: Allowance) -> str:
    if file.size > MB and _HTML.match(file.opening()):
        allowance.check_markup(file.size)
    text = decode(file.read())
    refuse_noise(text)
    refuse_unsupported_chat(text)
    if xml.is_script(text):
        return text
    if wikitext.is_wikitext(text):
        return wikitext.text_of(text, allowance)
    if _HTML.match(text):
        from core.readers.containers import html

        return html.text_of(text)
    if _OTHER_MARKUP.match(text):
        raise Unreadable(OTHER_DOCUMENT)
    # Texts that were prepared for a language model are parted by its special tokens.
    return SPECIAL_TOKEN.sub("\n\n", text) if _TOKEN_ENDS_ROW.search(text, 0, 100_000) else text
