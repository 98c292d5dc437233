"""The Markov engine's entry points: they run the compiled search and turn its result into text."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from core.engines.api import Candidate, Request, Search, VoiceData
from core.engines.markov.compose import LAST_RESORT, NOTHING, QUOTED, compose, traced_costs
from core.index.jit import Ints
from core.index.numbering import UNKNOWN
from core.index.recent import hashes_in, remembered
from core.index.suffix_index import SuffixIndex
from core.index.tokenized import Prompt
from core.style import Style

_EFFORT = 6_000  # tokens drawn for one line: some four hundred candidates
_IN_CACHE = 400_000  # tokens; in a larger corpus each draw takes longer, so there are fewer
_REDRAWS = 200
_TRACE = 1 << 17  # numbers: room for every line of one search
_NO_TRACE = np.zeros(0, np.int32)


class Drawn(NamedTuple):
    text: str
    outcome: int  # see `compose`
    tokens: Ints
    prompt_end: int = 0  # the offset in `text` where the prompt ends
    search: Search | None = None

    @property
    def candidate(self) -> Candidate:
        return Candidate(self.text, 0, self.outcome == QUOTED, self.outcome == LAST_RESORT, self.tokens, self.search)


class MarkovEngine:
    def draw(self, voice: VoiceData, request: Request) -> Iterator[list[Candidate]]:
        """Each batch is one line, since the compiled loop has already chosen it from hundreds."""
        return ([line.candidate] for line in draw_lines(voice, request))


def draw_lines(voice: VoiceData, request: Request) -> Iterator[Drawn]:
    """Yield the best line that can be found, then fallbacks, each with less ranking and more randomness."""
    model, style, recent = voice.index, request.style, request.recent
    prompt, effort, found = Prompt(model, request.prompt), effort_for(model, style), False
    seed = request.seed if style.temperature else 0
    for attempt in range(_REDRAWS):
        line = draw_line(
            model,
            voice.speaker,
            prompt,
            style,
            next_seed(seed, attempt),
            voice.chat,
            recent,
            effort >> attempt,
            request.explain,
        )
        if line:
            found = True
            yield line
        # Give up early on draws that fail or quote the source, since they are the slowest.
        if not found or ((not line or line.outcome == QUOTED) and attempt > _REDRAWS // 10):
            return
        if line and effort >> attempt:
            recent = remembered(recent, model.plain_index, line.tokens)
        warmth = max(style.temperature, min(1.0, (attempt + 1) / 4))
        style = replace(style, temperature=warmth, order=style.order if attempt < _REDRAWS // 2 else 1)


def next_seed(seed: int, steps: int) -> int:
    return (seed + steps * 0x2545F4914F6CDD1D) % 2**63


def effort_for(model: SuffixIndex, style: Style) -> int:
    """Return how many tokens to draw for ranking.

    Ranking favours ordinary lines, so options that add randomness rank fewer. A greedy line (temperature 0) is not
    ranked.
    """
    if style.order == 1 or not 0 < style.temperature < 2:
        return 0
    effort = int(_EFFORT * min(1, _IN_CACHE / model.size) ** 0.4) // (1 if style.order > 2 else 8)
    if style.temperature == 1:
        return effort
    return int(effort / 4 * min(1, 2 - style.temperature) ** 3)  # these draws are also slower


def draw_line(
    model: SuffixIndex,
    speaker: int | None,
    prompt: Prompt,
    style: Style,
    seed: int,
    never_quote: bool = False,
    recent: bytes = b"",
    effort: int = 0,
    explain: bool = False,
) -> Drawn | None:
    """Return the best line found within `effort` tokens, or with no effort, the first that passes the checks."""
    tokens, numbers = prompt.tokens, prompt.numbers
    if never_quote and speaker is not None:  # a word that only others use would lead on into their messages
        numbers = np.array([n if n >= 0 and model.is_used_by(speaker, n) else UNKNOWN for n in numbers], np.int32)
    about = style.about and bool(tokens)
    low, high = model.rows_of(speaker)
    most_words, trace = style.words_after(prompt.words), np.zeros(_TRACE, np.int32) if explain else _NO_TRACE
    line, text, split, outcome, whole = compose(
        model.plain_index,
        model.counts,
        low,
        high,
        numbers,
        prompt.numbers,
        about,
        style.order,
        float(style.temperature),  # an int would make numba compile a second version
        most_words,
        never_quote,
        seed,
        effort,
        hashes_in(recent),
        trace,
    )
    if outcome == NOTHING:
        return None
    if about and numbers[0] > 0:  # a known first word is spelled as the corpus has it
        tokens = tokens[1:]
    spelled = text.tobytes()
    head = (spelled[:split].decode() + "".join(tokens)).lstrip()
    drawn = Drawn(finished(head + spelled[split:].decode(), whole), outcome, line, len(head))
    if not explain:
        return drawn
    costs = traced_costs(model.plain_index, low, high, most_words, seed, hashes_in(recent), trace)
    return drawn._replace(search=_search(model, prompt, line, trace, costs))


def _search(model: SuffixIndex, prompt: Prompt, winner: Ints, trace: Ints, costs: list[tuple[float, int]]) -> Search:
    """Read the lines of a trace. One that costs less than the winner lost to a check, and is no runner-up."""

    def tokens_at(at: int) -> Ints:
        return trace[at + 3 : at + 3 + trace[at + 1]]

    def text_at(at: int) -> str:
        spelled, start = list(map(model.token, tokens_at(at).tolist())), trace[at + 2]
        spelled[start : start + len(prompt.tokens)] = prompt.tokens
        return "".join(spelled).strip()

    own = min((cost for cost, at in costs if np.array_equal(tokens_at(at), winner)), default=0.0)
    return Search(int(trace[0]), own, (Candidate(text_at(at), cost) for cost, at in sorted(costs) if cost > own))


def finished(line: str, whole: bool) -> str:
    return line.strip() if whole else line.strip().rstrip(",;:- ") + "…"
