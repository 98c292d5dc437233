import pytest

from core.lines import Line
from core.readers.dialogue.directions import without_asides
from core.readers.options import ReadOptions
from core.readers.reading import Reading


def spoken(*speeches):
    lines = [Line(text, speaker) for speaker, text in speeches]
    return [line.text for line in without_asides(lines, Reading(ReadOptions()))]


@pytest.mark.parametrize(
    ("speech", "words"),
    [
        ("(quietly) Go [points] away. {slam}", "Go away."),
        ("Go (to Ann (who is\nasleep)) away.", "Go away."),
        ("Farewell. [Exit.", "Farewell."),
        ("(aside). Never.", "Never."),
        ("（笑）好的。", "好的。"),
        ("sad :( but fine :)", "sad :( but fine :)"),
    ],
)
def test_directions_are_dropped(speech, words):
    assert spoken(("Tom", speech)) == [words]


def test_a_speech_that_is_only_a_direction_is_dropped_and_counted():
    reading = Reading(ReadOptions())
    assert list(without_asides([Line("(gasps)", "Crowd"), Line("[cheers].", "Crowd")], reading)) == []
    assert reading.skipped == {"stage directions": 2}


def test_someone_who_speaks_in_brackets_keeps_his_lines():
    assert spoken(
        ("Muffled", "(Hey, you two!)\n"),
        ("Tom", "(Waves.)"),
        ("MUFFLED", "[points] (Look.) (Over there!)"),
        ("Tom", "(sighs) What?"),
        ("Muffled", "Mmm!"),
    ) == ["Hey, you two!", "Look. Over there!", "What?", "Mmm!"]
