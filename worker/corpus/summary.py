"""Summarizes a corpus for a reply."""

from core.corpora.catalog import Corpus
from core.corpora.voices import Voice
from core.jobs.listing import CorpusSummary


def summary(corpus: Corpus, *, shared: bool = False, default: bool = False, everyone: bool = False) -> CorpusSummary:
    speakers = list(corpus.speakers) if everyone else corpus.prominent
    return CorpusSummary(
        corpus.name,
        Voice(corpus, shared=shared).path,
        shared,
        default,
        corpus.confined,
        corpus.all_lines,
        corpus.all_words,
        speakers,
    )
