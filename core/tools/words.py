"""Lists, counts and spells the words of a suffix index. Punctuation is left out."""

import numpy as np
import regex

from core.index.jit import Longs
from core.index.suffix_index import SuffixIndex
from core.text.censor import Censor
from core.text.plain import plain
from core.text.tokens import PLACEHOLDER, WORD

_EMOJI = regex.compile(r" ?(?:\p{Emoji_Presentation}|\p{Extended_Pictographic}\ufe0f|:[a-z0-9_+-]+:$)")
_NAME = regex.compile(r"\p{Lu}\p{Ll}{2}")
_STOP_SHARE, _STOP_USES = 0.004, 5  # of all words; and at least, or a short text would have no others
_SAMPLE = 8  # uses of a word, from which to tell how it is written


def commonest(model: SuffixIndex, most: int | None = None, *, emoji: bool = False) -> Longs:
    """Return the numbers of the words in the corpus, commonest first."""
    index, counts = model.index, model.word_counts()
    wanted = np.zeros(len(counts), bool)
    wanted[index.word_of[index.traits & WORD > 0]] = True
    if emoji:
        others = np.flatnonzero(~wanted[index.word_of] & (np.diff(index.spelling_at) > 2)).tolist()
        wanted[index.word_of[[token for token in others if is_emoji(model.token(token))]]] = True
    numbers = np.flatnonzero(wanted & (counts > 0))
    return numbers[np.argsort(-counts[numbers], kind="stable")[:most]]


def is_emoji(token: str) -> bool:
    return bool(_EMOJI.match(token))


def uses_by(model: SuffixIndex, speaker: int | None) -> Longs:
    """Return how often one speaker, or the whole corpus, uses each word."""
    index, counts = model.index, model.word_counts()
    if speaker is None:
        return counts.astype(np.int64)
    return np.bincount(index.word_of[index.tokens[index.rows[slice(*model.rows_of(speaker))]]], minlength=len(counts))


def written(model: SuffixIndex, words: Longs) -> list[str]:
    """Return each word's usual spelling in mid-line, where a capital means a name."""
    index, counts = model.index, model.word_counts()[words, None]
    at = index.rows[index.first_row[words, None] + counts * np.arange(_SAMPLE) // _SAMPLE]  # (words, sample)
    tokens = index.tokens[at]
    inside = index.traits[index.tokens[np.maximum(at - 1, 0)]] & WORD > 0
    votes = ((tokens[:, :, None] == tokens[:, None, :]) * (1 + _SAMPLE * inside[:, None, :]).astype(np.uint8)).sum(2)
    return [model.token(token).strip() for token in tokens[np.arange(len(words)), votes.argmax(1)].tolist()]


def stop_words(spelled: list[str], counts: np.ndarray) -> np.ndarray:
    """Return a mask of the words too common to say much, in any language. Capitalised names are exempt."""
    stop = counts > max(_STOP_SHARE * counts.sum(), _STOP_USES)
    stop[stop] = [not _NAME.match(spelled[at]) for at in np.flatnonzero(stop)]
    return np.asarray(stop)


def showable(word: str, censor: Censor) -> bool:
    """Whether Bray may show this word in a list or picture: it is not private, a link or blocked."""
    return PLACEHOLDER not in word and plain(word) == word and not censor.objects(word)
