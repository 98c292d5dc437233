"""EPUB: the chapters' HTML, in the order of the book's spine."""

import posixpath
from collections.abc import Iterator, Mapping
from urllib.parse import unquote

from core.readers.allowance import Allowance
from core.readers.containers import html, xml
from core.readers.containers.entry import UploadEntry
from core.readers.decoding import decode
from core.readers.unreadable import Unreadable, reporting_damage

CONTAINER = "META-INF/container.xml"
_ENCRYPTION = "META-INF/encryption.xml"


def text_of(members: Mapping[str, UploadEntry], allowance: Allowance) -> str:
    with reporting_damage():
        chapters = [name for name in dict.fromkeys(_spine(members)) if name in members]
        if _ENCRYPTION in members:  # it may list only fonts, which is not DRM
            locked = xml.values_of(members[_ENCRYPTION], "CipherReference", "URI")
            if not {unquote(uri) for (uri,) in locked}.isdisjoint(chapters):
                raise Unreadable("is locked by DRM; send a copy of the book that is not.")
    allowance.check_markup(max((members[name].size for name in chapters), default=0))
    return "\n\n".join(html.text_of(decode(members[name].read())) for name in chapters)


def _spine(members: Mapping[str, UploadEntry]) -> Iterator[str]:
    (path,), *_ = xml.values_of(members[CONTAINER], "rootfile", "full-path")
    items = xml.values_of(members[path], "item", "id", "href", "properties")
    chapters = {id: href for id, href, properties in items if "nav" not in properties.split()}
    for (id,) in xml.values_of(members[path], "itemref", "idref"):
        if id in chapters:
            yield posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(chapters[id])))
