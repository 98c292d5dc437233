import pytest

from core.index.reply_topic import ReplyTopic, known_topic
from core.index.suffix_index import SuffixIndex
from core.tools.neighbours import Neighbourhood
from core.tools.vocabulary import NO_FAMILY, Vocabulary

TEXTS = [
    ("The ponies ran to the pond and it is deep.", "pony", "ponies"),
    ("El perro de la casa no quiere que cantemos.", "perros", "perro"),
    ("Ich sehe die Häuser und das ist nicht alles.", "Häusern", "Häuser"),
    ("Я не знаю, что делать с собакой и в доме.", "собака", "собакой"),
]


@pytest.mark.parametrize(("line", "typed", "known"), TEXTS)
def test_a_word_finds_its_inflection_in_the_corpus_language(line, typed, known):
    index = SuffixIndex.build([line])
    assert known_topic(index, None, typed) == known
    assert ReplyTopic(index, f"{typed}?").topic(None, b"", lambda word: False)[0] == known
    assert Neighbourhood(index, None, Vocabulary(index)).family_of(typed) != NO_FAMILY


def test_a_word_that_only_begins_alike_is_no_inflection():
    assert known_topic(SuffixIndex.build([TEXTS[0][0]]), None, "ponder") == "ponder"
