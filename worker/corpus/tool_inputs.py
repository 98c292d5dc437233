"""What `!predict` and `!spin` share: a voice's models as one scorer, the member's text, and help with its slips."""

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

MOST_UNKNOWN = 3  # that a remark names


def scorer_of(loaded: LoadedVoice) -> Scorer:
    model, speaker = loaded.index, loaded.speaker
    grammar = loaded.cached("grammar", lambda: Grammar(model))
    if isinstance(engine := loaded.engine, WordModel):
        predictor = engine.predictor(loaded)
        return mixed(grammar, [NGram(table) for table in predictor.n_grams]).joined(
            predictor.weight, predictor.probabilities
        )
    whose = [None] if speaker is None else [None, speaker]
    return mixed(grammar, [loaded.cached(("n-gram", one), partial(NGram.of, model, one)) for one in whose])


def typed(job: VoiceJob[Any], loaded: LoadedVoice) -> str:
    """Quotes round all of a text only say that it names no voice. Round its first words, they are part of it."""
    words = loaded.words
    quoted = job.text.strip()[-len(words) - 2 :]
    was_unquoted = words and unquoted(quoted) == words != quoted.strip()
    return quoted if was_unquoted and quoted[1:-1] != words else words


def spellings(job: VoiceJob[Any], loaded: LoadedVoice, unknown: list[str]) -> dict[str, list[str]]:
    near = {word: loaded.cached("speller", lambda: Speller(loaded.index)).near(word) for word in unknown[:MOST_UNKNOWN]}
    return {word: [one for one in others if showable(one, job.origin.censor)] for word, others in near.items()}


def voice_meant(job: VoiceJob[Any], loaded: LoadedVoice, unknown: list[str]) -> str | None:
    """A text whose first word is unknown may begin with a mistyped voice."""
    mistyped = unknown and job.text.startswith(unknown[0]) and not job.voice
    return loaded.resolver.spelled_like(unknown[0]) if mistyped else None


def vectors_of(loaded: LoadedVoice) -> tuple[WordVectors, Vectors]:
    """The count vectors, and the best vectors that the voice has for each family of words."""
    counted, engine = loaded.cached("vectors", lambda: WordVectors(loaded.index)), loaded.engine
    if not isinstance(engine, WordModel):
        return counted, counted.by_family

    def both() -> Vectors:  # the two measure alike apart, and better together
        return joined(counted.by_family, by_family(*engine.embeddings(loaded), counted.vocabulary))

    return counted, loaded.cached("joined", both)
