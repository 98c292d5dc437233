"""The job behind `!predict`."""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from core.errors import Refusal
from core.index.numbering import BOUNDARY
from core.index.smoothing import Floats, Ids
from core.index.suffix_index import SuffixIndex
from core.jobs.predict import Guess, Predict, Predicted
from core.text.censor import Censor
from core.text.plain import plain
from core.text.tokens import tokenize
from core.tools.guessing import blank_words
from core.tools.passage import Passage
from core.tools.scoring import Scorer
from core.tools.words import showable, written
from worker.corpus.loaded_voice import LoadedVoice, with_loaded_voice
from worker.corpus.n_grams import END, ChosenModel
from worker.corpus.tool_inputs import grammar_of, spellings, typed, voice_meant

if TYPE_CHECKING:
    from core.tools.pictures.tree import Branch

_BLANK, _TYPED_BLANK = "___", re.compile(r"(?:\\?[_＿]){2,}")
_MOST_BLANKS = 4
_LISTED, _LISTED_OF_SEVERAL = 8, 4
_BRANCHES = (4, 2, 2)  # at each depth of a tree; it has fewer levels than the words that may be copied from a chat
_LEAST_BRANCH_SHARE = 0.1  # of the likeliest sibling's probability; a less likely branch is left off
_LONGEST = 40  # characters of a word


@with_loaded_voice
def predict(job: Predict, loaded: LoadedVoice) -> Predicted:
    censor, model = job.origin.censor, ChosenModel(loaded, job.method)
    passage = Passage(_TYPED_BLANK.sub(f" {_BLANK} ", plain(typed(job, loaded))), grammar_of(loaded))
    blanks, unknown = [at for at, token in enumerate(passage.tokens) if token == _BLANK], passage.unknown()
    if len(blanks) > _MOST_BLANKS:
        raise Refusal(f"I fill {_MOST_BLANKS} blanks at most. Send the text in parts.")
    if blanks and job.tree:
        raise Refusal("--tree draws what comes next, so it takes no blank. Leave out one or the other.")
    if blanks and model.added is not None:
        raise Refusal(
            f"--smoothing {job.method.smoothing} gives the next word, and fills no blank. End the text there."
        )
    words, tokens, picture = passage.words, passage.tokens, b""
    if blanks:
        offers = _fill(model.scorer, passage, blanks, censor)
    else:
        before = censor.masked(" ".join(passage.text.split()))
        if model.is_plain:  # the text is one line, as in a sum by hand
            tokens = ["", *tokenize(" ".join(passage.text.split()))]
            words = np.array([BOUNDARY, *model.numbers(tokens[1:])], np.int64)
        offers = [list(islice(_offered(loaded.index, *model.next_words(words), before, "", censor), _LISTED))]
        if job.tree and offers[0]:
            from core.tools.pictures.tree import draw_tree  # matplotlib takes half a second to load

            picture = draw_tree(before, branches(loaded.index, model.next_words, words, before, censor))
    if not all(offers) and model.added == 0:
        raise Refusal(
            f"{loaded.voice.name} never goes on from that context, so with no smoothing every word scores 0. "
            "Try a lower --order, or --smoothing add-one"
        )
    if not all(offers):
        raise Refusal(f"{loaded.voice.name} knows no word to offer. An admin can add text with !train.")
    working = [model.summary()] if job.method.explain else []
    for at, offered in zip(blanks or [len(words)], offers, strict=True) if working else ():
        working += [model.working(words[:at].tolist(), tokens[:at], word, guess.word) for word, guess in offered]
    guesses = [[guess for _, guess in offered] for offered in offers]
    meant = voice_meant(job, loaded, unknown)
    return Predicted(guesses, spellings(job, loaded, unknown), meant, picture, tuple(working))


def _fill(scorer: Scorer, passage: Passage, blanks: list[int], censor: Censor) -> list[list[tuple[int, Guess]]]:
    """Return guesses for each blank, left to right. Each is filled with its best word before the next."""
    guesses = []
    for at in blanks:
        before, after = (censor.masked(" ".join(part)) for part in (passage.tokens[:at], passage.tokens[at + 1 :]))
        offered = _offered(scorer.grammar.model, *blank_words(scorer, passage, at), before, after, censor)
        best = list(islice(offered, _LISTED if len(blanks) == 1 else _LISTED_OF_SEVERAL))
        if best:
            passage.words[at], passage.tokens[at] = best[0][0], best[0][1].word
        guesses.append(best)
    return guesses


def branches(
    index: SuffixIndex,
    next_words: Callable[[Ids], tuple[Ids, Floats]],
    words: Ids,
    before: str,
    censor: Censor,
    probability: float = 1,
    depth: int = 0,
) -> list[Branch]:
    """Return the tree of likely next words. `before` is `words` as text, and `probability` is that of reaching them."""
    from core.tools.pictures.tree import Branch

    found: list[Branch] = []
    for word, guess in islice(_offered(index, *next_words(words), before, "", censor), _BRANCHES[depth]):
        path, children = probability * guess.probability, []
        if depth and found and path < _LEAST_BRANCH_SHARE * found[0].probability:
            break
        if depth + 1 < len(_BRANCHES) and word != BOUNDARY:
            children = branches(
                index, next_words, np.append(words, word), f"{before} {guess.word}", censor, path, depth + 1
            )
        found.append(Branch(guess.word, path, children))
    return found


def _offered(
    index: SuffixIndex, words: Ids, probabilities: Floats, before: str, after: str, censor: Censor
) -> Iterator[tuple[int, Guess]]:
    """Yield the guesses that may be shown between `before` and `after`, which are already masked."""
    spelled = written(index, words)
    for word, text, probability in zip(words.tolist(), spelled, probabilities.tolist(), strict=True):
        if word == BOUNDARY:
            yield word, Guess(END, probability)
        elif len(text) <= _LONGEST and showable(text, censor) and not censor.objects(f"{before} {text} {after}"):
            yield word, Guess(text, probability)
