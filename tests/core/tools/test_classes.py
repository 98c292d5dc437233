from itertools import product

from core.index.suffix_index import SuffixIndex
from core.tools.classes import induce_classes

PARTS = [["cats", "dogs", "hens"], ["chased", "fed", "washed"], ["him", "her", "them"]]


def test_a_class_never_mixes_parts_of_speech():
    model = SuffixIndex.build([" ".join(words) for words in product(*PARTS)] * 2)
    classes = dict(zip(model.words(), induce_classes(model).tolist(), strict=True))
    found = [{classes[word] for word in part} for part in PARTS]
    assert sorted(map(tuple, found)) == [(1,), (2,), (3,)]
    assert classes[""] == 0


def test_one_word_is_enough():
    assert induce_classes(SuffixIndex.build(["Hi"])).tolist() in ([0, 1], [0, 2])
