from datetime import UTC, datetime

import pytest

from core.corpora.events import Purged
from core.lines import Line
from core.readers.local_times import earliest_time
from tests.core.readers.uploads import read


def at(written):
    return datetime.fromisoformat(written).replace(tzinfo=UTC).timestamp()


def export(*stamps):
    return read("".join(f"{stamp} - Ann: Hello.\n" for stamp in stamps)).lines


@pytest.mark.parametrize(
    ("stamps", "first"),
    [
        (["01/03/2026, 09:15", "13/03/2026, 09:15"], "2026-03-01 09:15"),
        (["01/03/2026, 09:15", "01/13/2026, 09:15"], "2026-01-03 09:15"),
        (["01/03/26, 09:15", "02/03/26, 09:15"], "2026-03-01 09:15"),
        (["03/01/26, 09:15", "03/02/26, 09:15"], "2026-03-01 09:15"),
        (["3/1/26, 12:15\u202fAM"], "2026-03-01 00:15"),
        (["26/03/01, 21:15", "26/03/02, 09:15"], "2026-03-01 21:15"),
        (["2026/3/1 下午9:15"], "2026-03-01 21:15"),
        (["13/3/26, 9:15 p.\xa0m."], "2026-03-13 21:15"),
        (["13.03.26, 9:15 abends"], "2026-03-13 21:15"),
    ],
)
def test_order_of_day_and_month_comes_from_the_whole_export(stamps, first):
    assert export(*stamps)[0].time == at(first)


@pytest.mark.parametrize(
    "text",
    [
        "--- Log opened Sat Feb 28 23:00:00 2026\n--- Day changed Sun Mar 01 2026\n09:15 <ann> Hello.\n",
        "2026-03-01 09:15:00\tann\tHello.\n",
        "[01-Mar-26 09:15 AM] ann\nHello.\n",
        "2026-03-01T10:15:00+01:00 Ann Lee: Hello.\n",
        '{"messages": [{"type": "message", "date": "2026-03-01T09:15:00", "from": "Ann", "text": "Hello."}]}',
    ],
)
def test_every_reader_keeps_the_time(text):
    assert [line.time for line in read(text).lines] == [at("2026-03-01 09:15")]


@pytest.mark.parametrize(
    ("since", "until", "left"),
    [
        ("2020-01-01", None, 0),
        ("2026-03-13 20:00", None, 0),  # 09:15 on an island in the Pacific
        ("2026-03-14", None, 1),
        (None, "2026-03-12 20:00", 1),
        (None, "2026-03-12 12:00", 2),
    ],
)
def test_purge_by_time_allows_for_any_zone(since, until, left):
    lines = export("13/03/2026, 09:15", "20/03/2026, 09:15")
    assert len(Purged(0, None, since and at(since), until and at(until)).filter(lines)) == left


def test_purge_takes_a_lone_day_in_either_order():
    january = Purged(0, None, at("2026-01-03"), at("2026-01-04"))
    assert january.filter(export("01/03/2026, 09:15")) == []
    assert len(january.filter(export("01/03/2026, 09:15", "02/03/2026, 09:15"))) == 2


def test_purge_takes_an_exact_time_as_it_is():
    lines = [Line("Hello.", None, "member:1", "900", at("2026-03-01 09:15"))]
    assert Purged(0, None, at("2026-03-01 09:16")).filter(lines) == lines


@pytest.mark.parametrize(
    "typed", ["+44 7700 900123", "447700900123", "+44 (0)7700-900.123", "0044 7700 900123", "member 03313"]
)
def test_purge_finds_a_sender_by_number(typed):
    lines = [Line("Hello.", name, f"whatsapp:{name}") for name in ("Member 03313", "Member 1234a", "Ann")]
    assert Purged(0, typed).filter(lines) == lines[1:]


def test_purge_of_a_name_holds_for_later_messages_but_that_of_a_member_does_not():
    purged = at("2026-01-01")
    assert Purged(purged, "ann").filter(export("13/03/2026, 09:15"), before=purged) == []
    lines = [Line("Hello.", "Ann", "discord:1", "900", purged + seconds) for seconds in (-60, 60)]
    assert Purged(purged, "1").filter(lines, before=purged) == lines[1:]
    assert Purged(purged, "Ann").filter(lines, before=purged) == []


def test_earliest_time_allows_for_any_zone_unless_the_time_is_exact():
    assert earliest_time(export("13/03/2026, 14:15")[0]) == at("2026-03-13 00:15")
    assert earliest_time(Line("Hello.", None, "member:1", "900", 5.0)) == 5.0
