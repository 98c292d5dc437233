"""The job behind `!spin`."""

from pathlib import PurePosixPath

import numpy as np

from core.errors import Refusal
from core.jobs.spin import LONGEST_SPIN, Spin, Spun
from core.limits import Limits
from core.readers.allowance import Allowance, OverLimit, TooSlow
from core.readers.containers.documents import text_of
from core.readers.containers.entry import UploadEntry
from core.readers.containers.unpacking import unpack
from core.readers.unreadable import Unreadable
from core.text.plain import without_controls
from core.tools.rewording import Reader
from core.tools.scoring import Window
from core.tools.spinner import Spinner, quota
from core.tools.thesaurus import Synonyms, Thesaurus
from worker.corpus.loaded_voice import LoadedVoice, with_loaded_voice
from worker.corpus.tool_inputs import MOST_UNKNOWN, scorer_of, spellings, typed, vectors_of, voice_meant

_ONE_ARTICLE = Limits(max_unpacked_mb=5, max_archive_files=500)
_TOO_LONG = f"I spin {LONGEST_SPIN:,} characters at most. Send the text in parts."


@with_loaded_voice
def spin(job: Spin, loaded: LoadedVoice) -> Spun:
    text = without_controls(_read(*job.file) if job.file else typed(job, loaded) or job.replied)
    if not text.strip():
        raise Refusal(
            f"I need a text: typed, attached or replied to. Try: !spin {loaded.voice.path} It was a long road."
        )
    if len(text) > LONGEST_SPIN:
        raise Refusal(_TOO_LONG)
    scorer, (counted, vectors) = scorer_of(loaded), vectors_of(loaded)
    thesaurus = loaded.cached("thesaurus", lambda: Thesaurus(scorer.grammar, counted, vectors))
    synonyms = loaded.cached("synonyms", lambda: Synonyms(loaded.synonyms()))
    spinner = Spinner(scorer, thesaurus, synonyms, job.origin.censor, np.random.default_rng(job.seed % 2**64))
    reader = loaded.engine if isinstance(loaded.engine, Reader) else None
    draft = spinner.spin(text, job.rate, Window(*job.window or ()), reader)
    unknown, words = draft.passage.unknown(), len(draft.places)
    few = unknown if len(unknown) <= MOST_UNKNOWN and not reader else []  # any article has many, which are not typos
    return Spun(
        text=draft.written(job.diff),
        words=words,
        changed=len(draft.changes),
        wanted=quota(job.rate, words),
        unknown={word: near for word, near in spellings(job, loaded, few).items() if near},
        meant=voice_meant(job, loaded, unknown),
    )


def _read(name: str, data: bytes) -> str:
    allowance = Allowance(name, _ONE_ARTICLE)
    try:
        files = list(unpack(UploadEntry(PurePosixPath(name), len(data), lambda size: data[:size]), allowance))
        if len(files) != 1:
            raise Unreadable("is an archive; send one text by itself.")
        if not (text := text_of(files[0], allowance)).strip():
            raise Unreadable("is empty; check that it is the right file.")
    except TooSlow:
        raise
    except OverLimit:
        raise Refusal(_TOO_LONG) from None
    except Unreadable as cause:
        if isinstance(cause.__cause__, MemoryError):  # the job hit its memory limit; the file is not damaged
            raise MemoryError from None
        raise Refusal(f"{name} {cause}") from None
    return text
