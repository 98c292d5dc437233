import csv
import io

import pytest

from tests.core.readers.uploads import said

ROWS = [("Ann" if number % 2 else "Bob", f"This is row {number} of many.") for number in range(200)]


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("place", [0, 100, 198])
def test_an_unclosed_quote_stays_in_its_row(separator, place):
    rows = [*ROWS[:place], ("Ann", '"well I never'), *ROWS[place + 1 :]]
    assert said("\n".join(map(separator.join, [("speaker", "text"), *rows]))) == rows


@pytest.mark.parametrize("later", ['"Yes, quite."', '"and another', 'He is 6"'])
def test_a_later_quote_does_not_close_it(later):
    rows = [*ROWS[:50], ("Ann", '"well I never'), *ROWS[51:150], ("Bob", later), *ROWS[151:]]
    found = said("\n".join(map(",".join, [("speaker", "text"), *rows])))
    assert found[:150] + found[151:] == rows[:150] + rows[151:]


def test_a_missing_quote_among_quoted_cells_costs_one_row():
    table = "speaker,text\n" + "".join(f'"{name}","{text}"\n' for name, text in ROWS)
    found = said(table.replace('row 100 of many."', "row 100 of many."))
    assert found[:100] + found[101:] == ROWS[:100] + ROWS[101:]


@pytest.mark.parametrize(
    "cell", ["Well, now.\nYes, you.\nNo, me.", 'One.\n\nShe said "two".', "Hello.\nBob, come here."]
)
def test_a_quoted_cell_may_have_several_lines(cell):
    rows = [*ROWS[:100], ("Ann", cell), *ROWS[100:]]
    csv.writer(table := io.StringIO()).writerows([("speaker", "text"), *rows])
    assert said(table.getvalue()) == [(name, " ".join(text.split())) for name, text in rows]
