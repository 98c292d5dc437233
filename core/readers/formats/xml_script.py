"""Scripts in XML, a line for each speech: Final Draft's FDX, TEI drama, and the like with SPEAKER and LINE elements."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from core.lines import Line
from core.readers.containers import xml
from core.readers.containers.entry import UploadEntry
from core.readers.dialogue.directions import without_asides
from core.readers.reading import Reading
from core.readers.unreadable import reporting_damage

NAME = "xml"
LABEL = "XML script"

_DECLARATION = re.compile(r"\s*+<\?xml[^>]*+>")  # it may name an encoding, but the text is already decoded
_ROLES = {
    **dict.fromkeys(("character", "speaker"), "name"),
    **dict.fromkeys(("dialogue", "lyrics", "line", "l", "p"), "words"),
    **dict.fromkeys(("parenthetical", "stagedir", "stage", "note", "scriptnote", "titlepage"), "direction"),
    **dict.fromkeys(("action", "scene heading", "transition", "shot", "general", "speech", "sp"), "break"),
}


def recognises(text: str) -> bool:
    return xml.is_script(text)


def read(text: str, reading: Reading) -> Iterator[Line]:
    script = _Script(reading)
    with reporting_damage():
        script.parse(UploadEntry.of(PurePosixPath(), _DECLARATION.sub("", text, count=1).encode()))
    return without_asides((Line("".join(words), "".join(name)) for name, words in script.speeches if words), reading)


class _Script(xml.Handler):
    def __init__(self, reading: Reading) -> None:
        super().__init__()
        self.speeches: list[tuple[list[str], list[str]]] = []  # the pieces of each name and of its speech
        self._reading = reading
        self._roles = [""]  # of the open elements; one without a role takes its parent's
        self._is_speaking = False

    def opened(self, tag: str, attributes: xml.Attributes) -> None:
        is_typed = self.path[-1] == "Paragraph"
        role = _ROLES.get((attributes.get("Type", "") if is_typed else self.path[-1]).lower(), "")
        if self._roles[-1] == "direction":
            role = ""
        elif role == "name":
            self.speeches.append(([], []))
            self._is_speaking = True
        elif role == "break" or (role == "direction" and self._is_speaking):
            self._is_speaking &= role != "break"
            if is_typed or role == "direction":
                self._reading.skipped["stage directions"] += 1
        self._roles.append(role or self._roles[-1])
        if role == "words" or self.path[-1] == "lb":
            self.data(" ")

    def data(self, text: str) -> None:
        if (
            self._is_speaking
            and self._roles[-1] in ("name", "words")
            and (self.path[-1] not in ("Paragraph", "Script") or text == " ")
        ):
            self.speeches[-1][self._roles[-1] == "words"].append(text)

    def closed(self, tag: str) -> None:
        self._roles.pop()
        self._is_speaking &= self.path[-1].lower() not in ("sp", "speech")
