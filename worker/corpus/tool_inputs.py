"""What `!predict` and `!spin` share: a voice's models as one scorer, the member's text, and help with its slips."""

from functools import partial
from typing import Any

from core.corpora.voices import unquoted
from core.jobs import VoiceJob
from core.tools.grammar import Grammar, NGram
from core.tools.scoring import Scorer, mixed
from core.tools.spelling import Speller
from core.tools.words import showable
from worker.corpus.loaded_voice import LoadedVoice

MOST_UNKNOWN = 3  # that a remark names


def scorer_of(loaded: LoadedVoice) -> Scorer:
    model, speaker = loaded.model, loaded.speaker
    grammar = loaded.cached("grammar", lambda: Grammar(model))
    if loaded.rnn:
        from core.engines.rnn.scoring import by_network

        by = loaded.rnn.predictors(speaker)
        return mixed(grammar, [NGram(table) for table in by.n_grams]).joined(by.mix[0], partial(by_network, by))
    whose = [None] if speaker is None else [None, speaker]
    return mixed(grammar, [loaded.cached(("n-gram", one), partial(NGram.of, model, one)) for one in whose])


def typed(job: VoiceJob[Any], loaded: LoadedVoice) -> str:
    """Quotes round all of a text only say that it names no voice. Round its first words, they are part of it."""
    words = loaded.words
    quoted = job.text.strip()[-len(words) - 2 :]
    was_unquoted = words and unquoted(quoted) == words != quoted.strip()
    return quoted if was_unquoted and quoted[1:-1] != words else words


def spellings(job: VoiceJob[Any], loaded: LoadedVoice, unknown: list[str]) -> dict[str, list[str]]:
    near = {word: loaded.cached("speller", lambda: Speller(loaded.model)).near(word) for word in unknown[:MOST_UNKNOWN]}
    return {word: [one for one in others if showable(one, job.origin.censor)] for word, others in near.items()}


def voice_meant(job: VoiceJob[Any], loaded: LoadedVoice, unknown: list[str]) -> str | None:
    """A text whose first word is unknown may begin with a mistyped voice."""
    mistyped = unknown and job.text.startswith(unknown[0]) and not job.voice
    return loaded.resolver.spelled_like(unknown[0]) if mistyped else None
