"""Whatever the bytes, reading ends, with clean lines or a refusal."""

import gzip
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import Refusal
from core.readers.formats import FORMATS
from core.text.cleaning import MAX_LINE_CHARS
from tests.core.readers.uploads import CHATS, TEXTS, docx, epub, pdf, read, slack_message, zipped

quick = settings(derandomize=True, database=None, deadline=None, max_examples=200)

SAMPLES = [text.encode() for text in TEXTS.values()] + [
    b"WEBVTT\n\n00:01.000 --> 00:02.000\n<v Heron>Good morning.\n",
    b"[Script Info]\n[Events]\nDialogue: 0,0:00:01.00,0:00:02.00,Default,Heron,0,0,0,,{\\i1}Good morning.\n",
    b"<html><p>They wait.</p><pre>  HERON\n Hello.</pre></html>",
    gzip.compress(b"They wait.", mtime=0),
    zipped({"users.json": [{"id": "U1"}], "a/2024-01-31.json": [slack_message("Hi")], "b.txt": "Hi."}, 0),
    pdf([[(0, "They wait.")]]),
    docx([('<w:ind w:left="1440"/>', "They wait.")]),
    epub(["<p>They wait.</p>"]),
]
EXPORT_FILES = ["users.json", "a/2024-01-31.json", "a/user.json", "m/c/channel.json", "m/c/messages.csv", "b"]
PIECES = [*"\n\r\t\f \"'<>[]{}():;,|.-*_\\/=#@09aAé语\x00\u200e", "\n\n", "```", "-->", "null", "1e999", "10:00"]
KEYS = "text speaker author name id type messages content isBot ts user from date_unixtime chats list 0".split()  # noqa: SIM905

formats = st.none() | st.sampled_from(sorted({form.NAME for form in FORMATS}))
scraps = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_subnormal=False) | scraps,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=6),
    max_leaves=15,
)


@st.composite
def mutated_samples(draw):
    data = draw(st.sampled_from(SAMPLES))
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(data)))
        data = data[:start] + draw(scraps).encode() + data[start + draw(st.integers(0, 12)) :]
    return data


def check(data, **options):
    try:
        reading = read(data, **options)
    except Refusal as refusal:
        assert "a fault in Bray" not in str(refusal)
        return
    assert "a fault in Bray" not in str(reading.problems)
    for line in reading.lines:
        assert 0 < len(line.text) <= MAX_LINE_CHARS
        assert line.text == " ".join(line.text.split())
        f"{line.text}{line.speaker}{line.author}".encode()


@quick
@given(st.binary() | st.text().map(str.encode), formats)
def test_any_bytes_give_lines_or_a_refusal(data, name):
    check(data, format=name)


@settings(quick, max_examples=700)
@given(mutated_samples(), formats)
def test_damaged_samples_give_lines_or_a_refusal(data, name):
    check(data, format=name)


@quick
@given(st.dictionaries(st.sampled_from(EXPORT_FILES), mutated_samples() | json_values.map(json.dumps)))
def test_archives_of_damaged_files_give_lines_or_a_refusal(files):
    check(zipped(files))


@quick
@given(st.lists(json_values, max_size=3), st.sampled_from(["json", "discord", "slack", "telegram"]))
def test_json_of_any_shape_gives_lines_or_a_refusal(value, name):
    check(value, format=name)


@settings(quick, max_examples=40)
@given(st.sampled_from(["", *TEXTS.values()]), scraps)
def test_long_repetition_does_not_hang(sample, scrap):
    check(sample + scrap * (20_000 // (len(scrap) or 1)))


@pytest.mark.parametrize("label", TEXTS)
def test_encodings_and_line_ends_give_the_same_lines(label):
    expected = read(TEXTS[label]).lines
    for encoding in ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]:
        for line_end in ["\n", "\r\n", "\r"]:
            assert read(TEXTS[label].replace("\n", line_end).encode(encoding)).lines == expected, encoding


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Você não está lá, então a criança também não.", "cp1252"),
        ("Вчера мы ходили в лес, но ничего не нашли.", "cp1251"),
        ("昨日は天気が良かったので、子供たちは川で遊びました。", "cp932"),
    ],
)
def test_short_files_in_windows_code_pages(text, encoding):
    assert read(text.encode(encoding)).lines[0].text == text


@quick
@given(st.sampled_from(list(CHATS.values())), st.text("abc :,.!é", max_size=30))
def test_whatever_is_said_in_a_chat_has_an_author(chat, words):
    assert all(line.author for line in read(chat.replace("by the pond", words)).lines)
