import textwrap

import pytest

from tests.core.readers.uploads import read, said

STORY = """\
The clock had been missing for days when the vicar sent for Miss Thackery and Abel Dunmow.

“A clock does not climb down,” said Miss Thackery. “Somebody has helped it.”

“I locked the tower myself,” said Dunmow.

“And the key,” asked Miss Thackery, drawing off her muddy gloves, “is where?”

“Under the mat, Miss Thackery,” Dunmow replied.

“Then we need not look far.”

“I'm sorry, I didn't think,” he said.

The door still said “Closed for Repairs” in chalk. Abel Dunmow blushed.

Miss Thackery said, “We shall need a horse.

“It must be a patient one.”

“I can lend you mine!” cried Dunmow.

“Who will pay for my nettles?” called a voice.
"""
SPEECHES = [
    ("Miss Thackery", "A clock does not climb down. Somebody has helped it."),
    ("Dunmow", "I locked the tower myself."),
    ("Miss Thackery", "And the key, is where?"),
    ("Dunmow", "Under the mat, Miss Thackery."),
    ("Miss Thackery", "Then we need not look far."),
    ("Dunmow", "I'm sorry, I didn't think."),
    ("Miss Thackery", "We shall need a horse."),
    ("Miss Thackery", "It must be a patient one."),
    ("Dunmow", "I can lend you mine!"),
]


def speeches(text):
    return [(speaker, words) for speaker, words in said(text) if speaker]


@pytest.mark.parametrize("marks", ["“”", '""', "‘’", "''", "`'", "«»", "»«", "„“"])
def test_speech_goes_to_whoever_the_tags_and_turns_point_to(marks):
    assert speeches(STORY.translate(str.maketrans("“”", marks))) == SPEECHES


def test_paragraphs_are_found_by_their_indents():
    rows = (textwrap.fill(paragraph, 44, initial_indent="    ") for paragraph in STORY.split("\n\n"))
    assert speeches("\n".join(rows)) == SPEECHES


def test_narration_and_unknown_speakers_stay_as_prose():
    prose = [text for speaker, text in said(STORY) if not speaker]
    assert prose[1:] == [
        "Miss Thackery asked, drawing off her muddy gloves.",
        "The door still said “Closed for Repairs” in chalk.",
        "Abel Dunmow blushed.",
        "“Who will pay for my nettles?” called a voice.",
    ]


def test_a_characters_other_names_are_kept():
    assert read(STORY).other_names == [("Dunmow", "Abel Dunmow")]


def test_the_narrator_is_named_by_what_others_call_them():
    story = "“Come here, Marsh,” said Vale.\n\n“I am busy, Vale,” I answered.\n\n" * 4
    assert set(speeches(story)) == {("Vale", "Come here, Marsh."), ("Marsh", "I am busy, Vale.")}


@pytest.mark.parametrize(
    ("exchange", "second"),
    [
        ("— Viens ici, dit Anna.\n\n— Non, répondit Boris, je dors.", "Non, je dors."),
        ("« Viens ici, dit Anna. »\n\n« Non, répondit Boris, je dors. »", "Non, je dors."),
        ("—Ven aquí —dijo Anna.\n\n—No —respondió Boris—. Tengo sueño.", "No. Tengo sueño."),
        ("— Иди сюда, — сказала Anna.\n\n— Нет, — ответил Boris. — Я сплю.", "Нет. Я сплю."),
        ("»Komm her«, sagte Anna.\n\n»Nein«, brummte Boris, »ich schlafe.«", "Nein, ich schlafe."),
    ],
)
def test_other_languages_mark_and_tag_speech_in_their_own_ways(exchange, second):
    found = speeches(f"{exchange}\n\n" * 4)
    assert [speaker for speaker, _ in found] == ["Anna", "Boris"] * 4
    assert found[1][1] == second


def test_an_action_beside_a_speech_shows_who_speaks():
    story = (
        "Mara kicked the door. “You are late.”\n\n“Traffic,” Jonah said.\n\n“On a boat?”\n\n"
        "Jonah shrugged. “There were geese.”\n\n“Geese,” Mara said.\n\n“Many of them, Mara.”"
    )
    assert [name for name, _ in speeches(story)] == ["Mara", "Jonah"] * 3


def test_an_article_that_quotes_people_has_no_cast():
    article = (
        '"Sales are up," said Ms Vale.\n\nThe firm makes kettles.\n\n"We doubt it," said Mr Marsh.\n\nShares fell.\n\n'
    )
    assert speeches(article * 4) == []


def test_format_prose_leaves_a_novel_whole():
    assert said(STORY, format="prose")[1] == (None, "“A clock does not climb down,” said Miss Thackery.")
