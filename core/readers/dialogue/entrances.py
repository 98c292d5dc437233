"""Expands a play's abbreviated labels from its entrances: after "Enter Hamlet and Horatio", "Ham." is Hamlet."""

import re

_ENTRANCE = re.compile(r"[Ee]nter\b(?:(?<=Enter)|(?<=Re-enter))((?:[^.\n]|\n(?![^\S\n]*+\n)){1,300}+)")
_NAME = re.compile(r"\b[A-Z][A-Za-z]{2,20}+\b")
_LONGEST_SHORT_FORM = 6
_REMEMBERED = 60  # names: about one play's cast, so that the plays of a collection do not share names


class StageCast:
    def __init__(self) -> None:
        self._entered: dict[str, None] = {}  # an ordered set, with the most recent last
        self._names: dict[str, str] = {}

    def note_entrances(self, text: str) -> None:
        if "nter" not in text:
            return
        for entrance in _ENTRANCE.findall(text):
            self._names.clear()
            for name in map(str.capitalize, _NAME.findall(entrance)):
                self._entered.pop(name, None)
                self._entered[name] = None
                if len(self._entered) > _REMEMBERED:
                    del self._entered[next(iter(self._entered))]

    def full_name(self, label: str) -> str:
        # Editions that shorten their labels do not set them in capitals.
        if label.isupper() or len(label) > _LONGEST_SHORT_FORM or label in self._entered:
            return label
        if label not in self._names:
            longer = (name for name in reversed(self._entered) if name.startswith(label))
            name = next((name for name in longer if name != f"{label}s"), label)
            self._names[label] = name[:-1] if name[:-1] in self._entered else name  # Capulet, not the Capulets
        return self._names[label]
