"""One new line from an RNN: the best of its own paths and a few Markov lines, by the same checks and ranking."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import chain

import numpy as np

from core.corpora.speakers import merged
from core.engines.api import Candidate, Request, VoiceData
from core.engines.choose import length_and_staleness, passes_guard
from core.engines.hardware import Hardware
from core.engines.markov.compose import QUOTED
from core.engines.markov.speech import Drawn, draw_lines, effort_for, finished
from core.engines.rnn.lexicon import Lexicon
from core.engines.rnn.mixture import n_gram
from core.engines.rnn.network import Network
from core.engines.rnn.paths import Path, Predictors, draw_paths, surprisals
from core.engines.rnn.spelling import Spelling
from core.engines.rnn.weights import Weights, unpack
from core.index.costs import phrasing_cost
from core.index.guard import has_matched_marks
from core.index.held_out import ANYONE
from core.index.jit import Ints
from core.index.numbering import BOUNDARY
from core.index.suffix_index import SuffixIndex
from core.index.tokenized import Prompt
from core.style import SHORT_LINE
from core.text.names import name_key

PATHS = 24
_BATCHES = 3
_MARKOV_LINES = 6  # ranked against the network's own
# subtracted from a path's cost, since ranking mistakes the network's new phrases for rough joins
_NETWORK_DISCOUNT = 2.0
_FINALISTS = 12
_SCORED_TOKENS = 64  # of each finalist
_SURPRISAL_WEIGHT = 2.5  # cost per nat of a finalist's mean surprisal
_N_GRAM_BYTES = 200  # for each token, roughly: the corpus's tables and a few speakers'


class RnnSpeech:
    def __init__(
        self, data: bytes, model: SuffixIndex, speakers: Sequence[str], aliases: Mapping[str, str], hardware: Hardware
    ) -> None:
        """`model` and `speakers` are the corpus's as it is now, which may have grown since the training."""
        weights, tensors = unpack(data, Weights)
        self._model, self._hardware, self._mix = model, hardware, np.array(weights.mix)
        self._network = Network(weights.shape)
        self._network.load_state_dict(tensors)
        self._network.to(hardware.device)
        self._lexicon = Lexicon(weights.common, model, model.word_counts())
        self._spelling = Spelling(model)
        self._traits = model.index.traits[self._spelling.token_of]
        self._n_gram, self._speakers_n_gram = n_gram(model), lru_cache(8)(partial(n_gram, model))
        known = weights.speakers[: weights.shape.speakers - 1]
        now_called = merged(known, aliases)
        # Reversed, so that of two who have been merged, the one with more words is kept.
        numbers = {name_key(str(now_called[name])): number for number, name in reversed(list(enumerate(known, 1)))}
        self._speakers = [numbers.get(name_key(name), ANYONE) for name in speakers]
        self.nbytes = 2 * len(data) + _N_GRAM_BYTES * model.size

    def draw(self, voice: VoiceData, request: Request) -> Iterator[list[Candidate]]:
        """Yield batches of the network's lines, the first with a few Markov lines too.

        Then fall back to Markov alone.
        """
        by_markov = draw_lines(voice, request)
        first, style, begun = next(by_markov, None), request.style, Prompt(self._model, request.prompt)
        if style.about and begun.tokens:  # the network cannot write leftwards, so the Markov model begins the line
            if not first:
                return
            begun = Prompt(self._model, first.text[: first.prompt_end])
        by = self.predictors(voice.speaker)
        no_room = style.about and style.words and begun.words >= style.words
        markov_lines = list(self._markov_lines(voice, request, first))
        for own in () if no_room else self._lines(by, voice, request, begun):
            if not effort_for(self._model, style):  # greedy and very random lines are not ranked
                yield from ([line] for line in own)
            elif own or markov_lines:
                yield self._finalists(by, voice, request, own, markov_lines)
                markov_lines = []
        yield from ([line.candidate] for line in chain([first] if first else [], by_markov))

    def _markov_lines(self, voice: VoiceData, request: Request, first: Drawn | None) -> Iterator[Candidate]:
        if first and first.outcome != QUOTED and effort_for(self._model, request.style):
            seeds = ((request.seed + number * 2**48) % 2**63 for number in range(1, _MARKOV_LINES))
            others = (next(draw_lines(voice, request._replace(seed=seed)), None) for seed in seeds)
            yield from (line.candidate for line in (first, *others) if line and line.outcome != QUOTED)

    def predictors(self, speaker: int | None) -> Predictors:
        own = (self._network, self._hardware, self._lexicon, self._traits)
        if speaker is None:
            return Predictors(*own, ANYONE, (self._n_gram,), np.array([self._mix[0], self._mix[1:].sum()]))
        return Predictors(*own, self._speakers[speaker], (self._n_gram, self._speakers_n_gram(speaker + 1)), self._mix)

    def _lines(self, by: Predictors, voice: VoiceData, request: Request, prompt: Prompt) -> Iterator[list[Candidate]]:
        """Yield batches of paths that continue `prompt` and pass the guard, the likeliest first.

        Each batch has looser requirements than the last.
        """
        style = request.style
        random = np.random.default_rng(request.seed if style.temperature else 0)
        most, words = style.words_after(prompt.words), self._words(prompt.numbers)
        for batch in range(_BATCHES):
            # Greedy paths would all be the same, so only the first is, and the rest are there in case it copies.
            temperatures = np.full(PATHS, style.temperature) if style.temperature else np.linspace(0, 1 + batch, PATHS)
            fewest, lines = min(SHORT_LINE + 1, (most + 1) // 2) if batch == 0 else 1, []
            for path in _ranked(draw_paths(by, words, temperatures, most, random), greedy=not style.temperature):
                tokens = np.concatenate((prompt.numbers.clip(min=0), self._spelling.token_of[path.words]))
                matched = has_matched_marks(self._model.plain_index, tokens, 0 if style.about else len(prompt.tokens))
                if path.length >= fewest and (batch + 1 == _BATCHES or (matched and path.whole)):
                    rest = self._spelling.write(path.words, prompt.tokens, int(words[-1]) if len(words) else 0)
                    lines.append(Candidate(finished("".join(prompt.tokens) + rest, path.whole), tokens=tokens))
            yield [line for line in lines if passes_guard(voice, request, line)]  # or copies would fill the finalists

    def _finalists(
        self, by: Predictors, voice: VoiceData, request: Request, own: list[Candidate], markov_lines: list[Candidate]
    ) -> list[Candidate]:
        """Return the lowest-cost lines. The cost is phrasing, as for a Markov line, plus the network's surprisal."""
        model, lines = self._model, own + markov_lines
        tokens = [line.tokens for line in lines if line.tokens is not None]
        costs = np.array(
            [phrasing_cost(model.plain_index, *model.rows_of(voice.speaker), np.pad(one, 1)) for one in tokens]
        )
        costs[: len(own)] -= _NETWORK_DISCOUNT
        shared = [length_and_staleness(voice, request, line.text) for line in lines]
        finalists = (costs + shared).argsort(kind="stable")[:_FINALISTS]
        given = Prompt(model, "" if request.style.about else request.prompt).numbers
        rests = [np.append(self._words(tokens[at][len(given) :]), BOUNDARY)[:_SCORED_TOKENS] for at in finalists]
        surprises = surprisals(by, self._words(given), rests)
        return [
            lines[at]._replace(cost=float(costs[at] + _SURPRISAL_WEIGHT * surprise.mean()))
            for at, surprise in zip(finalists, surprises, strict=True)
        ]

    def _words(self, tokens: Ints) -> np.ndarray:
        return np.where(tokens < 0, -1, self._model.index.word_of[tokens])


def _ranked(paths: list[Path], greedy: bool) -> list[Path]:
    return paths[:greedy] + sorted(paths[greedy:], key=lambda path: -path.score)
