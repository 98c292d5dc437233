"""A small file must not take much time or memory."""

import subprocess
import sys

import pytest

from core.limits import MB, Limits
from core.readers.allowance import Allowance, TooSlow
from core.readers.containers.pdf import text_of
from tests.core.readers.uploads import docx, epub, pdf, refusal, said
from tests.support.slow_pdf import slow_pdf

# This script runs in its own process, because lxml's memory is invisible to tracemalloc.
MEASURE = """
import sys, psutil, threading, time
from tests.core.readers.uploads import docx, epub, said
said(docx([("", "Warm up.")])), said(epub(["Warm up."]))
data, process = sys.stdin.buffer.read(), psutil.Process()
sizes = [process.memory_info().rss]
def watch():
    while True:
        sizes.append(process.memory_info().rss)
        time.sleep(0.005)
threading.Thread(target=watch, daemon=True).start()
print(said(data)[0][1], max(sizes) - sizes[0], sep="|")
"""
CONTAINER = '<container><rootfile full-path="book/all.opf"/>{}</container>'
MARKUP = '<w:proofErr w:type="spellStart"/>'


@pytest.mark.parametrize("forms", [True, False])
def test_a_pdf_that_is_slow_for_its_text_is_refused(forms):
    with pytest.raises(TooSlow, match="take too long to read"):
        text_of(slow_pdf(forms=forms), Allowance("a.pdf", Limits(), seconds=0.2))


def test_a_long_pdf_earns_its_time():
    page = [(0, "The heron went down to the pond, and the toad went with her.")] * 40
    assert text_of(pdf([page] * 60), Allowance("a.pdf", Limits(), seconds=0)).count("heron") == 2400


@pytest.mark.parametrize(
    "make",
    [
        lambda: docx([(MARKUP * 200_000, "Good morning.")]),
        lambda: docx([("", "Good morning.")], styles=MARKUP * 200_000),
        lambda: epub(["Good morning."], {"META-INF/container.xml": CONTAINER.format('<x a="b"/>' * 200_000)}),
    ],
    ids=["document", "styles", "epub"],
)
def test_markup_without_text_takes_no_memory(make):
    text, _, grown = subprocess.check_output([sys.executable, "-c", MEASURE], input=make()).decode().partition("|")
    assert text == "Good morning."
    assert int(grown) < 25 * MB


def test_a_chapter_of_nothing_but_tags_is_refused():
    assert "too large a page of HTML" in refusal(epub(["Good morning." + "<b></b>" * 3_200_000]))


def test_markup_nested_without_end_is_refused():
    assert "save it as plain text" in refusal(docx([("<w:x>" * 300 + "</w:x>" * 300, "Good morning.")]))


def test_one_endless_tag_is_refused():
    assert "save it as plain text" in refusal(docx([(f'<w:x a="{"b" * 30 * MB}"/>', "Good morning.")]))


def test_a_long_paragraph_is_no_endless_tag():
    assert said(docx([("", "Good morning. " * 20_000)])) == [(None, "Good morning.")] * 20_000
