"""The job behind `!speak`."""

import random
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from core.engines.markov.speech import Prompt, Speech, Utterance
from core.engines.markov.speech import speak as markov_speak
from core.errors import Refusal
from core.index.recent import remembered
from core.index.reply_topic import ReplyTopic
from core.index.suffix_index import SuffixIndex
from core.jobs.speak import Speak, Spoken
from core.style import Style
from core.text.plain import holds_link
from worker.corpus.loaded_voice import LoadedVoice, with_loaded_voice


def warm_up() -> None:
    """Load the compiled loops, or compile them, before anybody waits for that."""
    model = SuffixIndex.from_bytes(SuffixIndex.build(["Hee haw."]).to_bytes())
    if line := markov_speak(model, None, Prompt(model, ""), Style(), 0):
        remembered(b"", model.plain_index, line.tokens)


@with_loaded_voice
def speak(job: Speak, loaded: LoadedVoice) -> Spoken:
    objects = partial(_is_barred, job)
    if job.answer:
        words, lines, recent = _answer(job, loaded)
        prompt = Prompt(loaded.model, "")
    else:
        words, prompt = loaded.words, Prompt(loaded.model, loaded.words)
        lines, recent = _recite(job, loaded, prompt, _never if words and objects(words) else objects)
    if not lines:
        raise Refusal(
            f"{loaded.voice.name} has too little text to say anything new, and I never quote a chat. "
            "Try other words, or give me more with !train or !learn."
        )
    first_is_unknown = prompt.unknown and job.text.startswith(prompt.unknown[0]) and not job.voice
    return Spoken(
        lines=[line.text for line in lines * job.count][: job.count],
        prompt=words,
        unknown=tuple(prompt.unknown),
        meant=loaded.resolver.spelled_like(prompt.unknown[0]) if first_is_unknown else None,
        quoted=any(line.quoted for line in lines),
        recent=recent,
    )


def _answer(job: Speak, loaded: LoadedVoice) -> tuple[str, list[Utterance], bytes]:
    """The topic, the lines and the channel's record. A topic that allows no good line is given up."""
    talk, objects = ReplyTopic(loaded.model, loaded.words), partial(_is_barred, job)
    topic, recent = talk.topic(loaded.speaker, job.recent, objects)
    job = replace(job, style=replace(job.style, about=True), recent=recent)

    def barred(text: str) -> bool:
        return objects(text) or talk.is_echoed_by(text)

    lines, recent = _recite(job, loaded, Prompt(loaded.model, topic), barred)
    if topic and (not lines or lines[0].quoted or lines[0].unwanted):
        return "", *_recite(job, loaded, Prompt(loaded.model, ""), barred)
    return topic, lines, recent


def _recite(
    job: Speak, loaded: LoadedVoice, prompt: Prompt, barred: Callable[[str], bool]
) -> tuple[list[Utterance], bytes]:
    """As many different lines as are wanted and can be had, and the channel's record with them in it."""
    seed = random.getrandbits(40) if job.seed is None else job.seed
    speech: Speech = loaded.rnn or partial(markov_speak, loaded.model)
    draw = partial(speech, loaded.speaker, prompt, job.style, never_quote=loaded.voice.corpus.chat)
    lines: dict[str, Utterance] = {}
    recent = job.recent

    def unwanted(text: str) -> bool:
        return text in lines or barred(text)

    for number in range(job.count if job.style.temperature else 1):
        line = draw((seed * 1009 + number) % 2**63, recent=recent, unwanted=unwanted)
        if line is None or (line.unwanted and lines):
            break
        if line.unwanted:  # nothing else can be said, so the gate will mask these
            barred = _never
        lines[line.text], recent = line, remembered(recent, loaded.model.plain_index, line.tokens)
    return list(lines.values()), recent


def _is_barred(job: Speak, text: str) -> bool:
    """The gate would mask the text, or cut a link out of it."""
    return job.origin.censor.objects(text) or holds_link(text)


def _never(text: str) -> bool:
    return False
