"""`!spin`."""

import random
import re

from bot.commands.call import Call
from bot.commands.definition import Command, Parameter
from bot.commands.engines import ENGINE, SEED, VOICE, run_voice_job
from bot.commands.parsing import options_taken_as_text, split_words, unquote
from bot.commands.predict import unknown_words
from bot.messages import Attachment, Reply
from core.engines.specs import ENGINES, MARKOV
from core.errors import Refusal
from core.jobs.spin import LONGEST_SPIN, Spin, Spun
from core.limits import MB
from core.text.names import quoted
from core.text.numbers import counted

RATE = 0.1
_MOST_MB = 2  # a document is far larger than its text
_WIDEST = 16
_WINDOW = re.compile(r"(\d{1,2})(?:\s*,\s*(\d{1,2}))?")
_DOCUMENT = re.compile(r"(?!\w+://).+\.(?:txt|text|md|html?|pdf|docx|epub)", re.IGNORECASE)
_SLOWEST_PACE = 3000  # characters that a trained model spins in a second


async def run(call: Call) -> Reply:
    window, (text, file) = _window(call.get("window")), _text_and_file(call)
    engine = call.get("engine", MARKOV.name if window == (1, 1) else None)
    if engine != MARKOV.name and window == (1, 1):
        other = f"{ENGINES[engine].article} {ENGINES[engine].label}"
        raise Refusal(
            f"--window 1,1 is the plain trigram method, which has no use for {other}. Leave out one or the other."
        )
    if file and text and call.get("voice"):
        raise Refusal("I spin one text at a time. Send the words or the file.")
    replied_to = await call.message.replied() if call.message.replied and not file else None
    job = Spin(
        call.origin,
        text="" if file else text,
        voice=call.get("voice", text if file else None),
        engine=engine,
        rate=float(call.get("rate", RATE)),
        seed=call.get("seed", random.getrandbits(40)),
        window=window,
        diff=call.get("diff", False),
        file=(file.name[-100:], await _download(file)) if file else None,
        replied=replied_to.text if replied_to else "",
        with_model=not call.services.settings.model_url,
    )
    size = min(LONGEST_SPIN, len(job.file[1]) if job.file else len(job.text) + len(job.replied))
    spun, remark = await run_voice_job(
        call, job, seeded=call.get("seed") is not None, extra_seconds=size / _SLOWEST_PACE
    )
    return Reply(
        spun.text,
        note=f"{_change_summary(spun)} {options_taken_as_text(job.text)} {unknown_words(spun)} {remark}",
        voice=spun.voice,
        engine=spun.engine,
        asked_by=call.message.user_name if call.public else None,
    )


def _window(typed: str | None) -> tuple[int, int] | None:
    if typed is None:
        return None
    if match := _WINDOW.fullmatch(typed):
        left, right = int(match[1]), int(match[2] or match[1])
        if 0 < max(left, right) <= _WIDEST:
            return left, right
    raise Refusal(
        f"The window is how many words count on the left and on the right, each up to {_WIDEST}, "
        f"not {quoted(typed)}. Try: --window 3,2"
    )


def _text_and_file(call: Call) -> tuple[str, Attachment | None]:
    """Return the text to spin and the attached file, if any.

    In the terminal, the last word is taken as a file if it is the path of one or has a document's extension.
    """
    text, files, open_path = call.get("text", ""), call.message.attachments, call.message.open_path
    if len(files) > 1:
        raise Refusal("I spin one file at a time.")
    if open_path and text and not files and re.search(r"[/\\]|\.\w", last := split_words(text)[-1]):
        try:
            file = open_path(unquote(last))
            if file.size or _DOCUMENT.fullmatch(unquote(last)):
                return text.removesuffix(last).strip(), file
        except Refusal:
            if _DOCUMENT.fullmatch(unquote(last)) and len(split_words(text)) <= 2:
                raise
    return text, files[0] if files else None


async def _download(file: Attachment) -> bytes:
    data, refusal = bytearray(), Refusal(f"{quoted(file.name)} is over the limit of {_MOST_MB} MB. Send one article.")
    if file.size > _MOST_MB * MB:
        raise refusal
    async for chunk in file.chunks():
        data += chunk
        if len(data) > _MOST_MB * MB:
            raise refusal
    return bytes(data)


def _change_summary(spun: Spun) -> str:
    summary = f"Changed {spun.changed:,} of {counted(spun.words, 'word')}"
    if spun.changed >= spun.wanted:
        return f"{summary}."
    return f"{summary}: {spun.voice} knows nothing fit for the rest. More text helps, and so does !train --synonyms."


COMMAND = Command(
    name="spin",
    summary="Reword a text: typed, attached or replied to",
    examples=(
        "spin bremen/ The old dog walked down the road and sang all night --diff",
        "spin --rate 0.3 (with a file)",
        "spin Donkey (in reply to a message)",
    ),
    run=run,
    arguments=(VOICE, Parameter("text", "The text to reword")),
    options=(
        Parameter("rate", f"The share of the words to change; {RATE} by default", float, 0, 1),
        Parameter(
            "window",
            "Words of context on the left and right, such as 3,2; 1,1 is the plain trigram method",
            looks="L,R",
        ),
        Parameter("diff", "Mark each change as [old → new]", bool),
        SEED,
        ENGINE,
    ),
    takes_files=True,
    verbatim=True,
    prose=True,
)
