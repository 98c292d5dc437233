"""The working behind a generated line, for `--explain`."""

from collections.abc import Iterator

from core.engines.api import Given, Search
from core.index.numbering import UNKNOWN
from core.text.censor import Censor
from core.text.tokens import WORD, tokenize, traits
from core.tools.contexts import words_at
from core.tools.counts import word_numbers
from worker.corpus.loaded_voice import LoadedVoice
from worker.corpus.n_grams import counts_of
from worker.corpus.quoting import may_show, real_lines, source_of, voice_of

_AROUND = 6  # tokens of a source line to show on each side of the part that was used
_MOST_PIECES = 12


def given_rows(given: Given) -> tuple[str, ...]:
    return (
        f"Model: {given.model}",
        f"Persona: {given.persona or 'none'}",
        *([f"Example line: “{line}”" for line in given.examples] or ["Example lines: none"]),
        *([f"Remembered turn: {turn}" for turn in given.turns] or ["Remembered turns: none"]),
    )


def search_rows(search: Search) -> list[str]:
    return [
        f"Candidates drawn: {search.drawn}. The lowest cost wins.",
        f"Winner, cost {search.cost:.2f}",
        *([f"Runner-up, cost {one.cost:.2f}: “{one.text}”" for one in search.rivals] or ["No other line was ranked."]),
    ]


def join_rows(loaded: LoadedVoice, text: str, censor: Censor) -> list[str]:
    """Cut a line into the fewest runs that stand in its corpus, and show each in a source line.

    Many lines may hold a short run. The voice's own are preferred, and of those the first is shown.
    """
    lines, tokens, rows = real_lines(loaded), tokenize(text), list[str]()
    for start, end, position in _runs(loaded, word_numbers(loaded.index, tokens)):
        run = "".join(tokens[start:end]).strip()
        if not any(traits(token) & WORD for token in tokens[start:end]):
            continue
        joined = f"Joined after “{_last_word(tokens[:start])}”: " if rows else "Begins "
        if position is None:
            rows.append(f"{joined}“{run}”, which is in no source line")
            continue
        line = int(lines.starts.searchsorted(position, "right")) - 1
        first = max(0, position - lines.starts[line] - 1 - _AROUND)
        last, whole = position - lines.starts[line] - 1 + end - start + _AROUND, lines.tokens(line).tolist()
        excerpt = "…" * bool(first) + "".join(map(loaded.index.token, whole[first:last])).strip()
        shown = f": “{excerpt}{'…' * bool(last < len(whole))}”" if may_show(lines.text(line), censor) else ""
        rows.append(
            f"{joined}“{run}”, from source line {source_of(loaded, line)[1]} ({voice_of(loaded, line).name}){shown}"
        )
    return rows if len(rows) <= _MOST_PIECES else [*rows[:_MOST_PIECES], f"…and {len(rows) - _MOST_PIECES} more."]


def _last_word(tokens: list[str]) -> str:
    return next(token.strip() for token in reversed(tokens) if traits(token) & WORD)


def _runs(loaded: LoadedVoice, words: list[int]) -> Iterator[tuple[int, int, int | None]]:
    """Yield the start and end of each longest run, and its position in the corpus, if it has one."""
    start = 0
    while start < len(words):
        end, position = start + 1, None
        for speaker in dict.fromkeys([loaded.speaker, None]) if words[start] != UNKNOWN else ():
            found, length = counts_of(loaded, speaker).positions(words[start : start + 1]), 1
            while start + length < len(words):
                if not len(longer := found[words_at(loaded.index, found + length) == words[start + length]]):
                    break
                found, length = longer, length + 1
            if len(found) and (position is None or start + length > end + 1):
                end, position = start + length, int(found.min())
        yield start, end, position
        start = end
