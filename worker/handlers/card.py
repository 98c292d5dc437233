"""The jobs behind `!card` and uploaded avatars."""

from core.corpora.voices import Voice, VoiceResolver
from core.errors import Refusal
from core.jobs.card import Attribute, Attribution, DrawCard, MakeAvatar, Picture
from worker.corpus.loaded_voice import load_voice, refuse_chat
from worker.corpus.quoting import real_lines
from worker.runtime.context import Context


def attribute(job: Attribute, context: Context) -> Attribution:
    """Look the line up in its corpus, so that a card's mark is true however old the post is."""
    resolver = context.runtime.resolver(job.origin)
    voices = [resolver.named(job.path)] if job.path else _called(job.name, resolver)
    for voice in voices:
        refuse_chat(voice)
    for voice in voices:
        lines = real_lines(load_voice(context.runtime, job.origin, voice.path))
        if any(voice.speaker in (None, lines.speakers[line]) for line in lines.equal_to(job.text)):
            return Attribution(voice.name, voice.corpus.name, real=True)
    if not voices:
        raise Refusal("That is no line of a voice from a script or a book. Reply to one with !card")
    return Attribution(voices[0].name, voices[0].corpus.name, real=False)


def draw_card(job: DrawCard, context: Context) -> Picture:
    from core.tools.pictures import card  # matplotlib takes half a second to load

    by = job.attribution
    return Picture(card.draw_card(job.text, by.name, by.corpus, job.avatar, real=by.real))


def make_avatar(job: MakeAvatar, context: Context) -> Picture:
    from core.tools.pictures.avatar import avatar_from

    return Picture(avatar_from(context.runtime.store.read(job.upload)))


def _called(name: str, resolver: VoiceResolver) -> list[Voice]:
    """Return every voice of this name. A chat is included even if it is silent here, since the line may be its."""
    return [
        listed.voice(corpus, speaker)
        for listed in (resolver.own, resolver.shared)
        for corpus in listed.corpora
        for speaker, other in ((None, corpus.name), *enumerate(one.name for one in corpus.speakers))
        if other == name
    ]
