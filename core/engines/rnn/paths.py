"""Draws many continuations at once from the mixture of the network and the n-grams."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch

from core.engines.hardware import Hardware
from core.engines.rnn.lexicon import CLASSES, Lexicon
from core.engines.rnn.network import Network
from core.index.numbering import BOUNDARY
from core.index.smoothing import KneserNey
from core.style import SHORT_LINE
from core.text.tokens import APART, HIDDEN, STOP

# Weighing every word at every step would take time in proportion to the vocabulary. Each path draws this
# many words from the mixture instead, and the temperature decides among those.
_CANDIDATES = 12
# The likeliest words are the dullest ("I mean, you know"), and smoothing lets any word follow any other. So a word's
# merit is its log probability plus this many times the log of how much likelier its context makes it in the source.
_CONTEXT_WEIGHT = 2


class Path(NamedTuple):
    words: list[int]
    length: int  # in words, as a reader would count them
    score: float  # its words' mean merit
    whole: bool  # it ends as a sentence does


@dataclass(frozen=True)
class Predictors:
    network: Network
    hardware: Hardware
    lexicon: Lexicon
    traits: np.ndarray  # (words,)
    speaker: int
    n_grams: tuple[KneserNey, ...]
    mix: np.ndarray  # the network's weight, then each n-gram's


@torch.inference_mode()
def draw_paths(
    by: Predictors, prompt: np.ndarray, temperatures: np.ndarray, most: int, random: np.random.Generator, least: int = 0
) -> list[Path]:
    """Sample one path for each temperature, of `least` to `most` words. A word in `prompt` is -1 if unknown."""
    count, device = len(temperatures), by.hardware.device
    start = np.append(BOUNDARY, prompt)
    vectors, state = _read(by, prompt, count)
    contexts = [np.repeat(n_gram.contexts(start)[:, -1:], count, axis=1) for n_gram in by.n_grams]

    lines = np.tile(start[-1], (count, 1))  # (paths going, words so far + 1)
    going, lengths, scores = np.arange(count), np.zeros(count, int), np.zeros(count)
    enough = np.maximum(
        least, random.integers(min(most, SHORT_LINE + 1), max(most * 2 // 3, SHORT_LINE + 1) + 1, count)
    )
    paths: dict[int, Path] = {}
    while len(going):
        candidates, merits = _candidates(by, vectors, contexts, random)
        too_soon = (candidates == BOUNDARY) & (lengths < max(1, least))[:, None]
        private = by.traits[candidates] & HIDDEN == HIDDEN
        picked = _pick(merits, too_soon | private | _repeats(lines, candidates), temperatures[going], random)
        words, merit = (values[np.arange(len(going)), picked] for values in (candidates, merits))
        lengths, scores = lengths + (by.traits[words] & APART > 0), scores + merit
        lines = np.column_stack((lines, words))
        ended = (words == BOUNDARY) | ((by.traits[words] & STOP > 0) & (lengths >= enough[going]))
        over = (lengths > most) | (lines.shape[1] > 4 * most + 4)
        for row in np.flatnonzero(ended | over):
            said = lines[row, 1 : None if ended[row] and words[row] != BOUNDARY else -1].tolist()
            paths[going[row]] = Path(
                said, min(most, lengths[row]), scores[row] / (lines.shape[1] - 1), bool(ended[row])
            )
        on = ~(ended | over)
        going, lines, lengths, scores, words = going[on], lines[on], lengths[on], scores[on], words[on]
        if len(going):
            contexts = [
                n_gram.advance(context[:, on], words) for n_gram, context in zip(by.n_grams, contexts, strict=True)
            ]
            symbols = torch.from_numpy(by.lexicon.symbol_of[words]).to(device)
            vectors, state = by.network.step(symbols, by.speaker, state[..., torch.from_numpy(on).to(device), :])
    return [paths[number] for number in range(count)]


@torch.inference_mode()
def surprisals(by: Predictors, prompt: np.ndarray, lines: Sequence[np.ndarray]) -> list[np.ndarray]:
    """Return the surprisal of each line's words after the prompt.

    Only the network is used, since the n-grams have memorised the source.
    """
    words = np.zeros((max(map(len, lines)), len(lines)), np.int64)  # (time, lines)
    for column, line in zip(words.T, lines, strict=True):
        column[: len(line)] = line
    symbols = _symbols(by, words)
    first, state = _read(by, prompt, len(lines))
    rest, _ = by.network(symbols, torch.full_like(symbols, by.speaker), state)
    logs = by.network.logits(torch.cat((first[None], rest[:-1]))).log_softmax(-1).gather(-1, symbols[..., None])
    found = -logs[..., 0].cpu().numpy() - np.log(by.lexicon.share[words])
    return [column[: len(line)] for column, line in zip(found.T, lines, strict=True)]


def _read(by: Predictors, prompt: np.ndarray, count: int) -> tuple[torch.Tensor, torch.Tensor]:
    """Return the network's output and state after a prompt, repeated for `count` lines."""
    symbols = _symbols(by, np.append(BOUNDARY, prompt)[:, None])
    vectors, state = by.network(symbols, torch.full_like(symbols, by.speaker), by.network.blank_state(1, torch.float32))
    return vectors[-1].expand(count, -1), state.repeat(1, 1, 1, count, 1)


def _symbols(by: Predictors, words: np.ndarray) -> torch.Tensor:
    return torch.from_numpy(np.where(words < 0, CLASSES - 1, by.lexicon.symbol_of[words])).to(by.hardware.device)


def _candidates(
    by: Predictors, vectors: torch.Tensor, contexts: list[np.ndarray], random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Return (paths, candidates) words drawn from the mixture, and their merits."""
    shape = (len(vectors), _CANDIDATES)
    by_symbol = by.network.logits(vectors).softmax(-1)  # (paths, symbols)
    reach = by_symbol.cumsum(-1)
    points = torch.from_numpy(random.random(shape, np.float32)).to(reach.device) * reach[:, -1:]
    words = by.lexicon.draw(torch.searchsorted(reach, points).cpu().numpy(), random)
    source = np.searchsorted(np.cumsum(by.mix), random.random(shape))
    for number, (n_gram, context) in enumerate(zip(by.n_grams, contexts, strict=True), 1):
        words[source == number] = n_gram.draw(context[:, np.nonzero(source == number)[0]], random)
    symbols = torch.from_numpy(by.lexicon.symbol_of[words]).to(reach.device)
    chances = by.mix[0] * by_symbol.gather(1, symbols).cpu().numpy() * by.lexicon.share[words]
    by_n_grams = [n_gram.after(context[..., None], words) for n_gram, context in zip(by.n_grams, contexts, strict=True)]
    chances = chances + np.tensordot(by.mix[1:], by_n_grams, 1)
    context_gain = np.log(by_n_grams[0] / by.lexicon.frequency[words])
    return words, np.log(chances) + _CONTEXT_WEIGHT * context_gain


def _repeats(lines: np.ndarray, candidates: np.ndarray) -> np.ndarray:
    """Flag the candidates that could start a loop: the line's last word, and any word that has followed it before."""
    after_same = np.where(lines[:, :-1] == lines[:, -1:], lines[:, 1:], -2)
    return np.asarray((candidates[..., None] == after_same[:, None]).any(-1) | (candidates == lines[:, -1:]))


def _pick(merits: np.ndarray, barred: np.ndarray, temperatures: np.ndarray, random: np.random.Generator) -> np.ndarray:
    noise = _CONTEXT_WEIGHT * temperatures[:, None] * random.gumbel(size=merits.shape)
    return np.asarray((merits + noise - 1e4 * barred).argmax(1))
