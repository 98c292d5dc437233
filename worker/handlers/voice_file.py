"""The job behind `!export`."""

from core.config import Config
from core.corpora.speakers import merged
from core.corpora.voices import Voice
from core.jobs.voice_file import WriteVoiceFile, Written
from core.readers.formats.bray import VERSION, Character, VoiceFile, write
from core.store.state import AVATARS
from core.store.store import Store
from core.text.names import name_key
from worker.corpus.building import Builder
from worker.corpus.loaded_voice import refuse_chat
from worker.runtime.context import Context


def write_voice_file(job: WriteVoiceFile, context: Context) -> Written:
    store, space = context.runtime.store, job.origin.space
    voice = context.runtime.resolver(job.origin).named(job.voice)
    refuse_chat(voice)
    corpus, config, is_whole = voice.corpus, store.config(space), voice.speaker is None
    lines = [line for source in corpus.sources if not source.synonyms for line in Builder(store).lines(source.blob)]
    shown = merged((line.speaker for line in lines), corpus.aliases)
    kept = [(line.speaker, line.text) for line in lines if is_whole or shown.get(line.speaker) == voice.name]
    cast = [Voice(corpus, speaker, voice.shared) for speaker in range(len(corpus.speakers))] if is_whole else []
    characters = (_character(one, config, store, space) for one in (voice, *cast))
    file = VoiceFile(
        VERSION,
        {old: new for old, new in corpus.aliases.items() if is_whole or new == voice.name},
        [one for one in characters if one != Character(one.name)],
        kept,
    )
    return Written(voice.name, len(kept), write(file))


def _character(voice: Voice, config: Config, store: Store, space: str) -> Character:
    key = name_key(voice.name)
    picture = store.record(AVATARS, space, config.pictures[key]) if key in config.pictures else None
    return Character(
        "" if voice.speaker is None else voice.name,
        config.personas.get(voice.path) or voice.persona,
        picture.png if picture else b"",
        config.avatars.get(key, ""),
        voice.other_names,
    )
