"""The commands that manage a corpus: sources, forget, rollback, alias, rename, share and unshare."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from bot.commands.call import Call
from bot.commands.definition import Command, Parameter, Rank
from bot.commands.pages import PAGE, page_of
from bot.messages import Reply
from core.config import Config
from core.corpora.catalog import corpus_name
from core.jobs import Change, Done
from core.jobs.editing import Alias, Forget, Rename, Rollback, Share
from core.jobs.listing import ListSources
from core.text.names import name_key
from core.text.numbers import counted


async def sources(call: Call) -> Reply:
    listed = await call.services.workers.ask(ListSources(call.origin, call.get("corpus")))
    rows = [f"{n}. {name}: {kind}, {counted(lines, 'line')}" for n, (name, kind, lines) in enumerate(listed.sources, 1)]
    page = page_of(rows, call.get("page", 1), 15, f"sources {listed.corpus}")
    return Reply("\n".join([f"Sources of {listed.corpus}:", *page, f"To remove one: !forget {listed.corpus} 1"]))


async def forget(call: Call) -> Reply:
    return await _change(call, Forget(call.origin, call.get("corpus"), call.get("source"), call.get("yes", False)))


async def rollback(call: Call) -> Reply:
    return await _change(call, Rollback(call.origin, call.get("corpus")))


async def alias(call: Call) -> Reply:
    return await _change(call, Alias(call.origin, call.get("corpus"), call.get("speaker"), call.get("name")))


async def rename(call: Call) -> Reply:
    new = corpus_name(call.get("name"))
    reply = await _change(call, Rename(call.origin, call.get("corpus"), new))
    await _move_default(call, lambda speaker: f"{new}/{speaker}")
    return reply


async def share(call: Call, *, open: bool) -> Reply:
    return await _change(call, Share(call.origin, call.get("corpus"), open))


async def _change(call: Call, job: Change[Done]) -> Reply:
    done = await call.change(job)
    if done.corpus_deleted:
        await _move_default(call, lambda speaker: None)
    return Reply(done.message)


async def _move_default(call: Call, path: Callable[[str], str | None]) -> None:
    """Update the default and daily voices in this corpus, so that a later corpus with the old name does not get them.

    `path` maps the voice's speaker to the new setting, or to None to clear it.
    """

    def moved(voice: str | None) -> str | None:
        corpus, _, speaker = (voice or "").partition("/")
        return path(speaker) if name_key(corpus) == name_key(call.get("corpus")) else voice

    def change(config: Config) -> Config:
        daily = {id: replace(one, voice=moved(one.voice)) for id, one in config.daily.items()}
        return replace(config, voice=moved(config.voice), daily=daily)

    if change(config := await call.services.store.settings.config(call.message.space)) != config:
        await call.configure(change)


_CORPUS = Parameter("corpus", "The name of a corpus", required=True, completes="corpus")
_for_trainers = partial(Command, rank=Rank.TRAINER)

COMMANDS = (
    _for_trainers(
        "sources",
        "List the files that a corpus was made from",
        ("sources shrek",),
        sources,
        (_CORPUS,),
        (PAGE,),
    ),
    _for_trainers(
        "forget",
        "Remove one source, or a whole corpus, for good",
        ("forget shrek shrek2.txt", "forget shrek --yes"),
        forget,
        (_CORPUS, Parameter("source", "The name or number of one source")),
        (Parameter("yes", "Confirm removing the whole corpus", bool),),
    ),
    _for_trainers(
        "rollback", "Undo the last training that changed a corpus", ("rollback shrek",), rollback, (_CORPUS,)
    ),
    _for_trainers(
        "alias",
        "Rename a speaker, or merge one into another",
        ('alias southpark Barbrady "Officer Barbrady"', "alias southpark Barbrady Barbrady (undoes that)"),
        alias,
        (
            _CORPUS,
            Parameter("speaker", "The speaker's present name", required=True),
            Parameter("name", "The name to speak under", required=True),
        ),
    ),
    _for_trainers(
        "rename",
        "Rename a corpus",
        ("rename shrek_script shrek",),
        rename,
        (_CORPUS, Parameter("name", "The new name", required=True)),
    ),
    Command(
        "share",
        "Open a chat export to every channel",
        ("share friends",),
        partial(share, open=True),
        (_CORPUS,),
        rank=Rank.ADMIN,
    ),
    Command(
        "unshare",
        "Confine a chat export to its channel again",
        ("unshare friends",),
        partial(share, open=False),
        (_CORPUS,),
        rank=Rank.ADMIN,
    ),
)
