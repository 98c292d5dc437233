"""One new line from a Markov model."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np
from msgspec.structs import replace

from core.engines.markov.compose import NOTHING, QUOTED, compose
from core.index.jit import Ints
from core.index.numbering import UNKNOWN
from core.index.recent import hashes_in, remembered
from core.index.suffix_index import SuffixIndex
from core.style import Style
from core.text.tokens import APART, WORD, tokenize, traits

_EFFORT = 6_000  # tokens drawn for one line: some four hundred candidates
_IN_CACHE = 400_000  # tokens; in a larger corpus each draw takes longer, so there are fewer
_REDRAWS = 200


class Utterance(NamedTuple):
    text: str
    quoted: bool  # the corpus allowed nothing new
    tokens: Ints
    prompt_end: int = 0  # where in the text, if known
    unwanted: bool = False  # and nothing else could be found


class Prompt:
    """A member's words, looked up once for any number of lines."""

    def __init__(self, model: SuffixIndex, text: str) -> None:
        self.tokens = tokenize(" ".join(text.split()))
        numbers = [model.look_up(token) for token in self.tokens]
        self.numbers = np.array(numbers, np.int32)
        self.words = sum(traits(token) & APART > 0 for token in self.tokens)
        pairs = zip(self.tokens, numbers, strict=True)
        self.unknown = [token.strip() for token, number in pairs if number == UNKNOWN and traits(token) & WORD]


class Speech(Protocol):
    """How an engine gives a line."""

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
        """None means that nothing new can be said and quoting is not allowed. `lately` is the channel's record."""


def speak(
    model: SuffixIndex,
    speaker: int | None,
    prompt: Prompt,
    style: Style,
    seed: int,
    *,
    never_quote: bool = False,
    recent: bytes = b"",
    unwanted: Callable[[str], bool] | None = None,
) -> Utterance | None:
    """The best of many lines. An unwanted one is drawn again, with ever less ranking and ever more freedom."""
    seed, effort, first = seed if style.temperature else 0, effort_for(model, style), None
    for attempt in range(_REDRAWS):
        line = draw_line(
            model, speaker, prompt, style, next_seed(seed, attempt), never_quote, recent, effort >> attempt
        )
        if line and not (unwanted and unwanted(line.text)):
            return line
        first = first or line
        if not first or ((not line or line.quoted) and attempt > _REDRAWS // 10):  # such draws are the slowest
            break
        if line and effort >> attempt:
            recent = remembered(recent, model.plain_index, line.tokens)
        warmth = max(style.temperature, min(1.0, (attempt + 1) / 4))
        style = replace(style, temperature=warmth, order=style.order if attempt < _REDRAWS // 2 else 1)
    return first._replace(unwanted=True) if first else None


def next_seed(seed: int, steps: int) -> int:
    return (seed + steps * 0x2545F4914F6CDD1D) % 2**63


def effort_for(model: SuffixIndex, style: Style) -> int:
    """Ranking tames a walk, so there is less where a member asks for a wild one, and none for the greedy one."""
    if style.order == 1 or not 0 < style.temperature < 2:
        return 0
    effort = int(_EFFORT * min(1, _IN_CACHE / model.size) ** 0.4) // (1 if style.order > 2 else 8)
    if style.temperature == 1:
        return effort
    return int(effort / 4 * min(1, 2 - style.temperature) ** 3)  # these draws are dearer, too


def draw_line(
    model: SuffixIndex,
    speaker: int | None,
    prompt: Prompt,
    style: Style,
    seed: int,
    never_quote: bool = False,
    recent: bytes = b"",
    effort: int = 0,
) -> Utterance | None:
    """The best line among `effort` tokens' worth, or else the first that passes the checks."""
    tokens, numbers = prompt.tokens, prompt.numbers
    if never_quote and speaker is not None:  # a word that only others use would lead on into their messages
        numbers = np.array([n if n >= 0 and model.is_used_by(speaker, n) else UNKNOWN for n in numbers], np.int32)
    about = style.about and bool(tokens)
    low, high = model.rows_of(speaker)
    line, text, split, outcome, whole = compose(
        model.plain_index,
        model.counts,
        low,
        high,
        numbers,
        prompt.numbers,
        about,
        style.order,
        float(style.temperature),  # an int would be compiled for all over again
        style.words_after(prompt.words),
        never_quote,
        seed,
        effort,
        hashes_in(recent),
    )
    if outcome == NOTHING:
        return None
    if about and numbers[0] > 0:  # a known first word is spelled as the corpus has it
        tokens = tokens[1:]
    spelled = text.tobytes()
    head = (spelled[:split].decode() + "".join(tokens)).lstrip()
    return Utterance(finished(head + spelled[split:].decode(), whole), outcome == QUOTED, line, len(head))


def finished(line: str, whole: bool) -> str:
    return line.strip() if whole else line.strip().rstrip(",;:- ") + "…"
