"""Reading a sample text with one of the prose, script and subtitle readers."""

import textwrap

from core.readers.dialogue.cast import unify_speakers
from core.readers.formats import FORMATS
from core.readers.options import ReadOptions
from core.readers.reading import Reading
from core.text.cleaning import clean_lines


def read_text(text, form):
    """Check that the text is recognised as `form`, and read it as an upload is read."""
    if text.startswith("\n"):  # an indented block in a test
        text = textwrap.dedent(text)[1:]
    assert format_of(text) == form.NAME
    reading = Reading(ReadOptions())
    reading.lines = clean_lines(form.read(text, reading), reading.skipped)
    unify_speakers(reading.lines)
    return reading


def format_of(text):
    return next(form.NAME for form in FORMATS if form.recognises(text))


def texts(text, form):
    return [line.text for line in read_text(text, form).lines]


def speeches(text, form):
    return [(line.speaker, line.text) for line in read_text(text, form).lines]
