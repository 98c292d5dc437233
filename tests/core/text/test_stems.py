import pytest

from core.text.censor import Censor
from core.text.slurs import MASK
from core.text.stems import inflections_in


@pytest.mark.parametrize(
    ("text", "phrase", "found"),
    [
        ("It is the end of the Ponies.", "pony", ["ponies"]),
        ("Los perros de la casa no ladran.", "perro", ["perros"]),
        ("Я гуляю с собакой.", "собака", ["собакой"]),
        ("Die roten Kirschen sind da.", "rote Kirsche", ["roten kirschen"]),
        ("Perros!", "perro", ["perros"]),
        ("I cater.", "cat", []),
        ("It is the catalogue of the cattle.", "cat", []),
    ],
)
def test_a_phrase_is_found_as_the_text_inflects_it(text, phrase, found):
    assert list(inflections_in(text, [phrase])) == found


def test_a_block_covers_a_words_inflections():
    censor = Censor(blocked=("perro",))
    assert censor.objects("No quiero perros en la casa.")
    assert censor.masked("El perro y los Perros, pero no el perrito.") == f"El {MASK} y los {MASK}, pero no el perrito."
