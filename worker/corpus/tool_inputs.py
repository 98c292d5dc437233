"""Inputs that the language tools share: a voice's scorer and vectors, the member's text, and typo suggestions."""

from functools import partial
from typing import Any

from core.corpora.voices import unquoted
from core.engines.api import WordModel
from core.jobs import VoiceJob
from core.tools.embeddings import by_family
from core.tools.grammar import Grammar, NGram
from core.tools.scoring import Scorer, mixed
from core.tools.spelling import Speller
from core.tools.vectors import Vectors, WordVectors, joined
from core.tools.words import showable
from worker.corpus.loaded_voice import LoadedVoice

MOST_UNKNOWN = 3  # unknown words that a reply names


def grammar_of(loaded: LoadedVoice) -> Grammar:
    return loaded.cached("grammar", lambda: Grammar(loaded.index))


def scorer_of(loaded: LoadedVoice) -> Scorer:
    model, speaker = loaded.index, loaded.speaker
    grammar = grammar_of(loaded)
    if isinstance(engine := loaded.engine, WordModel):
        predictor = engine.predictor(loaded)
        return mixed(grammar, [NGram(table) for table in predictor.n_grams]).joined(
            predictor.weight, predictor.probabilities
        )
    whose = [None] if speaker is None else [None, speaker]
    return mixed(grammar, [loaded.cached(("n-gram", one), partial(NGram.of, model, one)) for one in whose])


def typed(job: VoiceJob[Any], loaded: LoadedVoice) -> str:
    """Return the member's text without the voice's name.

    Quotes around the whole text only mean that it names no voice, and are dropped. Quotes around its first words stay.
    """
    words = loaded.words
    quoted = job.text.strip()[-len(words) - 2 :]
    was_unquoted = words and unquoted(quoted) == words != quoted.strip()
    return quoted if was_unquoted and quoted[1:-1] != words else words


def spellings(job: VoiceJob[Any], loaded: LoadedVoice, unknown: list[str]) -> dict[str, list[str]]:
    near = {word: loaded.cached("speller", lambda: Speller(loaded.index)).near(word) for word in unknown[:MOST_UNKNOWN]}
    return {word: [one for one in others if showable(one, job.origin.censor)] for word, others in near.items()}


def voice_meant(job: VoiceJob[Any], loaded: LoadedVoice, unknown: list[str]) -> str | None:
    """Return the voice that the text's first word may be a typo of, if that word is unknown."""
    mistyped = unknown and job.text.startswith(unknown[0]) and not job.voice
    return loaded.resolver.spelled_like(unknown[0]) if mistyped else None


def vectors_of(loaded: LoadedVoice) -> tuple[WordVectors, Vectors]:
    """Return the count-based vectors, and the voice's best vectors for each word family."""
    counted, engine = loaded.cached("vectors", lambda: WordVectors(loaded.index)), loaded.engine
    if not isinstance(engine, WordModel):
        return counted, counted.by_family

    def both() -> Vectors:  # the two score about the same alone, and better combined
        return joined(counted.by_family, by_family(*engine.embeddings(loaded), counted.vocabulary))

    return counted, loaded.cached("joined", both)
