"""`!stats`."""

import contextlib

from bot.commands.call import Call
from bot.commands.definition import Command, Parameter
from bot.commands.engines import ask_engine
from bot.commands.voices import main_speakers
from bot.messages import File, Reply
from core.engines.specs import ENGINES, TRAINABLE, Spec
from core.errors import Refusal
from core.jobs.speak import Speak
from core.jobs.stats import Comparison, GetStats, Stats, WordCounts
from core.limits import MB
from core.text.numbers import counted, span


async def run(call: Call) -> Reply:
    stats = await call.services.workers.ask(GetStats(call.origin, call.get("voice")))
    if isinstance(stats, Comparison):
        return Reply("\n".join(_comparison_rows(stats)))
    return Reply("\n".join([*_text_rows(stats), "", *_model_rows(stats)]), files=_curve(stats))


async def training_report(call: Call, stats: Stats, engine: Spec) -> Reply:
    """Return the reply for a finished training: the model's figures, a sample line and the training curve."""
    rows = _trained_rows(stats)
    job = Speak(call.origin, voice=stats.corpus.lead, engine=engine.name)
    with contextlib.suppress(Refusal):
        spoken = await ask_engine(call, job, engine, engine.long_wait, patient=True)
        rows.append(f"{spoken.voice}: {spoken.lines[0]}")
    return Reply("\n".join(rows), files=_curve(stats))


def _comparison_rows(comparison: Comparison) -> list[str]:
    rows, (first, second) = [], comparison.sides
    for side, other in ((first, second), (second, first)):
        size = f"{counted(side.lines, 'line')}, {counted(side.words, 'word')}"
        rows += [f"{side.name}: {size}, {side.words / max(1, side.lines):.1f} to a line.", _counts(side.counts)]
        rows += [*_listed(f"Far more than {other.name}", side.counts), ""]
    either = max(1, first.counts.types + second.counts.types - comparison.shared)
    return [
        *rows,
        f"They share {counted(comparison.shared, 'word')}: {comparison.shared / either:.0%} of those that either uses.",
    ]


def _text_rows(stats: Stats) -> list[str]:
    corpus, speaker, counts = stats.corpus, stats.speaker, stats.counts
    where = f"In the largest of its {stats.parts} parts: " if stats.parts > 1 else ""
    rows = [
        f"{corpus.name}: {counted(corpus.lines, 'line')}, {counted(corpus.words, 'word')}.",
        where + _counts(counts),
    ]
    if speaker:
        share = f"{speaker.words / max(1, corpus.words):.1%} of all"
        rows += ["", f"{speaker.name}: {counted(speaker.lines, 'line')}, {counted(speaker.words, 'word')}, {share}."]
        if own := stats.speakers.get(speaker.name):
            rows += [_counts(own), *_listed("Signature words", own)]
        return rows
    if corpus.speakers:
        rows.append(main_speakers(corpus.speakers))
    signatures = [row for name, own in stats.speakers.items() for row in _listed(name, own)]
    return [*rows, "", "Signature words", *signatures] if signatures else rows + _listed("Signature words", counts)


def _counts(counts: WordCounts) -> str:
    return (
        f"{counted(counts.tokens, 'token')}, counting marks. "
        f"{counted(counts.types, 'distinct word')}, {counts.once:,} of them used only once."
    )


def _listed(heading: str, counts: WordCounts) -> list[str]:
    return [f"{heading}: {', '.join(counts.signature)}"] if counts.signature else []


def _model_rows(stats: Stats) -> list[str]:
    corpus, markov = stats.corpus, f"Markov model: {_bytes(stats.markov_bytes)}."
    if stats.trained:
        return [markov, *_trained_rows(stats)]
    if stats.perplexity is None:
        measured = "It has too little varied text to measure a perplexity on."
    else:
        scope = "the largest part" if stats.parts > 1 else "the text"
        if stats.measured_share < 1:
            scope = f"{stats.measured_share:.0%} of {scope}"
        scope = "" if scope == "the text" else f", learning from {scope} only"
        measured = f"Perplexity on held-out text, where lower is better: {stats.perplexity:,.1f}{scope}."
    how = "" if corpus.shared else f" An admin can train one: !train {corpus.name} --engine {TRAINABLE[0].name}"
    return [f"{markov} {measured}", f"It has no {TRAINABLE[0].label}.{how}"]


def _trained_rows(stats: Stats) -> list[str]:
    trained = stats.trained
    assert trained
    label, option = ENGINES[trained.engine].label, f"--engine {trained.engine}"
    rows = [
        f"{label}: trained for {span(trained.seconds)} on {trained.device}, "
        f"to a training perplexity of {trained.best.train:.1f}. "
        f"It takes {_bytes(stats.trained_bytes)}.",
        f"On held-out text, where lower is better: n-gram {trained.n_gram:.1f}, {label} {trained.best.alone:.1f}, "
        f"the two mixed {trained.best.mixed:.1f}.",
        "It measures better, so it speaks by default. For the other: --engine markov"
        if trained.better
        else f"It measures no better, so Markov stays the default. To hear it: {option}",
    ]
    if not stats.current:
        rows.append(f"Text has been added since. To catch up: !train {stats.corpus.name} {option}")
    return rows


def _curve(stats: Stats) -> tuple[File, ...]:
    return (File("curve.png", stats.picture),) if stats.picture else ()


def _bytes(size: int) -> str:
    return f"{size / MB:,.1f} MB" if size >= MB else f"{max(1, round(size / 1000))} kB"


COMMAND = Command(
    name="stats",
    summary="Show a voice's figures and signature words, or compare two voices",
    examples=("stats", "stats Donkey", "stats Donkey Cat"),
    run=run,
    arguments=(Parameter("voice", "A corpus, or a speaker in it; or two to compare", completes="voice"),),
)
