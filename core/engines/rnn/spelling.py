"""The network predicts words without case or spacing. This writes them as the corpus would."""

import numpy as np

from core.index.jit import Ints
from core.index.numbering import BOUNDARY
from core.index.suffix_index import SuffixIndex
from core.text.tokens import APART, LOWER, STOP, WORD, traits


class Spelling:
    def __init__(self, model: SuffixIndex) -> None:
        self._model, index = model, model.index
        before, tokens, kinds = index.tokens[: model.size], index.tokens[1 : model.size + 1], len(index.traits)
        opening = (before == BOUNDARY) | (index.traits[before] & STOP > 0)
        at_start, within = (np.bincount(tokens[where], minlength=kinds) for where in (opening, ~opening))
        self._capitals = at_start[index.traits & LOWER > 0].sum() < at_start.sum() / 2
        # Each word's commonest token inside a sentence, where a capital means a name.
        ranked = np.lexsort((at_start, within, index.word_of))
        self.token_of: Ints = ranked[np.flatnonzero(np.diff(index.word_of[ranked], append=kinds))].astype(np.int32)
        # Whether words tend to follow each word without a space, as they do an opening quote.
        is_word, joined = index.traits[tokens] & WORD > 0, index.traits[tokens] & APART == 0
        self._joins = np.bincount(index.word_of[before[is_word]], 2 * joined[is_word] - 1, len(self.token_of)) > 0

    def write(self, words: list[int], after: list[str], last: int) -> str:
        """Return the text of `words`, to follow the tokens `after`, which end in the word `last`."""
        opening, pieces = not after or traits(after[-1]) & STOP > 0, []
        for word in words:
            token = self._model.token(self.token_of[word])
            if traits(token) & WORD:
                bare = token.lstrip()
                unspaced_script = traits(bare) & APART
                token = bare[0].upper() + bare[1:] if opening and self._capitals else bare
                token = token if unspaced_script or (last > BOUNDARY and self._joins[last]) else f" {token}"
                opening = False
            opening, last = opening or traits(token) & STOP > 0, word
            pieces.append(token)
        return "".join(pieces)
