"""The jobs that only read a catalog."""

from core.corpora.voices import unquoted
from core.engines.specs import MARKOV, TRANSFORMER
from core.jobs.listing import (
    Cast,
    Channels,
    Corpora,
    FindCast,
    FindVoice,
    Found,
    ListChannels,
    ListSources,
    ListVoices,
    Names,
    Sources,
    Suggest,
)
from core.text.names import name_key
from worker.corpus.loaded_voice import preferred_engine
from worker.corpus.summary import summary
from worker.runtime.context import Context

_SUGGESTIONS = 25


def list_voices(job: ListVoices, context: Context) -> Corpora:
    resolver = context.runtime.resolver(job.origin)
    wholes = (
        [resolver.named(job.corpus.rstrip("/") + "/")] if job.corpus else [v for v in resolver if v.speaker is None]
    )
    default = resolver.default.corpus if resolver.has_default else None
    return Corpora(
        [summary(v.corpus, shared=v.shared, default=v.corpus is default, everyone=bool(job.corpus)) for v in wholes]
    )


def find_voice(job: FindVoice, context: Context) -> Found:
    resolver = context.runtime.resolver(job.origin)
    voice, rest = (
        resolver.resolve(job.name, lambda *_: 0, strict=True) if job.leading else (resolver.named(job.name), "")
    )
    if job.leading and rest == unquoted(job.name):  # that is the default voice, since no name was found
        voice, rest = resolver.named(job.name.split()[0]), ""
    return Found(voice.name, voice.path, resolver.handle(voice), rest)


def find_cast(job: FindCast, context: Context) -> Cast:
    voices = context.runtime.resolver(job.origin).several(job.text)
    engines = [preferred_engine(voice, job.engine, job.converses) for voice in voices]
    if any(voice.corpus.chat for voice in voices):  # each voice hears the others, so none may be on the transformer
        engines = [MARKOV.name if engine == TRANSFORMER.name else engine for engine in engines]
    return Cast([voice.path for voice in voices], engines, [voice.name for voice in voices])


def suggest(job: Suggest, context: Context) -> Names:
    resolver, typed = context.runtime.resolver(job.origin), name_key(job.typed)
    if job.corpora:
        names = [voice.name for voice in resolver if voice.speaker is None and not voice.shared]
        return Names([name for name in names if typed in name_key(name)][:_SUGGESTIONS])
    matching = [voice for voice in resolver if typed in name_key(voice.path if "/" in job.typed else voice.name)]
    matching.sort(key=lambda voice: not name_key(voice.name).startswith(typed))
    return Names([resolver.handle(voice) for voice in matching[:_SUGGESTIONS]])


def list_sources(job: ListSources, context: Context) -> Sources:
    corpus = context.runtime.store.catalog(job.origin.space).require(job.corpus)
    files = [(source.name, source.format, source.lines) for source in corpus.sources]
    return Sources(corpus.name, files + [(f"#{one.info.name}", "channel", one.lines) for one in corpus.channels])


def list_channels(job: ListChannels, context: Context) -> Channels:
    """List the channels being learned from. A private channel is listed only when asked from inside it."""
    corpora = context.runtime.resolver(job.origin).own.corpora
    visible = (corpus for corpus in corpora if not corpus.private or corpus.allowed_in(job.origin.channels))
    return Channels([(corpus.name, channel) for corpus in visible for channel in corpus.channels])
