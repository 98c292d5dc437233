from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import Refusal
from core.readers.dialogue.cast import unify_speakers
from core.readers.formats import fountain, play, prose, screenplay, subtitles, transcript
from core.readers.options import ReadOptions
from core.readers.reading import Reading
from core.text.cleaning import clean_lines

READERS = [subtitles, fountain, screenplay, play, transcript, prose]
PIECES = [
    *"\n\n\n \t\f()[]{}<>*_-.:,\"'@^#♪「」。1a",
    *["\n\n", "          ", "TOM", "\nTOM: ", "\nTOM. ", "\nTOM\n", "Sue", "I go.", "(MORE)", "INT. ", "Enter "],
    *["\n00:00:01,000 --> 00:00:02,000\n", "<v A>", "{1}{2}", "\nDialogue: 0,0:00:01.00,0:00:02.00,A,,0,0,0,,"],
]


def read(form, text):
    reading = Reading(ReadOptions())
    form.recognises(text)
    with suppress(Refusal):
        reading.lines = clean_lines(form.read(text, reading), reading.skipped)
    unify_speakers(reading.lines)
    return reading


@pytest.mark.parametrize("form", READERS)
@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_text_gives_lines_or_a_refusal(form, text):
    reading = read(form, text)
    assert all(line.text and line.speaker != "" for line in reading.lines)
    assert 0 not in reading.skipped.values()


@pytest.mark.parametrize("form", READERS)
@pytest.mark.parametrize("filler", ["(", "[", "<", " ", "\n", "1 ", "_a ", "."])
def test_a_long_run_of_one_thing_hangs_no_reader(form, filler):
    opening = {subtitles: "00:01.000 --> 00:02.000\n", transcript: "TOM: ", play: "TOM. ", prose: ""}
    text = opening.get(form, "TOM\n") + "Hello there. " + filler * 50_000
    assert read(form, text).lines[0].text.startswith("Hello there.")
