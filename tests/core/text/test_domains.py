from collections import Counter

import pytest

from core.lines import Line
from core.text.cleaning import clean_lines
from core.text.plain import holds_link, plain

LINKS = [
    *("example.de/x", "prize.example.xyz/claim", "example.com", "EXAMPLE.COM", "Example.com", "example.co.uk"),
    *("example.museum:8080/a?b=c", "bit.ly/x", "Example.It/x", "prize.zip", "пример.рф/x", "xn--e1afmkfd.xn--p1ai"),
]


def learned(text):
    (line,) = clean_lines([Line(text=text)], Counter())
    return line.text


@pytest.mark.parametrize("link", LINKS)
def test_a_bare_link_is_neither_learned_nor_said(link):
    text = f"Go to {link}, now."
    assert learned(text) == "Go to, now."
    assert plain(text, keep_names=False) == "Go to , now."
    assert holds_link(text)


@pytest.mark.parametrize(
    "text", ["and/or", "Mr.Smith", "3.5", "e.g. this", "wait...what", "U.S.A. at 9 a.m.", "shrek.txt", "1/2.5"]
)
def test_what_is_no_link_stays(text):
    assert learned(text) == plain(text, keep_names=False) == text
    assert not holds_link(text)


@pytest.mark.parametrize("text", ["I know.It is", "i know.it is", "Fine.Work harder"])
def test_sentences_run_together_are_parted(text):
    assert learned(text) == plain(text, keep_names=False) == text.replace(".", ". ")
    assert not holds_link(text)
