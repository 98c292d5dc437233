"""`!stats`."""

from dataclasses import replace

from bot.commands.call import Call
from bot.commands.definition import Command, Parameter
from bot.commands.engines import ask_rnn
from bot.commands.voices import main_speakers
from bot.messages import File, Reply
from core.jobs.figures import Describe, Figures
from core.jobs.speaking import Speak
from core.text.numbers import counted, span


async def run(call: Call) -> Reply:
    figures = await call.services.workers.ask(Describe(call.place, call.get("voice")))
    corpus, speaker = figures.corpus, figures.speaker
    size = (
        f"{counted(corpus.lines, 'line')}, {counted(corpus.words, 'word')}, {figures.distinct_words:,} of them distinct"
    )
    rows = [f"{corpus.name}: {size}."]
    if speaker:
        rows.append(f"{speaker.name}: {counted(speaker.lines, 'line')}, {counted(speaker.words, 'word')}.")
    elif corpus.speakers:
        rows.append(main_speakers(corpus.speakers))
    if figures.rnn:
        report = await rnn_report(call, figures)
        return replace(report, text="\n".join([*rows, report.text]))
    how = "" if corpus.shared else f" An admin can train one: !train {corpus.name} --engine rnn"
    return Reply("\n".join([*rows, f"It has no RNN.{how}"]))


async def rnn_report(call: Call, figures: Figures) -> Reply:
    rnn, corpus = figures.rnn, figures.corpus
    assert rnn
    rows = [
        f"RNN: trained for {span(rnn.seconds)} on {rnn.device}, to a training perplexity of {rnn.best.train:.1f}.",
        f"On held-out text, where lower is better: n-gram {rnn.n_gram:.1f}, RNN {rnn.best.alone:.1f}, "
        f"the two mixed {rnn.best.mixed:.1f}.",
        "It measures better, so it speaks by default. For the other: --engine markov"
        if rnn.better
        else "It measures no better, so Markov stays the default. To hear it: --engine rnn",
    ]
    if not figures.current:
        rows.append(f"Text has been added since. To catch up: !train {corpus.name} --engine rnn")
    path = corpus.path + figures.speaker.name if figures.speaker else corpus.lead
    if spoken := await ask_rnn(call, Speak(call.place, voice=path, engine="rnn")):
        rows.append(f"{spoken.voice}: {spoken.lines[0]}")
    return Reply("\n".join(rows), files=(File("curve.png", figures.picture),))


COMMAND = Command(
    name="stats",
    summary="Show a corpus's figures, and its RNN's training curve",
    examples=("stats", "stats Donkey"),
    run=run,
    arguments=(Parameter("voice", "A corpus, or a speaker in it", completes="voice"),),
)
