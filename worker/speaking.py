"""The job behind `!speak`."""

import random
from functools import partial

import msgspec

from core.errors import Refusal
from core.jobs.speaking import Speak, Spoken
from core.markov.model import Markov
from core.markov.speech import Prompt, Speech, Utterance, speak, topic_of
from core.style import Style
from worker.roles import Role, performing

_REDRAWS = 10  # for each line, when one is blocked or repeats another


def warm_up() -> None:
    """Load the compiled loops, or compile them, before anybody waits for that."""
    model = Markov.from_bytes(Markov.build(["Hee haw."]).to_bytes())
    speak(model, None, Prompt(model, ""), Style(), 0)


@performing
def run_speak(job: Speak, role: Role) -> Spoken:
    voice, model, words, style, censor = role.voice, role.model, role.words, job.style, job.place.censor
    if job.answer:
        words, style = topic_of(model, words), msgspec.structs.replace(style, about=True)
    prompt = Prompt(model, words)
    seed = random.getrandbits(40) if job.seed is None else job.seed
    speech: Speech = role.rnn or partial(speak, model)
    draw = partial(speech, role.speaker, prompt, style, never_quote=voice.corpus.chat)
    good: dict[Utterance, None] = {}
    poor: list[Utterance] = []
    for number in range(job.count * _REDRAWS if style.temperature else 1):
        line = draw((seed * 1009 + number) % 2**63)
        if line is None:
            break
        if line in good or (censor.objects(line.text) and not censor.objects(words)):
            poor.append(line)
        else:
            good[line] = None
        if len(good) == job.count:
            break
    lines = [*good, *poor * job.count, *list(good) * job.count][: job.count]
    if not lines:
        raise Refusal(
            f"{voice.name} has too little text to say anything new, and I never quote a chat. "
            "Try other words, or give me more with !train or !learn."
        )
    first_is_unknown = prompt.unknown and job.text.startswith(prompt.unknown[0]) and not job.voice
    return Spoken(
        lines=[line.text for line in lines],
        prompt=words,
        unknown=tuple(prompt.unknown),
        meant=role.stage.spelled_like(prompt.unknown[0]) if first_is_unknown else None,
        quoted=any(line.quoted for line in lines),
    )
