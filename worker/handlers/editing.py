"""The jobs that change a corpus without adding to it."""

from collections.abc import Callable

from msgspec.structs import replace

from core.corpora.catalog import Corpus, Source, corpus_name
from core.corpora.channels import Channel
from core.errors import Refusal
from core.jobs import Change, Done
from core.jobs.editing import Alias, Forget, Rename, Rollback, Share
from core.text.cleaning import MAX_NAME_CHARS
from core.text.names import did_you_mean, name_key, quoted
from core.text.numbers import counted
from worker.corpus.publishing import Publisher
from worker.corpus.removal import with_sources
from worker.runtime.context import Context


def forget(job: Forget, context: Context) -> Done:
    def change(corpus: Corpus) -> Corpus:
        if job.source is None:
            if not job.sure:
                raise Refusal(
                    f"This removes {corpus.name} and its {counted(corpus.all_lines, 'line')} for good. "
                    f"If you are sure, send !forget {corpus.name} --yes"
                )
            return replace(corpus, sources=(), channels=())
        gone = _source(corpus, job.source)
        if isinstance(gone, Channel):
            return corpus.with_channel(gone.info.id, None)
        digests = {gone.file_digest, gone.lines_digest}
        left = with_sources(
            corpus, {one: None for one in corpus.all_sources if digests & {one.file_digest, one.lines_digest}}
        )
        if not left.exists and len(corpus.all_sources) > 1 and not job.sure:
            raise Refusal(
                f"That is the last source of {corpus.name}, so its earlier versions go too. Add --yes to confirm."
            )
        return left

    corpus, remark = _edit(job, context, change)
    if not corpus.exists:
        return Done(f"I have forgotten {corpus.name}.", corpus_deleted=True)
    return Done(f"I have forgotten that source. {corpus.name} now has {counted(corpus.all_lines, 'line')}.{remark}")


def rollback(job: Rollback, context: Context) -> Done:
    def change(corpus: Corpus) -> Corpus:
        if not corpus.history:
            raise Refusal(
                f"{corpus.name} has no earlier version. !sources {corpus.name} shows what !forget can remove."
            )
        last = corpus.history[-1]
        returns = any(source.chat and source not in corpus.sources for source in last.sources)
        return replace(
            corpus,
            sources=last.sources,
            trained=last.trained,
            history=corpus.history[:-1],
            open=corpus.open and not returns,
        )

    corpus, remark = _edit(job, context, change)
    if not corpus.exists:
        return Done(f"I have undone the training that made {corpus.name}, so it is gone.", corpus_deleted=True)
    size = f"{counted(len(corpus.sources), 'source')} and {counted(corpus.all_lines, 'line')}"
    return Done(f"{corpus.name} is back to its previous version, with {size}.{remark}")


def alias(job: Alias, context: Context) -> Done:
    new = " ".join(job.new.split())
    if len(new) > MAX_NAME_CHARS or not new:
        raise Refusal(f"A speaker's name has 1 to {MAX_NAME_CHARS} characters. Choose another.")

    def change(corpus: Corpus) -> Corpus:
        nonlocal new
        if not corpus.allowed_in(job.origin.channels):
            raise Refusal(f"Send that in the channel that {corpus.name} was uploaded to.")
        old, names = name_key(job.old), {name_key(speaker.name): speaker.name for speaker in corpus.speakers}
        if old == name_key(new) and old in corpus.aliases and old not in names:  # undoes an alias
            return replace(corpus, aliases={key: name for key, name in corpus.aliases.items() if key != old})
        if old not in names:
            hint = did_you_mean(job.old, names.values(), f"!voices {corpus.name} lists them.")
            raise Refusal(f"{corpus.name} has no speaker called {quoted(job.old)}. {hint}")
        if name_key(new) != old:
            known = corpus.aliases.get(name_key(new), new)
            new = names.get(name_key(known), new) if name_key(known) != old else new
        aliases = {key: new if name_key(name) == old else name for key, name in corpus.aliases.items()}
        return replace(corpus, aliases={**aliases, old: new})

    corpus, _ = _edit(job, context, change)
    lines = next((speaker.lines for speaker in corpus.speakers if name_key(speaker.name) == name_key(new)), 0)
    return Done(f"In {corpus.name}, {job.old} now speaks as {new}, with {counted(lines, 'line')}.")


def rename(job: Rename, context: Context) -> Done:
    corpus, _ = _edit(job, context, lambda corpus: replace(corpus, name=corpus_name(job.new)))
    return Done(f"{job.corpus} is now called {corpus.name}.")


def share(job: Share, context: Context) -> Done:
    def change(corpus: Corpus) -> Corpus:
        if corpus.private:
            raise Refusal("That corpus was learned in a private channel, whose permissions decide where it speaks.")
        if not corpus.exports:
            raise Refusal(f"{corpus.name} holds no chat export, so it always speaks in every channel.")
        return replace(corpus, open=job.open)

    where = "in every channel" if job.open else "only in the channel it was uploaded to"
    return Done(f"{_edit(job, context, change)[0].name} now speaks {where}.")


def _edit(job: Change[Done], context: Context, change: Callable[[Corpus], Corpus]) -> tuple[Corpus, str]:
    """Publish a change. Return the changed corpus, and a remark if it lost its trained model."""
    with Publisher(context) as publisher:
        corpus = publisher.publish(
            job.corpus, lambda catalog: change(catalog.require(job.corpus)), forgets=isinstance(job, Forget)
        )
    return corpus, f" {publisher.remark}".rstrip()


def _source(corpus: Corpus, typed: str) -> Source | Channel:
    """Find a source or channel by its name, its number in `!sources`, or its name without the extension."""
    named: list[tuple[str, Source | Channel]] = [(source.name, source) for source in corpus.sources]
    named += [(f"#{channel.info.name}", channel) for channel in corpus.channels]
    for matches in (
        [source for name, source in named if name.casefold() == typed.casefold()],
        [source for number, (_, source) in enumerate(named, 1) if str(number) == typed],
        [source for name, source in named if name_key(name.rpartition(".")[0] or name) == name_key(typed)],
    ):
        if len(matches) == 1:
            return matches[0]
    hint = did_you_mean(typed, (name for name, _ in named), f"!sources {corpus.name} lists them.")
    raise Refusal(f"{corpus.name} has no source called {quoted(typed)}. {hint}")
