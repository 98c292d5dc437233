"""Small PDFs that take a PDF library minutes to read."""

import io

from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from tests.core.readers.uploads import pdf


def slow_pdf(*, forms=True, padding=0):
    """A page that draws one form again and again, or many pages of very many commands."""
    writer = PdfWriter(clone_from=io.BytesIO(pdf([[(0, "Hello.")]] * (1 if forms else 8))))
    for page in writer.pages:
        page.replace_contents(_stream(b"/X Do\n" * 4000 if forms else b"0 0 m 9 9 l S\n" * 100_000))
        if forms:
            form = _stream(b"0 0 m 9 9 l S\n" * 5000)
            form[NameObject("/Subtype")] = NameObject("/Form")
            form[NameObject("/Resources")] = DictionaryObject(page["/Resources"])
            page["/Resources"][NameObject("/XObject")] = DictionaryObject({NameObject("/X"): writer._add_object(form)})
    writer.add_attachment("padding", bytes(padding))
    writer.write(packed := io.BytesIO())
    return packed.getvalue()


def _stream(commands):
    stream = DecodedStreamObject()
    stream.set_data(commands)
    return stream.flate_encode()
