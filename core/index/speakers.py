"""Builds a corpus's model with a voice for each speaker."""

from collections.abc import Mapping, Sequence

import numpy as np

from core.corpora.catalog import Speaker
from core.corpora.speakers import MAX_SPEAKERS, merged
from core.index.jit import Ints
from core.index.suffix_index import NOBODY, SuffixIndex


def build_voices(
    texts: Sequence[str], names: Sequence[str | None], aliases: Mapping[str, str], messages: Ints | None = None
) -> tuple[SuffixIndex, tuple[Speaker, ...], int]:
    """Return the model, its speakers with the most words first, and the number of words in all."""
    model = SuffixIndex.build(texts, messages)
    words_a_line = model.words_a_line()
    shown = merged(names, aliases)
    cast = {name: place for place, name in enumerate(dict.fromkeys(shown.values()))}  # None (no speaker) comes first
    places = {name: cast[target] for name, target in shown.items()}
    place_of_line = np.fromiter(map(places.__getitem__, names), np.int32, len(names))
    lines, words = np.bincount(place_of_line), np.bincount(place_of_line, words_a_line)
    ranked = 1 + np.argsort(-words[1:], kind="stable")[:MAX_SPEAKERS]
    if len(ranked):
        number_of_place = np.full(len(cast), NOBODY, np.int32)
        number_of_place[ranked] = np.arange(len(ranked))
        model = model.with_speakers(number_of_place[place_of_line], len(ranked))
    in_order = list(cast)
    speakers = tuple(Speaker(str(in_order[place]), int(lines[place]), int(words[place])) for place in ranked)
    return model, speakers, int(words_a_line.sum())
