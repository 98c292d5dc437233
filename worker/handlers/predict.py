"""The job behind `!predict`."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from core.errors import Refusal
from core.index.numbering import BOUNDARY
from core.index.smoothing import Floats, Ids
from core.jobs.predict import Guess, Predict, Predicted
from core.text.censor import Censor
from core.text.plain import plain
from core.tools.guessing import blank_words, next_words
from core.tools.passage import Passage
from core.tools.scoring import Scorer
from core.tools.words import showable, written
from worker.corpus.loaded_voice import LoadedVoice, with_loaded_voice
from worker.corpus.tool_inputs import scorer_of, spellings, typed, voice_meant

if TYPE_CHECKING:
    from core.tools.pictures.tree import Branch

_BLANK, _TYPED_BLANK = "___", re.compile(r"(?:\\?[_＿]){2,}")
_MOST_BLANKS = 4
_LISTED, _LISTED_OF_SEVERAL = 8, 4
_BRANCHES = (4, 2, 2)  # at each depth of a tree; it has fewer levels than the words that may be copied from a chat
_LEAST_BRANCH_SHARE = 0.1  # of the likeliest sibling's probability; a less likely branch is left off
_LONGEST = 40  # characters of a word
_END = "(end)"


@with_loaded_voice
def predict(job: Predict, loaded: LoadedVoice) -> Predicted:
    censor, scorer = job.origin.censor, scorer_of(loaded)
    passage = Passage(_TYPED_BLANK.sub(f" {_BLANK} ", plain(typed(job, loaded))), scorer.grammar)
    blanks, unknown = [at for at, token in enumerate(passage.tokens) if token == _BLANK], passage.unknown()
    if len(blanks) > _MOST_BLANKS:
        raise Refusal(f"I fill {_MOST_BLANKS} blanks at most. Send the text in parts.")
    if blanks and job.tree:
        raise Refusal("--tree draws what comes next, so it takes no blank. Leave out one or the other.")
    guesses, picture = _fill(scorer, passage, blanks, censor), b""
    if not blanks:
        before = censor.masked(" ".join(passage.text.split()))
        offered = _offered(scorer, *next_words(scorer, passage.words), before, "", censor)
        guesses = [[guess for _, guess in islice(offered, _LISTED)]]
        if job.tree and guesses[0]:
            from core.tools.pictures.tree import draw_tree  # matplotlib takes half a second to load

            picture = draw_tree(before, branches(scorer, passage.words, before, censor))
    if not all(guesses):
        raise Refusal(f"{loaded.voice.name} knows no word to offer. An admin can add text with !train.")
    return Predicted(guesses, spellings(job, loaded, unknown), voice_meant(job, loaded, unknown), picture)


def _fill(scorer: Scorer, passage: Passage, blanks: list[int], censor: Censor) -> list[list[Guess]]:
    """Return guesses for each blank, left to right. Each is filled with its best word before the next."""
    guesses = []
    for at in blanks:
        before, after = (censor.masked(" ".join(part)) for part in (passage.tokens[:at], passage.tokens[at + 1 :]))
        offered = _offered(scorer, *blank_words(scorer, passage, at), before, after, censor)
        best = list(islice(offered, _LISTED if len(blanks) == 1 else _LISTED_OF_SEVERAL))
        if best:
            passage.words[at], passage.tokens[at] = best[0][0], best[0][1].word
        guesses.append([guess for _, guess in best])
    return guesses


def branches(
    scorer: Scorer, words: Ids, before: str, censor: Censor, probability: float = 1, depth: int = 0
) -> list[Branch]:
    """Return the tree of likely next words. `before` is `words` as text, and `probability` is that of reaching them."""
    from core.tools.pictures.tree import Branch

    found: list[Branch] = []
    for word, guess in islice(_offered(scorer, *next_words(scorer, words), before, "", censor), _BRANCHES[depth]):
        path, children = probability * guess.probability, []
        if depth and found and path < _LEAST_BRANCH_SHARE * found[0].probability:
            break
        if depth + 1 < len(_BRANCHES) and word != BOUNDARY:
            children = branches(scorer, np.append(words, word), f"{before} {guess.word}", censor, path, depth + 1)
        found.append(Branch(guess.word, path, children))
    return found


def _offered(
    scorer: Scorer, words: Ids, probabilities: Floats, before: str, after: str, censor: Censor
) -> Iterator[tuple[int, Guess]]:
    """Yield the guesses that may be shown between `before` and `after`, which are already masked."""
    spelled = written(scorer.grammar.model, words)
    for word, text, probability in zip(words.tolist(), spelled, probabilities.tolist(), strict=True):
        if word == BOUNDARY:
            yield word, Guess(_END, probability)
        elif len(text) <= _LONGEST and showable(text, censor) and not censor.objects(f"{before} {text} {after}"):
            yield word, Guess(text, probability)
