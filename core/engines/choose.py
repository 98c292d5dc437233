"""Chooses among an engine's candidate lines. Every line from any engine passes through `choose_line`."""

from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

from core.engines.api import Candidate, Engine, Request, Search, VoiceData
from core.index.costs import shared_cost
from core.index.guard import LONGEST_RUN, breaks_rules
from core.index.recent import hashes_in, remembered
from core.index.reply_topic import is_echo
from core.index.tokenized import TokenizedLine, word_count
from core.style import SHORT_LINE

_MOST_BATCHES = 200
_RUNNERS_UP = 2


class Chosen(NamedTuple):
    text: str
    quoted: bool
    unwanted: bool  # blocked or an echo, but the engine had nothing else; the gate masks blocked words
    recent: bytes  # the channel's recent hashes, with this line added
    request: Request
    search: Search | None = None  # for `Request.explain`; its rivals are the acceptable runners-up


def choose_line(engine: Engine, voice: VoiceData, request: Request, barred: Callable[[str], bool]) -> Chosen | None:
    """Return the lowest-cost acceptable line from the first batch that has one.

    A line is acceptable if it passes the guard, is not `barred` and does not echo the history. Failing that, return the
    first line that passed the guard, marked `unwanted`, or None if none did.
    """
    fallback, drawn = None, 0
    # What a member said earlier may come back, as when they ask for their own name.
    not_to_repeat = [*(line for line in request.history[:-1] if line.speaker), *request.history[-1:]]

    def is_wanted(one: Candidate) -> bool:
        return not (barred(one.text) or is_echo(one.text, not_to_repeat))

    def whole_cost(one: Candidate) -> float:
        return one.cost + length_and_staleness(voice, request, one.text)

    def search_for(winner: Candidate, others: list[Candidate]) -> Search:
        _, cost, rivals = winner.search or (
            0,
            whole_cost(winner),
            (one._replace(cost=whole_cost(one)) for one in others),
        )
        fit = (
            one for one in rivals if one.text != winner.text and passes_guard(voice, request, one) and is_wanted(one)
        )
        return Search(drawn, cost, list(islice(fit, _RUNNERS_UP)))

    for batch in islice(engine.draw(voice, request), _MOST_BATCHES):
        drawn += sum(one.search.drawn if one.search else 1 for one in batch)
        allowed = [one for one in batch if passes_guard(voice, request, one)]
        wanted = list(filter(is_wanted, allowed))
        if len(wanted) > 1:
            wanted.sort(key=whole_cost)
        if wanted:
            chosen = _chosen(voice, request, wanted[0], unwanted=False)
            return chosen._replace(search=search_for(wanted[0], wanted[1:])) if request.explain else chosen
        fallback = fallback or next(iter(allowed), None)
    return fallback and _chosen(voice, request, fallback, unwanted=True)


def passes_guard(voice: VoiceData, request: Request, candidate: Candidate) -> bool:
    """Whether a line neither loops, nor copies the corpus, nor gives away anything private from a chat."""
    if candidate.quoted:
        return not voice.chat
    line = TokenizedLine(voice.index, candidate.text)
    longest = (LONGEST_RUN if candidate.last_resort else SHORT_LINE) if voice.chat else 0
    rows = voice.index.rows_of(voice.speaker)
    return any(
        not breaks_rules(voice.index.plain_index, line.arrays, *rows, start, end, longest)
        for start, end in line.spans_of(request.prompt, anywhere=request.style.about)
    )


def length_and_staleness(voice: VoiceData, request: Request, text: str) -> float:
    """Return the costs that all engines share. Joins and rare words are left out: they punish any new phrase."""
    typed = word_count(request.prompt)
    most, arrays = request.style.words_after(typed), TokenizedLine(voice.index, text).arrays
    return shared_cost(arrays, most, hashes_in(request.recent), word_count(text) - typed)


def _chosen(voice: VoiceData, request: Request, candidate: Candidate, unwanted: bool) -> Chosen:
    if candidate.tokens is None:
        line = TokenizedLine(voice.index, candidate.text)
        recent = remembered(request.recent, line.arrays, line.numbers)
    else:
        recent = remembered(request.recent, voice.index.plain_index, candidate.tokens)
    return Chosen(candidate.text, candidate.quoted, unwanted, recent, request)
