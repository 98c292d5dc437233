"""One new line from an RNN: the best of its own paths and a few Markov lines, by the same checks and ranking."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import chain

import numpy as np

from core.corpora.speakers import merged
from core.engines.hardware import Hardware
from core.engines.markov.speech import Prompt, Utterance, effort_for, finished, speak
from core.engines.rnn.lexicon import Lexicon
from core.engines.rnn.mixture import n_gram
from core.engines.rnn.network import Network
from core.engines.rnn.paths import Path, Predictors, draw_paths, surprisals
from core.engines.rnn.spelling import Spelling
from core.engines.rnn.weights import Weights, unpack
from core.index.costs import line_cost
from core.index.guard import passes_guard
from core.index.held_out import ANYONE
from core.index.jit import Ints
from core.index.numbering import BOUNDARY
from core.index.recent import hashes_in
from core.index.suffix_index import SuffixIndex
from core.style import SHORT_LINE, Style
from core.text.names import name_key
from core.text.tokens import APART

PATHS = 24
_BATCHES = 3
_RIVALS = 6  # Markov lines
_ALLOWANCE = 2.0  # off a path's cost: the network goes beyond the source's phrases, which ranking takes for rough joins
_FINALISTS = 12
_READ = 64  # tokens of each
_SURPRISE = 2.5  # for their mean surprisal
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

    def __call__(
        self,
        speaker: int | None,
        prompt: Prompt,
        style: Style,
        seed: int,
        *,
        never_quote: bool = False,
        recent: bytes = b"",
        unwanted: Callable[[str], bool] | None = None,
    ) -> Utterance | None:
        by_markov = partial(
            speak, self._model, speaker, prompt, style, never_quote=never_quote, recent=recent, unwanted=unwanted
        )
        first, begun, members = by_markov(seed), prompt, len(prompt.tokens)  # the copy guard may overlook a member's
        if style.about and members:  # the network cannot write leftwards, so the Markov model begins the line
            if not first:
                return None
            begun, members = Prompt(self._model, first.text[: first.prompt_end]), 0
            if style.words and begun.words >= style.words:
                return first
        by = self.predictors(speaker)
        drawn = self._lines(by, self._model.rows_of(speaker), begun, members, style, seed, never_quote)
        batches = ([line for line in batch if not (unwanted and unwanted(line.text))] for batch in drawn)
        if not effort_for(self._model, style):
            return next(chain.from_iterable(batches), first)
        rivals = []
        if first and not (first.quoted or first.unwanted):
            others = (by_markov((seed + number * 2**48) % 2**63) for number in range(1, _RIVALS))
            rivals = [first, *(line for line in others if line and not (line.quoted or line.unwanted))]
        own = next(batches) if rivals else next(filter(None, batches), [])
        return self._best(by, speaker, prompt, style, recent, own, rivals) if own or rivals else first

    def predictors(self, speaker: int | None) -> Predictors:
        own = (self._network, self._hardware, self._lexicon, self._traits)
        if speaker is None:
            return Predictors(*own, ANYONE, (self._n_gram,), np.array([self._mix[0], self._mix[1:].sum()]))
        return Predictors(*own, self._speakers[speaker], (self._n_gram, self._speakers_n_gram(speaker + 1)), self._mix)

    def _lines(
        self,
        by: Predictors,
        rows: tuple[int, int],
        prompt: Prompt,
        members: int,
        style: Style,
        seed: int,
        never_quote: bool,
    ) -> Iterator[list[Utterance]]:
        """Batches of the paths that pass the checks, each with the likeliest first, and each asking less."""
        random = np.random.default_rng(seed if style.temperature else 0)
        most, words = style.words_after(prompt.words), self._words(prompt.numbers)
        for batch in range(_BATCHES):
            # Greedy paths would all be the same, so only the first is, and the rest are there in case it copies.
            heats = np.full(PATHS, style.temperature) if style.temperature else np.linspace(0, 1 + batch, PATHS)
            fewest, passed = min(SHORT_LINE + 1, (most + 1) // 2) if batch == 0 else 1, []
            for path in _ranked(draw_paths(by, words, heats, most, random), greedy=not style.temperature):
                line = np.concatenate((prompt.numbers.clip(min=0), self._spelling.token_of[path.words]))
                allowed, matched = passes_guard(
                    self._model.plain_index, *rows, line, members, SHORT_LINE if never_quote else 0
                )
                if path.length >= fewest and allowed and (batch + 1 == _BATCHES or (matched and path.whole)):
                    rest = self._spelling.write(path.words, prompt.tokens, int(words[-1]) if len(words) else 0)
                    passed.append(Utterance(finished("".join(prompt.tokens) + rest, path.whole), False, line))
            yield passed

    def _best(
        self,
        by: Predictors,
        speaker: int | None,
        prompt: Prompt,
        style: Style,
        recent: bytes,
        own: list[Utterance],
        rivals: list[Utterance],
    ) -> Utterance:
        """The cheapest by the Markov engine's ranking, once the network's surprise is added."""
        model, most, lines = self._model, style.words_after(prompt.words), own + rivals
        price = partial(line_cost, model.plain_index, *model.rows_of(speaker), most, hashes_in(recent))
        lengths = (np.count_nonzero(model.index.traits[line.tokens] & APART) - prompt.words for line in lines)
        costs = np.array([price(np.pad(line.tokens, 1), int(size)) for line, size in zip(lines, lengths, strict=True)])
        costs[: len(own)] -= _ALLOWANCE
        finalists = costs.argsort(kind="stable")[:_FINALISTS]
        given = prompt.numbers[: 0 if style.about else None]
        rests = [np.append(self._words(lines[at].tokens[len(given) :]), BOUNDARY)[:_READ] for at in finalists]
        surprises = np.array([each.mean() for each in surprisals(by, self._words(given), rests)])
        return lines[int(finalists[(costs[finalists] + _SURPRISE * surprises).argmin()])]

    def _words(self, tokens: Ints) -> np.ndarray:
        return np.where(tokens < 0, -1, self._model.index.word_of[tokens])


def _ranked(paths: list[Path], greedy: bool) -> list[Path]:
    return paths[:greedy] + sorted(paths[greedy:], key=lambda path: -path.score)
