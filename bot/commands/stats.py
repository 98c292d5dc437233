"""`!stats`."""

from bot.commands.call import Call
from bot.commands.definition import Command, Parameter
from bot.commands.engines import ask_rnn
from bot.commands.voices import main_speakers
from bot.messages import File, Reply
from core.jobs.figures import Describe, Figures, Tally
from core.jobs.speaking import Speak
from core.limits import MB
from core.text.numbers import counted, span


async def run(call: Call) -> Reply:
    figures = await call.services.workers.ask(Describe(call.place, call.get("voice")))
    return Reply("\n".join([*_text_rows(figures), "", *_model_rows(figures)]), files=_curve(figures))


async def rnn_report(call: Call, figures: Figures) -> Reply:
    """For the end of a training, when a sample is worth the wait for an RNN worker."""
    rows = _rnn_rows(figures)
    if spoken := await ask_rnn(call, Speak(call.place, voice=figures.corpus.lead, engine="rnn")):
        rows.append(f"{spoken.voice}: {spoken.lines[0]}")
    return Reply("\n".join(rows), files=_curve(figures))


def _text_rows(figures: Figures) -> list[str]:
    corpus, speaker, tally = figures.corpus, figures.speaker, figures.tally
    where = f"In the largest of its {figures.parts} parts: " if figures.parts > 1 else ""
    rows = [f"{corpus.name}: {counted(corpus.lines, 'line')}, {counted(corpus.words, 'word')}.", where + _counts(tally)]
    if speaker:
        share = f"{speaker.words / max(1, corpus.words):.1%} of all"
        rows += ["", f"{speaker.name}: {counted(speaker.lines, 'line')}, {counted(speaker.words, 'word')}, {share}."]
        if own := figures.speakers.get(speaker.name):
            rows += [_counts(own), *_listed("Signature words", own)]
        return rows
    if corpus.speakers:
        rows.append(main_speakers(corpus.speakers))
    signatures = [row for name, own in figures.speakers.items() for row in _listed(name, own)]
    return [*rows, "", "Signature words", *signatures] if signatures else rows + _listed("Signature words", tally)


def _counts(tally: Tally) -> str:
    return (
        f"{counted(tally.tokens, 'token')}, counting marks. "
        f"{counted(tally.types, 'distinct word')}, {tally.once:,} of them used only once."
    )


def _listed(heading: str, tally: Tally) -> list[str]:
    return [f"{heading}: {', '.join(tally.signature)}"] if tally.signature else []


def _model_rows(figures: Figures) -> list[str]:
    corpus, markov = figures.corpus, f"Markov model: {_bytes(figures.markov_bytes)}."
    if figures.rnn:
        return [markov, *_rnn_rows(figures)]
    if figures.perplexity is None:
        measured = "It has too little varied text to measure a perplexity on."
    else:
        scope = "the largest part" if figures.parts > 1 else "the text"
        if figures.measured_share < 1:
            scope = f"{figures.measured_share:.0%} of {scope}"
        scope = "" if scope == "the text" else f", learning from {scope} only"
        measured = f"Perplexity on held-out text, where lower is better: {figures.perplexity:,.1f}{scope}."
    how = "" if corpus.shared else f" An admin can train one: !train {corpus.name} --engine rnn"
    return [f"{markov} {measured}", f"It has no RNN.{how}"]


def _rnn_rows(figures: Figures) -> list[str]:
    rnn = figures.rnn
    assert rnn
    rows = [
        f"RNN: trained for {span(rnn.seconds)} on {rnn.device}, to a training perplexity of {rnn.best.train:.1f}. "
        f"It takes {_bytes(figures.rnn_bytes)}.",
        f"On held-out text, where lower is better: n-gram {rnn.n_gram:.1f}, RNN {rnn.best.alone:.1f}, "
        f"the two mixed {rnn.best.mixed:.1f}.",
        "It measures better, so it speaks by default. For the other: --engine markov"
        if rnn.better
        else "It measures no better, so Markov stays the default. To hear it: --engine rnn",
    ]
    if not figures.current:
        rows.append(f"Text has been added since. To catch up: !train {figures.corpus.name} --engine rnn")
    return rows


def _curve(figures: Figures) -> tuple[File, ...]:
    return (File("curve.png", figures.picture),) if figures.picture else ()


def _bytes(size: int) -> str:
    return f"{size / MB:,.1f} MB" if size >= MB else f"{max(1, round(size / 1000))} kB"


COMMAND = Command(
    name="stats",
    summary="Show a voice's figures and signature words, and how well its models predict",
    examples=("stats", "stats Donkey"),
    run=run,
    arguments=(Parameter("voice", "A corpus, or a speaker in it", completes="voice"),),
)
