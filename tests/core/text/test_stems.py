import pytest

from core.text.stems import inflections_in


@pytest.mark.parametrize(
    ("text", "phrase", "found"),
    [
        ("It is the end of the Ponies.", "pony", ["ponies"]),
        ("Los perros de la casa no ladran.", "perro", ["perros"]),
        ("Я гуляю с собакой.", "собака", ["собакой"]),
        ("Die roten Kirschen sind da.", "rote Kirsche", ["roten kirschen"]),
        ("It is the catalogue of the cattle.", "cat", []),
    ],
)
def test_a_phrase_is_found_as_the_text_inflects_it(text, phrase, found):
    assert list(inflections_in(text, [phrase])) == found
