"""The job behind `!speak`, and behind every answer to a message."""

import random
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from core.engines.api import Inspectable, Request
from core.engines.choose import Chosen, choose_line
from core.engines.markov.speech import MarkovEngine
from core.engines.specs import TRANSFORMER
from core.engines.standalone import StandaloneVoice
from core.errors import Refusal
from core.index.reply_topic import ReplyTopic, known_topic
from core.index.suffix_index import SuffixIndex
from core.index.tokenized import Prompt
from core.jobs.speak import Speak, Spoken
from core.lines import Line
from core.text.content import objectionable
from core.text.plain import holds_link
from worker.corpus.explaining import given_rows, join_rows, search_rows
from worker.corpus.loaded_voice import LoadedVoice, with_loaded_voice

_TURNS_REFERRED_TO = 3


def warm_up() -> None:
    """Load or compile the numba loops, so that the first job does not wait for them."""
    voice = StandaloneVoice(SuffixIndex.from_bytes(SuffixIndex.build(["Hee haw.", "Haw hee."]).to_bytes()))
    choose_line(MarkovEngine(), voice, Request("Bray"), _never)


@with_loaded_voice
def speak(job: Speak, loaded: LoadedVoice) -> Spoken:
    barred, unknown = partial(_is_barred, job, ""), []
    heard = loaded.words if job.answer and not _is_harmful(job, loaded.words) else ""
    if job.answer and job.run_on == TRANSFORMER.name:
        words, lines = "", _converse(job, loaded, heard)
    elif job.answer:
        words, lines = _answer(job, loaded, heard or job.cue or job.subject)
    else:
        words = known_topic(loaded.index, loaded.speaker, loaded.words) if job.style.about else loaded.words
        unknown = Prompt(loaded.index, words).unknown
        request = Request(words, style=job.style, recent=job.recent)
        lines = _lines(job, loaded, request, _never if words and barred(words) else barred)
    if job.run_on == TRANSFORMER.name and (not lines or lines[0].unwanted):
        raise Refusal("The transformer found nothing that it may say.")
    if not lines:
        raise Refusal(
            f"{loaded.voice.name} has too little text to say anything new, and I never quote a chat. "
            "Try other words, or give me more with !train or !learn."
        )
    first_is_unknown = unknown and job.text.startswith(unknown[0]) and not job.voice
    return Spoken(
        lines=[line.text for line in lines * job.count][: job.count],
        prompt=words,
        unknown=() if job.run_on == TRANSFORMER.name else tuple(unknown),
        meant=loaded.resolver.spelled_like(unknown[0]) if first_is_unknown else None,
        quoted=any(line.quoted for line in lines),
        handle=loaded.resolver.handle(loaded.voice) if job.sample else "",
        recent=lines[-1].recent,
        heard=heard,
        working=_working(job, loaded, words, lines[0]) if job.explain else (),
    )


def _working(job: Speak, loaded: LoadedVoice, words: str, line: Chosen) -> tuple[str, ...]:
    """Explain the job's first line."""
    if isinstance(engine := loaded.engine, Inspectable):
        return given_rows(engine.given(loaded, line.request))
    return (
        *(["For the first line:"] if job.count > 1 else []),
        f"Topic word: {words or 'none'}",
        *join_rows(loaded, line.text, job.origin.censor),
        *(search_rows(line.search) if line.search else []),
    )


def _converse(job: Speak, loaded: LoadedVoice, heard: str) -> list[Chosen]:
    history = [*(job.history or ()), *([Line(heard)] if heard else [])]
    request = Request("", history, job.style, recent=job.recent, subject=job.subject)
    # "They" in a reply may be a group or a child that was named before it.
    before = " ".join([job.subject, *(line.text for line in history[-_TURNS_REFERRED_TO:])])
    return _lines(job, loaded, request, partial(_is_barred, job, before))


def _answer(job: Speak, loaded: LoadedVoice, message: str) -> tuple[str, list[Chosen]]:
    """Pick a topic from the message, and return it with lines about it. A topic with no good line is dropped."""
    barred = partial(_is_barred, job, message)
    topic, recent = ReplyTopic(loaded.index, message).topic(loaded.speaker, job.recent, barred)
    request = Request(topic, [Line(message)], replace(job.style, about=True), recent=recent)
    lines = _lines(job, loaded, request, barred)
    if topic and (not lines or lines[0].quoted or lines[0].unwanted):
        return "", _lines(job, loaded, request._replace(prompt=""), barred)
    return topic, lines


def _lines(job: Speak, loaded: LoadedVoice, request: Request, barred: Callable[[str], bool]) -> list[Chosen]:
    """Return as many distinct lines as the job asks for, or as can be found."""
    seed = random.getrandbits(40) if job.seed is None else job.seed
    lines: dict[str, Chosen] = {}
    request = request._replace(
        persona=job.persona or loaded.voice.persona, censor=job.origin.censor, explain=job.explain
    )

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


def _is_barred(job: Speak, after: str, text: str) -> bool:
    """Whether the text may not be said in answer to `after`, or the gate would cut a link out of it."""
    return job.origin.censor.objects(text, after) or holds_link(text)


def _is_harmful(job: Speak, message: str) -> bool:
    """Whether a member's message is abusive. It is then left unheard, since even "Yes" would agree with it."""
    return job.origin.censor.content != "raw" and any(objectionable(message, "normal"))


def _never(text: str) -> bool:
    return False
