"""Generates whole lines and keeps the best, relaxing its requirements when attempts keep failing."""

import numpy as np

from core.engines.markov.draw import Walk, any_rare_word, uniform
from core.engines.markov.grow import grow_left, grow_right
from core.index.costs import REPEAT, CostParams, cost, natural_length
from core.index.guard import LONGEST_RUN, balanced, faults, reveals
from core.index.jit import Bytes, Ints, kernel, step
from core.index.numbering import BOUNDARY, UNKNOWN
from core.index.recent import HASH_COUNT, Hashes, mark_stale
from core.index.rows import DEPTH, Arrays, Index
from core.style import SHORT_LINE

NEW, LAST_RESORT, QUOTED, NOTHING = 0, 1, 2, 3  # outcomes: see `Candidate`

# Each round has looser requirements than the one before:
# (attempts, fewest words, tokens drawn without a choice before the context may shrink to one word)
_ROUNDS = ((24, SHORT_LINE + 1, 12), (24, 4, 3), (48, 1, 0), (48, 1, 0), (8, 1, 10_000))
_LAST_RESORT_ROUND = 3  # from this round on a line may stop short or leave a bracket open
_QUOTING_ROUND = 4
_TOKENS_A_WORD = 4
_COASTING = 0.7  # see `Walk`; ranking rejects lines with many joins, and searching for joins is most of the work
_BORROWING = 0.3
_SMALL_VOICE = 10_000  # tokens
_LEFTWARD_EFFORT = 2  # effort per token added on the left, where coasting is not possible


@kernel
def compose(
    arrays: Arrays,
    counts: Ints,
    low: int,
    high: int,
    prompt: Ints,
    typed: Ints,
    about: bool,
    order: int,
    temperature: float,
    most_words: int,
    never_quote: bool,
    seed: int,
    effort: int,
    recent: Hashes,
    trace: Ints,
) -> tuple[Ints, Bytes, int, int, bool]:
    """Return the tokens, the text around the prompt, where in it the prompt goes, the outcome, and whether it is whole.

    `prompt` is `typed` with UNKNOWN for each word that the line must not be drawn from. `most_words` leaves the prompt
    out. With `about`, the text includes the prompt's first token, if known. `effort` is how many tokens to draw in
    search of a better line. With none, the first acceptable line is taken.

    `trace` is empty, or zeros to be filled for `traced_costs`: the number of attempts, the number of places used after
    these two, and each finished line as its words, its length, where its prompt begins, and its tokens.
    """
    index = Index(*arrays)
    room = _TOKENS_A_WORD * most_words + DEPTH
    line = np.zeros(2 * room + len(prompt) + 2, np.int32)
    scratch = np.empty(len(line), np.int32)
    random = np.empty(1, np.uint64)
    random[0] = seed
    after = room + len(prompt)
    coasting = _COASTING if effort else 0.0
    borrowing = _BORROWING if effort and low and not never_quote and high - low < _SMALL_VOICE else 0.0
    params = _cost_params(Walk(low, high, 1.0, 0.0, 0.0, line, counts, random), most_words, recent, effort > 0, scratch)
    best, least = (np.empty(0, np.int32), np.empty(0, np.uint8), 0, NOTHING, False), np.inf
    for phase in range(_QUOTING_ROUND if never_quote else len(_ROUNDS)):
        attempts, fewest, patience = _ROUNDS[phase]
        attempt, left = 0, effort if phase < _LAST_RESORT_ROUND else 0
        while left > 0 or (attempt < attempts and least == np.inf):
            # At a low temperature every attempt fails the same way, so raise it gradually.
            heat = max(temperature, min(1.0, (phase * attempts + attempt) / 64)) if least == np.inf else temperature
            walk = Walk(low, high, heat, 0.0 if phase else coasting, borrowing, line, counts, random)
            # In a chat, a prompt may lead only to private words. Then it is treated as words that the corpus lacks.
            stuck = never_quote and phase >= _LAST_RESORT_ROUND - 1 and attempt % 2 == 1
            for at in range(len(prompt)):
                line[room + at] = any_rare_word(index, walk) if stuck or prompt[at] == UNKNOWN else prompt[at]
            line[room - 1] = BOUNDARY
            start, used, whole = room, 0, True
            if about:
                start, used, whole = grow_left(index, walk, room, after, order, patience, most_words)
            attempt, left = attempt + 1, left - 1 - (after - room) - _LEFTWARD_EFFORT * (room - start)
            if len(trace):
                trace[0] += 1
            if not whole and phase < _LAST_RESORT_ROUND:
                continue
            end, count, whole = grow_right(index, walk, start, after, order, patience, most_words - used, phase > 0)
            line[end], left = BOUNDARY, left - (end - after)
            if used + count < min(fewest, (most_words + 1) // 2) and phase < _QUOTING_ROUND:
                continue
            if phase < _LAST_RESORT_ROUND and not (whole and balanced(index, line, start, end)):
                continue
            if len(trace):
                _record(trace, line, start, room, end, used + count)
            price = cost(index, params, line, start, end, used + count, least) if effort else 0.0
            if price >= least:
                continue
            for at in range(len(prompt)):
                if typed[at] != UNKNOWN and (stuck or prompt[at] == UNKNOWN):  # the guard must see the real word
                    line[room + at] = typed[at]
            # Fifteen words would be most of somebody's message, so copy fewer from a chat where possible.
            strict = (SHORT_LINE if phase < _LAST_RESORT_ROUND else LONGEST_RUN) if never_quote else 0
            looped, copied = faults(index, index, line, start, room, after, end, strict, scratch)
            copied = copied or (
                never_quote and reveals(index, index, low, high, line, start, room, after, end, scratch)
            )
            left -= end - start
            if not (looped or copied) or (phase == _QUOTING_ROUND and (not looped or attempt == attempts)):
                text, split = _spell(index, line, start, room + (1 if about and prompt[0] > 0 else 0), after, end)
                outcome = QUOTED if copied else LAST_RESORT if phase >= _LAST_RESORT_ROUND else NEW
                best, least = (line[start:end].copy(), text, split, outcome, whole), price
        if least < REPEAT:  # otherwise the best is a repeat, and a later round may find a new line
            break
    return best


@kernel
def traced_costs(
    arrays: Arrays, low: int, high: int, most_words: int, seed: int, recent: Hashes, trace: Ints
) -> list[tuple[float, int]]:
    """Return the cost of each line in a trace, with the place of its record. `compose` stops once a line has lost."""
    index, line, random = Index(*arrays), np.zeros(len(trace), np.int32), np.empty(1, np.uint64)
    random[0] = seed
    params = _cost_params(Walk(low, high, 1.0, 0.0, 0.0, line, line, random), most_words, recent, True, line.copy())
    costs, at = [], 2
    while at < 2 + trace[1]:
        end = 1 + trace[at + 1]
        for place in range(1, end):
            line[place] = trace[at + 2 + place]
        line[end] = BOUNDARY
        costs.append((cost(index, params, line, 1, end, trace[at], np.inf), at))
        at += 2 + end
    return costs


@kernel
def _cost_params(walk: Walk, most_words: int, recent: Hashes, ranks: bool, scratch: Ints) -> CostParams:
    stale = np.zeros(HASH_COUNT if ranks else 0, np.uint8)
    if ranks:
        mark_stale(recent, stale)
    return CostParams(walk.low, walk.high, natural_length(most_words, uniform(walk)), stale, scratch)


@step
def _record(trace: Ints, line: Ints, start: int, prompt: int, end: int, words: int) -> None:
    at = 2 + trace[1]
    if at + 3 + end - start <= len(trace):
        trace[at], trace[at + 1], trace[at + 2] = words, end - start, prompt - start
        for place in range(start, end):
            trace[at + 3 + place - start] = line[place]
        trace[1] += 3 + end - start


@kernel
def _spell(index: Index, line: Ints, start: int, gap: int, after: int, end: int) -> tuple[Bytes, int]:
    """Return the UTF-8 of `line[start:gap]` and then `line[after:end]`, and the length of the first."""
    size = 0
    for at in range(start, end):
        size += index.spelling_at[line[at] + 1] - index.spelling_at[line[at]]
    text = np.empty(size, np.uint8)
    size = split = 0
    for at in range(start, end):
        if not gap <= at < after:
            for letter in range(index.spelling_at[line[at]], index.spelling_at[line[at] + 1]):
                text[size] = index.spelling[letter]
                size += 1
        if at < gap:
            split = size
    return text[:size], split
