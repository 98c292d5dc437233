"""`!voices`."""

from collections.abc import Sequence

from bot.commands.call import Call
from bot.commands.definition import Command, Parameter
from bot.commands.pages import PAGE, page_of
from bot.messages import Reply
from core.corpora.catalog import Speaker
from core.jobs.listing import CorpusSummary, ListVoices
from core.text.numbers import counted


async def run(call: Call) -> Reply:
    name, page = call.get("corpus"), call.get("page", 1)
    corpora = (await call.services.workers.ask(ListVoices(call.origin, name))).corpora
    if not corpora:
        return Reply("I have no voices here yet. An admin can send !train with a script or a book.")
    if not name:
        rows = page_of([_with_cast(corpus) for corpus in corpora], page, 6, "voices")
        example = corpora[0].speakers[0].name if corpora[0].speakers else corpora[0].name
        return Reply("\n".join([*rows, f"Try: !speak {example}"]))
    (corpus,) = corpora
    rows = [f"{one.name}: {counted(one.lines, 'line')}, {counted(one.words, 'word')}" for one in corpus.speakers]
    return Reply(
        "\n".join([_heading(corpus), *page_of(rows, page, 20, f"voices {corpus.name}"), f"Try: !speak {corpus.lead}"])
    )


def main_speakers(speakers: Sequence[Speaker]) -> str:
    names = [f"{one.name} {one.lines:,}" for one in sorted(speakers[:8], key=lambda one: -one.lines)]
    return f"Speakers, with their lines: {_first_of(names, len(speakers))}."


def _first_of(names: list[str], total: int) -> str:
    return ", ".join(names) + (f" and {total - len(names):,} more" if total > len(names) else "")


def _heading(corpus: CorpusSummary) -> str:
    marks = {"starter": corpus.shared, "default": corpus.default, "not in every channel": corpus.confined}
    return f"{corpus.name} ({', '.join([counted(corpus.words, 'word'), *(mark for mark in marks if marks[mark])])})"


def _with_cast(corpus: CorpusSummary) -> str:
    cast = _first_of([one.name for one in corpus.speakers[:12]], len(corpus.speakers))
    return f"{_heading(corpus)}: {cast or 'one voice'}"


COMMAND = Command(
    name="voices",
    summary="List who can speak",
    examples=("voices", "voices bremen"),
    run=run,
    arguments=(Parameter("corpus", "List every speaker of this corpus", completes="corpus"),),
    options=(PAGE,),
)
