"""The job behind `!speak`, and behind every answer to a message."""

import random
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from core.engines.api import Request
from core.engines.choose import Chosen, choose_line
from core.engines.markov.speech import MarkovEngine
from core.engines.standalone import StandaloneVoice
from core.errors import Refusal
from core.index.reply_topic import ReplyTopic
from core.index.suffix_index import SuffixIndex
from core.index.tokenized import Prompt
from core.jobs.speak import Speak, Spoken
from core.lines import Line
from core.text.plain import holds_link
from worker.corpus.loaded_voice import LoadedVoice, with_loaded_voice


def warm_up() -> None:
    """Load or compile the numba loops, so that the first job does not wait for them."""
    voice = StandaloneVoice(SuffixIndex.from_bytes(SuffixIndex.build(["Hee haw.", "Haw hee."]).to_bytes()))
    choose_line(MarkovEngine(), voice, Request("Bray"), _never)


@with_loaded_voice
def speak(job: Speak, loaded: LoadedVoice) -> Spoken:
    barred, unknown = partial(_is_barred, job), []
    if job.answer:
        words, lines = _answer(job, loaded)
    else:
        words, unknown = loaded.words, Prompt(loaded.index, loaded.words).unknown
        request = Request(words, style=job.style, recent=job.recent)
        lines = _lines(job, loaded, request, _never if words and barred(words) else barred)
    if not lines:
        raise Refusal(
            f"{loaded.voice.name} has too little text to say anything new, and I never quote a chat. "
            "Try other words, or give me more with !train or !learn."
        )
    first_is_unknown = unknown and job.text.startswith(unknown[0]) and not job.voice
    return Spoken(
        lines=[line.text for line in lines * job.count][: job.count],
        prompt=words,
        unknown=tuple(unknown),
        meant=loaded.resolver.spelled_like(unknown[0]) if first_is_unknown else None,
        quoted=any(line.quoted for line in lines),
        handle=loaded.resolver.handle(loaded.voice) if job.sample else "",
        recent=lines[-1].recent,
    )


def _answer(job: Speak, loaded: LoadedVoice) -> tuple[str, list[Chosen]]:
    """Pick a topic from the message, and return it with lines about it. A topic with no good line is dropped."""
    barred = partial(_is_barred, job)
    topic, recent = ReplyTopic(loaded.index, loaded.words).topic(loaded.speaker, job.recent, barred)
    request = Request(topic, [Line(loaded.words)], replace(job.style, about=True), recent=recent)
    lines = _lines(job, loaded, request, barred)
    if topic and (not lines or lines[0].quoted or lines[0].unwanted):
        return "", _lines(job, loaded, request._replace(prompt=""), barred)
    return topic, lines


def _lines(job: Speak, loaded: LoadedVoice, request: Request, barred: Callable[[str], bool]) -> list[Chosen]:
    """Return as many distinct lines as the job asks for, or as can be found."""
    seed = random.getrandbits(40) if job.seed is None else job.seed
    lines: dict[str, Chosen] = {}

    def unwanted(text: str) -> bool:
        return text in lines or barred(text)

    for number in range(job.count if job.style.temperature else 1):
        line = choose_line(loaded.engine, loaded, request._replace(seed=(seed * 1009 + number) % 2**63), unwanted)
        if line is None or (line.unwanted and lines):
            break
        if line.unwanted:  # only barred lines can be generated, so accept them; the gate masks them
            barred = _never
        lines[line.text], request = line, request._replace(recent=line.recent)
    return list(lines.values())


def _is_barred(job: Speak, text: str) -> bool:
    """Whether the gate would mask the text, or cut a link out of it."""
    return job.origin.censor.objects(text) or holds_link(text)


def _never(text: str) -> bool:
    return False
