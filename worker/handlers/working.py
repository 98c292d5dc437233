"""The jobs behind `!tokens` and `!score`."""

from itertools import islice

import numpy as np

from core.engines.api import Inspectable, Request
from core.engines.specs import TRANSFORMER
from core.errors import Refusal
from core.index.numbering import BOUNDARY
from core.jobs.working import Score, Scored, Tokenize, Tokens
from core.text.plain import plain
from core.text.tokens import tokenize as split
from core.text.tokens import words_of
from core.tools.counts import word_numbers
from core.tools.words import showable, written
from worker.corpus.explaining import given_rows
from worker.corpus.loaded_voice import LoadedVoice, with_loaded_voice
from worker.corpus.n_grams import END, ChosenModel, counts_of
from worker.corpus.tool_inputs import typed

_COMMONEST, _CANDIDATES = 20, 80  # the `Censor` may drop some
_MOST_SCORED = 60  # tokens


@with_loaded_voice
def tokenize(job: Tokenize, loaded: LoadedVoice) -> Tokens:
    text = _text(job, loaded)
    if job.engine == TRANSFORMER.name and not text:
        raise Refusal("Give me some words to split. Try: !tokens unbelievably --engine transformer")
    if job.run_on == TRANSFORMER.name:
        pieces = _inspectable(loaded).pieces(text)
        return Tokens(pieces, len(pieces), len(set(pieces)))
    counts = counts_of(loaded, loaded.speaker)
    if tokens := split(text):
        uses = [int(counts.uses[word]) if word >= 0 else 0 for word in word_numbers(loaded.index, tokens)]
        return Tokens(list(zip(map(str.strip, tokens), uses, strict=True)), len(tokens), len(set(words_of(tokens))))
    best = np.argsort(-counts.uses, kind="stable")[:_CANDIDATES]
    best = best[(best != BOUNDARY) & (counts.uses[best] > 0)]
    rows = zip(written(loaded.index, best), counts.uses[best].tolist(), strict=True)
    shown = (row for row in rows if showable(row[0], job.origin.censor))
    return Tokens(list(islice(shown, _COMMONEST)), counts.tokens, counts.vocabulary - 1)


@with_loaded_voice
def score(job: Score, loaded: LoadedVoice) -> Scored:
    text = _text(job, loaded)
    if job.run_on == TRANSFORMER.name:
        return _score_pieces(job, loaded, text)
    tokens, model = split(text), ChosenModel(loaded, job.method)
    _check_length(len(tokens))
    words, labels = [*model.numbers(tokens), BOUNDARY], [*map(str.strip, tokens), END]
    rows = list(zip(labels, model.probabilities(words), strict=True))
    if not job.method.explain:
        return Scored(rows)
    working = (
        model.working([BOUNDARY, *words[:at]], ["", *tokens[:at]], *row)
        for at, row in enumerate(zip(words, labels, strict=True))
    )
    return Scored(rows, (model.summary(), *working))


def _score_pieces(job: Score, loaded: LoadedVoice, text: str) -> Scored:
    engine = _inspectable(loaded)
    pieces = [piece for piece, _ in engine.pieces(text)]
    _check_length(len(pieces))
    request = Request(persona=job.persona or loaded.voice.persona, censor=job.origin.censor)
    rows = list(zip([*pieces, END], engine.probabilities(loaded, request, text), strict=True))
    return Scored(rows, given_rows(engine.given(loaded, request)) if job.method.explain else ())


def _text(job: Tokenize | Score, loaded: LoadedVoice) -> str:
    text = " ".join(plain(typed(job, loaded)).split())
    if job.origin.censor.objects(text):  # the gate would not know a phrase that is spread over rows
        raise Refusal("That is blocked here. Try other words.")
    return text


def _check_length(tokens: int) -> None:
    if not 0 < tokens <= _MOST_SCORED:
        raise Refusal(f"I score 1 to {_MOST_SCORED} tokens at a time, and that has {tokens:,}.")


def _inspectable(loaded: LoadedVoice) -> Inspectable:
    if not isinstance(engine := loaded.engine, Inspectable):
        raise Refusal("This transformer cannot show its working.")
    return engine
