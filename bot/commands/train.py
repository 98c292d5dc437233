"""`!train`: upload the files, have a worker learn them, and report."""

import contextlib
import re
import secrets
from collections.abc import AsyncIterator
from pathlib import PurePath

from redis import RedisError

from bot.commands.avatars import adopt_avatars
from bot.commands.call import Call
from bot.commands.definition import Command, Parameter, Rank
from bot.commands.parsing import split_words, unquote
from bot.commands.train_report import report
from bot.commands.training_progress import follow
from bot.messages import Attachment, Reply
from core.corpora.catalog import corpus_name
from core.engines.specs import ENGINES, MARKOV, TRAINABLE
from core.errors import Refusal
from core.jobs import Progress
from core.jobs.train import Train, Upload
from core.limits import MB
from core.readers.options import ReadOptions
from core.store.jobs import WAITING, PendingChange
from core.text.names import quoted
from core.text.plain import plain

_PATH = re.compile(r".*[/\\].*|.+\.[A-Za-z]\w{1,7}|\.\.?|~")
_LONGEST_FILE_NAME = 100
_TRAINED = TRAINABLE[0]  # the engine that `--minutes` implies

READ_OPTIONS = (
    Parameter("format", "Read the files as this format, if I guess wrongly"),
    Parameter("text-column", "The column of a table that holds the words"),
    Parameter("speaker-column", "The column of a table that holds the names"),
)


async def run(call: Call) -> Reply:
    engine = call.get("engine", _TRAINED.name if call.get("minutes") else MARKOV.name)
    if call.get("minutes") and engine == MARKOV.name:
        raise Refusal(
            f"--minutes is the {_TRAINED.label}'s time, and the Markov model takes seconds. Leave out one or the other."
        )
    name, files = _corpus_and_files(call)
    options = ReadOptions(call.get("format"), call.get("text-column"), call.get("speaker-column"))
    if not files and (call.get("replace") or call.get("people") or call.get("synonyms") or options != ReadOptions()):
        raise Refusal("Those options say how to take in a file, so send the file with them.")
    uploads = tuple(Upload(_file_name(file), secrets.token_hex(12)) for file in files)
    try:
        async with call.services.pending_change(call.message.space, f"train {name}") as pending:
            for file, upload in zip(files, uploads, strict=True):
                await call.services.store.uploads.upload(upload.blob, _download(call, pending, file))
            pending.step = WAITING
            job = Train(
                call.origin,
                name,
                uploads,
                options,
                call.get("replace", False),
                call.get("people", False),
                None if engine == MARKOV.name else engine,
                call.get("minutes"),
                call.get("synonyms", False),
            )
            trained = await call.follow(job, pending)
    finally:
        with contextlib.suppress(RedisError):  # uploads expire by themselves
            await call.services.store.uploads.discard(upload.blob for upload in uploads)
    if trained.chat:  # the raw upload may hold lines that must not stay in Redis's append-only file
        await call.services.store.rewrite_aof()
    await adopt_avatars(call, trained)
    reply = await report(call, trained)
    return (
        await follow(call, ENGINES[engine], trained.training, trained.corpus.name, reply) if trained.training else reply
    )


def _corpus_and_files(call: Call) -> tuple[str, list[Attachment]]:
    words = [unquote(word) for word in split_words(call.get("corpus", ""))]
    files, open_path = list(call.message.attachments), call.message.open_path
    if open_path:
        named = 1 if words and not _PATH.fullmatch(words[0]) else 0
        words, files = words[:named], files + [open_path(path) for path in words[named:]]
    elif (not files and any(map(_PATH.fullmatch, words[1:]))) or any("/" in word for word in words):
        raise Refusal("I never open paths or links. Attach the file to your !train message.")
    if not words and not files:
        how = "Try: !train shrek shrek.txt" if open_path else "Attach one to the message: !train shrek"
        raise Refusal(f"I need a file: a script, subtitles, a book or a chat export. {how}")
    limit = call.services.settings.max_upload_mb
    for file in files:
        if file.size > limit * MB:
            raise too_large(file, limit)
    return corpus_name(" ".join(words) or _file_name(files[0]).lstrip(".").partition(".")[0]), files


async def _download(call: Call, pending: PendingChange, file: Attachment) -> AsyncIterator[bytes]:
    limit, size, shown = call.services.settings.max_upload_mb, 0, 0
    async for chunk in file.chunks():
        size += len(chunk)
        if size > limit * MB:
            raise too_large(file, limit)
        if size - shown > MB / 4:
            shown = size
            await call.advance(pending, Progress(f"Fetching {_file_name(file)}", 0.2 * size / max(size, file.size)))
        yield chunk


def _file_name(file: Attachment) -> str:
    return " ".join(plain(PurePath(file.name).name).split())[-_LONGEST_FILE_NAME:] or "file"


def too_large(file: Attachment, limit: int) -> Refusal:
    return Refusal(f"{quoted(_file_name(file))} is over the limit of {limit:,} MB. Zip it, or send it in parts.")


COMMAND = Command(
    name="train",
    summary="Learn voices from a script, subtitles, a book or a chat export",
    examples=(
        "train shrek (with a file)",
        "train shrek --replace (with a file)",
        f"train shrek --engine {_TRAINED.name}",
        "train shrek (alone, rebuilds it)",
    ),
    run=run,
    arguments=(Parameter("corpus", "The corpus to add to; by default, the first file's name", completes="corpus"),),
    options=(
        Parameter("replace", "Drop the corpus's other sources", bool),
        *READ_OPTIONS,
        Parameter("people", "Confirm that the people in this chat export agree to become voices", bool),
        Parameter("synonyms", "The files list synonyms for !spin, a group to a row", bool),
        Parameter(
            "engine",
            f"With {_TRAINED.name}, a neural network is trained as well",
            choices=(MARKOV.name, *(spec.name for spec in TRAINABLE)),
        ),
        Parameter("minutes", f"The most time that the {_TRAINED.label} may train", float, 0.01, 240),
    ),
    rank=Rank.TRAINER,
    takes_files=True,
    verbatim=True,
)
