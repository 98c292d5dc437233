import pytest

from core.errors import Refusal
from core.limits import Limits
from core.readers.synonyms import read_synonyms

GROUPS = ["big, large, huge", "café, coffee shop"]


def groups(text, encoding="utf-8"):
    return [line.text for line in read_synonyms("list.txt", text.encode(encoding), Limits()).lines]


@pytest.mark.parametrize(
    "text",
    [
        "big, large, huge\ncafé,coffee shop\n",
        "My words\n\n# sizes\nbig; large; huge;\r\n\r\ncafé; coffee shop  # places",
        "big\tlarge\thuge\ncafé\tcoffee_shop\t",
        "1. big (adj.): large, huge.\n- café - coffee shop",
        "big => large / huge\ncafé = coffee shop",
        'word,synonyms\nbig,"large, huge"\ncafé,coffee shop',
        "Word,Synonym\nbig,large,huge\ncafé,coffee shop",
        "Thesaurus;;\nid;Word;Synonyms;Antonyms\n1;big;large|huge;small\n2;café;coffee shop;",
        "word1,word2,word3\nbig,large,huge\ncafé,coffee shop,",
        "| Word | Synonyms |\n|---|---|\n| big | large, huge |\n| café | coffee shop |",
        '{"big": ["large", "huge"], "café": "coffee shop"}',
        '{"synonyms": [["big", "large", "huge"], ["café", "coffee shop"]]}',
        '```json\n// mine\n{"big": ["large", "huge"], "café": ["coffee shop"]}\n```',
        '["big, large, huge", "café, coffee shop"]',
        '{"word": "big", "pos": "adj", "synonyms": ["large", "huge"]}\n{"word": "café", "synonyms": ["coffee shop"]}',
    ],
)
def test_a_list_is_read_however_it_is_written(text):
    assert groups(text) == GROUPS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_any_encoding_will_do(encoding):
    assert groups("\n".join(GROUPS), encoding) == GROUPS


def test_spaces_part_words_only_when_nothing_else_does():
    assert groups("big large\nsmall tiny") == ["big, large", "small, tiny"]
    assert groups("高兴：快乐、开心") == ["高兴, 快乐, 开心"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "such as: big, large, huge"),
        ("big\nlarge\n", "not a list of synonyms"),
        ("It was a dark and stormy night, and the rain fell in torrents, except at times.", "not a list of synonyms"),
        ('{"big": ["large"', "not valid"),
        ("[" * 100_000, "not valid"),
    ],
    ids=range(5),
)
def test_anything_else_is_refused(text, message):
    with pytest.raises(Refusal, match=message):
        groups(text)
