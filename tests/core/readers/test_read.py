import gzip
import random
import subprocess
import sys
import zipfile

import pytest

from core.limits import Limits
from core.readers.formats import prose
from tests.core.readers.uploads import CHATS, PNG, TEXTS, read, refusal, said, zipped


@pytest.mark.parametrize("label", TEXTS)
def test_format_is_told_from_content_and_only_chats_have_authors(label):
    reading = read(TEXTS[label])
    assert reading.formats == {label: 1}
    assert reading.lines[0].text == "The café by the pond is open."
    assert {line.author is not None for line in reading.lines} == {label in CHATS}


@pytest.mark.parametrize("name", ["text", "PROSE", ".txt"])
def test_format_option_overrides(name):
    assert read(TEXTS["transcript"], format=name).formats == {"prose": 1}


def test_script_option_picks_the_kind_of_script():
    assert read(TEXTS["play"], format="script").formats == {"play": 1}


def test_unknown_format_lists_the_known():
    assert "csv, discord, fountain, irc, json" in refusal("Hello.", format="yaml")


@pytest.mark.parametrize("label", CHATS)
@pytest.mark.parametrize("name", ["text", "csv", "json", "transcript"])
def test_chat_is_never_read_without_its_authors(label, name):
    assert "is a chat export" in refusal(CHATS[label], format=name)
    assert read(CHATS[label], text_column="Content").lines[0].author


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "upload is empty"),
        (b"\xef\xbb\xbf \r\n", "upload is empty"),
        ("https://example.org", "upload has no lines to learn from"),
        (PNG, "upload is an image"),
        (b"ID3\x03" + bytes(100), "upload is audio or video"),
        (b"7z\xbc\xaf\x27\x1c" + bytes(100), "upload is a 7z archive"),
        (zipped({"[Content_Types].xml": "", "xl/workbook.xml": ""}), "upload is a spreadsheet"),
        (zipped({"mimetype": "application/vnd.oasis.opendocument.spreadsheet"}), "upload is a spreadsheet"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "protected by a password"),
        ("{\\rtf1\\ansi Hello}", "a kind of document that Bray does not read"),
        (random.Random(1).randbytes(5000), "upload is not text"),
        (bytes(5000), "upload is not text"),
        (zipped({"a.txt": "Hello."})[:-30], "upload is damaged"),
        (gzip.compress(b"Hello there.")[:-5], "upload is damaged"),
        (zipped({"a.txt": "Hello."}, zipfile.ZIP_BZIP2), "zip it again"),
        (zipped({}), "upload has no lines to learn from"),
        ('<html><div class="chatlog"><p>Hi</p></div></html>', "export the chat again as JSON"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusal_names_the_cause(data, cause):
    assert cause in refusal(data)


def test_zip_with_a_password_is_refused():
    data = bytearray(zipped({"a.txt": "Hello."}))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    assert "protected by a password" in refusal(bytes(data))


def test_text_that_opens_like_a_signature_is_text():
    assert said("BMW makes cars.") == [(None, "BMW makes cars.")]


def test_one_bad_file_is_reported_and_the_rest_kept():
    litter = {"__MACOSX/._a.txt": b"\x00\x05", "x/.DS_Store": b"\x00\x01"}
    inner = zipped({"c.txt.gz": gzip.compress(b"Second one.")})
    reading = read(zipped({"a.txt": "First one.", "b.png": PNG, "inner.zip": inner, **litter}))
    assert [line.text for line in reading.lines] == ["First one.", "Second one."]
    assert [problem.partition(";")[0] for problem in reading.problems] == ["upload/b.png is an image"]


def test_speakers_are_unified_across_files():
    files = {"a.csv": "speaker,text\nHERON (V.O.),One.\n", "b.csv": "speaker,text\nHeron,Two.\n"}
    assert said(zipped(files)) == [("Heron", "One."), ("Heron", "Two.")]


@pytest.mark.parametrize(
    ("data", "limits", "setting"),
    [
        (b"a " * 600_000, Limits(max_upload_mb=1), "UPLOAD_MB"),
        (zipped({"a": b"a " * 600_000}), Limits(max_unpacked_mb=1), "UNPACKED_MB"),
        (gzip.compress(b"a " * 600_000), Limits(max_unpacked_mb=1), "UNPACKED_MB"),
        (zipped(dict.fromkeys("ab", zipped({"a": b"a " * 300_000}))), Limits(max_unpacked_mb=1), "UNPACKED_MB"),
        (zipped(dict.fromkeys("abc", "Hi.")), Limits(max_archive_files=2), "ARCHIVE_FILES"),
        (zipped({"a": gzip.compress(zipped({"a": "Hi."}))}), Limits(max_archive_depth=2), "ARCHIVE_DEPTH"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_limits_refuse_before_any_file_is_read(data, limits, setting, monkeypatch):
    monkeypatch.setattr(prose, "read", lambda *_: pytest.fail("a file was read"))
    assert f"BRAY_MAX_{setting}" in refusal(data, limits)


def test_zip_that_understates_its_size_is_not_unpacked_past_it():
    data = bytearray(zipped({"a": b"a " * 600_000}))
    size_at = data.index(b"PK\x01\x02") + 24
    data[size_at : size_at + 4] = (10).to_bytes(4, "little")
    assert "is damaged" in refusal(bytes(data))


def test_fault_in_a_reader_is_logged_and_refused(monkeypatch, caplog):
    monkeypatch.setattr(prose, "read", lambda *_: 1 / 0)
    assert "a fault in Bray" in refusal("Hello.")
    assert "ZeroDivisionError" in caplog.text


def test_document_libraries_wait_for_a_document():
    check = "import sys, core.readers.read; print({'pypdf', 'lxml', 'docx'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True) == "set()\n"


def test_colour_codes_and_no_break_spaces_hide_no_speech():
    chat = "1/2/24, 10:00 - Ann: Hello there.\n1/2/24, 10:01 - Bob: Good day.\n1/2/24, 10:02 - Ann: Bye now.\n" * 5
    dressed = chat.replace("1/2/24, 10:01 - Bob: Good day.", "\x1b[31m1/2/24,\xa010:01\xa0-\xa0Bob: Good day.\x1b[0m")
    assert read(dressed).lines == read(chat).lines


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Żółw szedł przez łąkę i śpiewał piosenkę o miłości, bo było mu wesoło.", "cp1250"),
        ("Não sei o que você quer, mas a situação é difícil e as opções são poucas.", "cp1252"),
        ("\u200eWe met at the café.\u200e", "utf-8"),
    ],
)
def test_short_files_are_decoded_rightly(text, encoding):
    assert [line.text for line in read(text.encode(encoding)).lines] == [text.strip("\u200e")]
