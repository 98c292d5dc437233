"""What `!train` says when it is done."""

from bot.commands.call import Call
from bot.commands.voices import main_speakers
from bot.messages import Reply
from core.jobs.speak import Speak, Spoken
from core.jobs.train import FileReport, Trained
from core.text.numbers import counted

_MOST_ROWS = 5  # for each list: files, problems and aliases


async def report(call: Call, trained: Trained) -> Reply:
    corpus = trained.corpus
    size = f"{counted(corpus.lines, 'line')}, {counted(corpus.words, 'word')}"
    if not trained.files:
        rows = [f"Rebuilt {corpus.name} from its stored lines: {size}."]
    elif not trained.changed:
        return Reply(
            "\n".join([f"{corpus.name} already has that, so nothing changed: {size}.", *_some(trained.problems)])
        )
    else:
        rows = [f"Trained {corpus.name}: {size}.", *_some([_file(file) for file in trained.files])]
    rows += _some(trained.problems)
    if trained.dropped:
        rows.append(f"Dropped {counted(trained.dropped, 'earlier source')}. To undo: !rollback {corpus.name}")
    if trained.remark and not trained.training:
        rows.append(trained.remark)
    if corpus.speakers:
        rows.append(main_speakers(corpus.speakers))
    elif not trained.anonymous and not corpus.confined:
        rows.append(f"I found no speakers, so it became one voice: {corpus.name}.")
    rows += _some([f'One person? !alias {corpus.name} "{old}" "{new}"' for old, new in trained.aliases])
    if trained.anonymous:
        rows.append(
            "Real people wrote this, so they are one anonymous voice. A member of Discord or Slack gets their own "
            "with !privacy voice on. Others do if they agree and you send it again with --people."
        )
    if corpus.confined:
        rows.append(f"It speaks only in the channel it was uploaded to. To open it to all: !share {corpus.name}")
    return Reply("\n".join([*rows, *await _sample(call, trained)]))


def _file(file: FileReport) -> str:
    if file.known:
        return f"{file.name}: already known."
    skipped = ", ".join(f"{what} ({count:,})" for what, count in list(file.skipped.items())[:6])
    return f"{file.name}: {file.format}, {counted(file.lines, 'line')}." + (f" Skipped {skipped}." if skipped else "")


def _some(rows: list[str]) -> list[str]:
    extra = len(rows) - _MOST_ROWS
    return rows if extra <= 1 else [*rows[:_MOST_ROWS], f"…and {extra:,} more like that."]


async def _sample(call: Call, trained: Trained) -> list[str]:
    path = trained.corpus.lead
    # The training has succeeded even if the voice cannot give a sample in this channel right now.
    if not (spoken := await call.services.workers.ask_or_none(Speak(call.origin, voice=path, sample=True))):
        return [f"Try: !speak {path}"]
    rows = [f"{spoken.voice}: {spoken.lines[0]}", f"Try: !speak {spoken.handle}"]
    if trained.first:
        rows += [f"Then: !ask {spoken.handle} what do you want most?", f"And: {_to_play(trained, spoken)}"]
    return rows


def _to_play(trained: Trained, spoken: Spoken) -> str:
    if spoken.chat:
        return f"!stats {trained.corpus.name}"
    return f"!game {'who' if len(trained.corpus.speakers) > 1 else 'real'} {trained.corpus.name}"
