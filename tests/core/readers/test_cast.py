import pytest

from core.lines import Line
from core.readers.dialogue.cast import unify_speakers


def unified(*labels, author=None):
    lines = [Line("Hello.", label, author) for label in labels]
    unify_speakers(lines)
    return [line.speaker for line in lines]


def test_extensions_and_case_do_not_make_new_speakers():
    labels = "MULE (V.O.)", "MULE (CONT’D)", "MULE (O.S.) (cont'd)", "MULE V.O.", "MULE'S VOICE", "MULE", "mule"
    assert unified(*labels) == ["Mule"] * len(labels)


@pytest.mark.parametrize(
    ("label", "name"),
    [
        ("LORD ASHBY", "Lord Ashby"),
        ("R2D2", "R2D2"),
        ("C-3PO", "C-3PO"),
        ("GUARD #2", "Guard #2"),
        ("KING RICHARD III", "King Richard III"),
        ("DUKE OF YORK", "Duke of York"),
        ("MRS. O'HARA", "Mrs. O'Hara"),
        ("TOM'S MOTHER", "Tom's Mother"),
        ("McCOY", "McCoy"),
        ("TV HOST", "TV Host"),
        ("ИВАН", "Иван"),
        ("太郎", "太郎"),
    ],
)
def test_names_are_shown_in_natural_case(label, name):
    assert unified(label) == [name]


def test_the_files_own_mixed_case_wins():
    assert unified("DEVITO", "DEVITO", "DeVito") == ["DeVito"] * 3


def test_real_people_and_nobody_are_left_alone():
    assert unified("BOB (work)", "bob", author="whatsapp:x") == ["BOB (work)", "bob"]
    assert unified(None) == [None]
