"""An n-gram model over word classes, which predicts the kind of the next word in contexts that the corpus lacks."""

from typing import Self

import numpy as np

from core.index.numbering import BOUNDARY
from core.index.rows import sort_rows
from core.index.smoothing import Floats, Ids, KneserNey, length_for
from core.index.suffix_index import SuffixIndex
from core.text.tokens import STOP, traits, words_of
from core.tools.classes import induce_classes, word_shape, word_shapes

_USUAL_LENGTH = 5
_BYTES_A_LEVEL = 20  # for each token, roughly


class NGram:
    """Kneser-Ney probabilities, as a `Predictor`."""

    def __init__(self, table: KneserNey, nbytes: int = 0) -> None:
        self._table, self.nbytes = table, nbytes

    @classmethod
    def of(cls, model: SuffixIndex, speaker: int | None = None, length: int = _USUAL_LENGTH) -> Self:
        low, high = model.rows_of(speaker)
        if (most := length_for(high - low)) < _USUAL_LENGTH:
            length = min(length, most)
        return cls(KneserNey(model, length, speaker), _BYTES_A_LEVEL * length * (high - low))

    def __call__(self, before: Ids, after: Ids) -> Floats:
        ends = self._table.contexts(before.ravel())[:, before.shape[1] - 1 :: before.shape[1]]  # (levels, places)
        contexts = [np.repeat(ends[..., None], after.shape[1], axis=2)]
        for offset in range(after.shape[2] - 1):
            contexts.append(self._table.advance(contexts[-1], after[..., offset]))
        return self._table.after(np.stack(contexts, axis=-1), after)


class Grammar:
    """A `Predictor` over word classes. An unknown word is numbered with the negated class that its shape suggests."""

    def __init__(self, model: SuffixIndex) -> None:
        self.model, index, counts = model, model.index, model.word_counts()
        self.class_of = classes = induce_classes(model)  # (words,)
        count, self.frequency = int(classes.max()) + 1, np.maximum(counts, 0.5) / model.size  # (words,)
        self._share = self.frequency / np.bincount(classes, self.frequency)[classes]  # (words,) share of its class
        text = classes[index.word_of][index.tokens[: model.size + 1]]
        rows, first_row = sort_rows(text[:-1], count)
        by_class = index._replace(word_of=classes[index.word_of], rows=rows, first_row=first_row)
        self._n_gram = NGram.of(SuffixIndex(by_class._asdict()), length=4)
        pairs = np.bincount(text[:-1] * count + text[1:], minlength=count**2).reshape(count, count) + 0.1
        # (classes, classes) how much likelier than by chance one follows the other
        self.attraction = pairs * pairs.sum() / np.outer(pairs.sum(1), pairs.sum(0))
        shapes = word_shapes(model)
        # Each shape takes the class of its rarest word (written last), which an unknown word resembles most.
        self._class_by_shape = {shapes[word]: int(classes[word]) for word in np.argsort(-counts).tolist() if word}
        self._commonest_class = int(np.bincount(classes[1:]).argmax())
        after_stops = index.tokens[1 + np.flatnonzero((index.traits & STOP > 0)[index.tokens[: model.size]])]
        ends = (after_stops == BOUNDARY).sum()
        self.by_sentence = bool(ends >= 3 * (len(after_stops) - ends))  # a sentence per line, as in prose, not scripts
        self.nbytes = self._n_gram.nbytes + 20 * len(counts)

    def number(self, token: str) -> int:
        found = self.model.look_up(token)
        if found >= 0:
            return int(self.model.index.word_of[found])
        return -self._class_by_shape.get(word_shape(words_of([token])[0], traits(token)), self._commonest_class)

    def classes(self, words: Ids) -> Ids:
        return np.where(words < 0, -words, self.class_of[words.clip(min=0)])

    def __call__(self, before: Ids, after: Ids) -> Floats:
        share = np.where(after < 0, self._share.min(), self._share[after.clip(min=0)])
        return np.asarray(self._n_gram(self.classes(before), self.classes(after)) * share)
