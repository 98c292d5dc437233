"""What `!quote`, `!game`, `!card` and `--explain` share: a voice's real lines, and where each came from."""

from core.corpora.voices import Voice
from core.index.suffix_index import NOBODY
from core.text.censor import Censor
from core.text.plain import holds_link
from core.tools.real_lines import RealLines
from worker.corpus.loaded_voice import LoadedVoice, refuse_chat


def real_lines(loaded: LoadedVoice) -> RealLines:
    """Return the lines of a voice's corpus. Real lines are reached only here, so no command can show a chat's."""
    refuse_chat(loaded.voice)
    return loaded.cached("real lines", lambda: RealLines(loaded.index))


def may_show(text: str, censor: Censor) -> bool:
    return not (censor.objects(text) or holds_link(text))


def voice_of(loaded: LoadedVoice, line: int) -> Voice:
    speaker = int(real_lines(loaded).speakers[line])
    return Voice(loaded.voice.corpus, None if speaker == NOBODY else speaker, loaded.voice.shared)


def source_of(loaded: LoadedVoice, line: int) -> tuple[str, int]:
    """Return a line's corpus and file, as "shrek, shrek2.txt", and its place among the lines read from that file."""
    corpus = loaded.voice.corpus
    for source in (source for source in corpus.sources if not source.synonyms):
        if line < source.lines:
            break
        line -= source.lines
    return f"{corpus.name}, {source.name}", line + 1
