"""The job behind `!train`."""

import hashlib
import time
from collections.abc import Sequence

from msgspec.structs import replace

from core.config import MOST_AVATARS
from core.corpora.catalog import FEWEST_WORDS, SHARED, Catalog, Corpus, Source, Training, Version, corpus_name
from core.corpora.events import Exclusions
from core.corpora.speakers import likely_aliases, merged, voices_of
from core.engines.specs import ENGINES, Spec
from core.errors import Refusal
from core.index.speakers import build_voices
from core.jobs import Progress
from core.jobs.train import FileReport, Train, Trained, Upload
from core.readers.read import read_file
from core.readers.reading import Reading
from core.readers.synonyms import read_synonyms
from core.text.names import did_you_mean, name_key
from core.text.numbers import counted
from core.tools.pictures.avatar import avatar_from
from worker.corpus.publishing import Publisher
from worker.corpus.summary import summary
from worker.runtime.context import Context

_HISTORY = 5  # how many times `!rollback` can go back


def train(job: Train, context: Context) -> Trained:
    with Publisher(context) as publisher:
        update = _CorpusUpdate(job, publisher)
        for number, upload in enumerate(job.uploads):
            context.send(Progress(f"Reading {upload.name}", 0.2 + 0.5 * number / len(job.uploads)))
            update.read(upload)
        if job.uploads and not update.sources:
            raise Refusal(" ".join(update.problems[:3]))
        corpus = publisher.publish(update.name, update.change, rebuild=not (job.uploads or job.engine))
    report = update.report(corpus)
    if job.engine:
        try:
            report.training = _queue_training(job, ENGINES[job.engine], corpus, context)
        except Refusal as refusal:
            if not job.uploads:
                raise
            report.problems.append(str(refusal))
    return report


def warm_up() -> None:
    """Load or compile the numba loops before the pool forks, so that its children inherit them."""
    build_voices(["Hee haw."], ["Donkey"], {})


class _CorpusUpdate:
    def __init__(self, job: Train, publisher: Publisher) -> None:
        self.job, self.publisher = job, publisher
        self.name = corpus_name(job.corpus)
        self.sources: list[tuple[Source, dict[str, int]]] = []  # each with its counts of what was skipped
        self.problems: list[str] = []
        self.anonymous = self.first = False
        self.aliases: dict[str, str] = {}
        self.pictures: dict[str, bytes] = {}
        self.avatars: dict[str, str] = {}
        self.before = Corpus(self.name)
        self.exclusions = self._exclusions(publisher.store.catalog(job.origin.space))

    def read(self, upload: Upload) -> None:
        data = self.publisher.store.read(upload.blob)
        try:
            reading = self._reading(upload.name, data)
        except Refusal as refusal:
            if self.job.replace:  # a partial upload must not replace the corpus's sources
                raise
            self.problems.append(str(refusal))
            return
        source = self._store(upload.name, hashlib.sha256(data).hexdigest(), reading)
        self.sources.append((source, dict(reading.skipped.most_common())))
        self.problems += [*reading.problems, *reading.doubts]
        self.aliases |= reading.aliases
        self._take_avatars(reading)
        if source.chat:
            named = zip(reading.lines, voices_of(reading.lines, source), strict=True)
            self.anonymous |= any(line.author and not voice for line, voice in named)

    def _take_avatars(self, reading: Reading) -> None:
        """Collect the avatars of the file's own voices. Avatars go by name, so any other could dress a stranger."""
        own = {"", *merged((line.speaker for line in reading.lines), reading.aliases).values()} if reading.cards else ()
        for card in (card for card in reading.cards if card.name in own):
            name = card.name or self.name
            if card.avatar:
                self.avatars[name] = card.avatar
            if card.picture and len(self.pictures) < MOST_AVATARS:
                try:
                    self.pictures[name] = avatar_from(card.picture)
                except Refusal as refusal:
                    self.problems.append(f"{name} has no avatar. {refusal}")

    def _reading(self, name: str, data: bytes) -> Reading:
        limits = self.publisher.context.runtime.setup.limits
        reading = (
            read_synonyms(name, data, limits) if self.job.synonyms else read_file(name, data, self.job.options, limits)
        )
        kept = self.exclusions.filter(reading.lines)
        if not kept:
            raise Refusal(f"All of {name} is by members who opted out, or was purged, so I learned nothing from it.")
        if len(kept) < len(reading.lines):
            reading.skipped["opted-out or purged lines"] = len(reading.lines) - len(kept)
        reading.lines = kept
        return reading

    def _store(self, name: str, file_digest: str, reading: Reading) -> Source:
        chat = any(line.author for line in reading.lines)
        if chat and self.job.origin.space == SHARED:
            raise Refusal(
                f"{name} holds real people's messages, so it cannot go to every server. Train it in one space."
            )
        formats = ", ".join(label for label, _ in reading.formats.most_common(3))
        people, user = chat and self.job.people, self.job.origin.user
        personas = tuple((card.name, card.persona) for card in reading.cards if card.persona)
        template = Source(name, formats, file_digest, "", "", 0, 0, chat, people, self.job.synonyms, user)
        template = replace(template, personas=personas, other_names=tuple(reading.other_names))
        source = self.publisher.source(template, reading.lines, keep_in_memory=True)
        self.publisher.check_quota(source.size)
        return source

    def _exclusions(self, catalog: Catalog) -> Exclusions:
        return Exclusions.by(self.publisher.store.consents(self.job.origin.space), catalog.purges)

    def _filtered_sources(self, catalog: Catalog) -> list[Source]:
        """Return the new sources, without lines that were opted out or purged while the files were being read."""
        late = [] if (now := self._exclusions(catalog)) == self.exclusions else [now]
        filtered = (self.publisher.filtered(source, late if source.chat else [])[0] for source, _ in self.sources)
        return list(filter(None, filtered))

    def change(self, catalog: Catalog) -> Corpus:
        if not self.sources:
            if not catalog.get(self.name):
                hint = did_you_mean(
                    self.name, (one.name for one in catalog.corpora.values()), "Send a file to make it."
                )
                raise Refusal(f"No file came with that, and there is no corpus called {self.name} to rebuild. {hint}")
            self.before = catalog.require(self.name)
            return self.before
        old = self.before = catalog.get(self.name) or Corpus(self.name, maker=self.job.origin.user)
        self.first = not catalog.corpora
        sources = [] if self.job.replace else list(old.sources)
        if old.private:
            raise Refusal(f"A private channel never shares a corpus, and {old.name} is in use. Name a new one.")
        for source in self._filtered_sources(catalog):
            known = _duplicate(source, [*sources, *old.sources])
            _add(sources, replace(known, personas=source.personas or known.personas) if known else source)
        if set(sources) == set(old.sources):
            return old
        if not old.channels and all(source.synonyms for source in sources):
            raise Refusal(f"Synonyms go with a corpus that has text. Train {old.name} first, or name another.")
        history = (*old.history, Version(old.sources, old.trained))[-_HISTORY:]
        new = replace(old, sources=tuple(sources), trained=time.time(), history=history)
        # A file's aliases never rename a speaker who was here before it.
        present = set() if self.job.replace else {name_key(speaker.name) for speaker in old.speakers}
        new = replace(
            new, aliases={key: name for key, name in self.aliases.items() if key not in present} | old.aliases
        )
        if not any(source.chat and source not in old.sources for source in sources):
            return new
        here = self.job.origin.channels
        if any(source.chat for source in old.all_sources) and old.home not in (None, *here):
            raise Refusal(f"{old.name} holds a chat export from another channel. Upload there, or name a new corpus.")
        # Stop sharing: the admin's decision covered the earlier messages, not these.
        return replace(new, home=old.home if old.home in here else here[0], open=False)

    def report(self, corpus: Corpus) -> Trained:
        visible = corpus.allowed_in(self.job.origin.channels)
        files = [
            FileReport(source.name, source.format, source.lines, skipped, bool(_duplicate(source, self.before.sources)))
            for source, skipped in self.sources
        ]
        return Trained(
            corpus=summary(corpus if visible else replace(corpus, speakers=()), shared=self.job.origin.space == SHARED),
            changed=corpus != self.before,
            files=files,
            problems=self.problems,
            aliases=likely_aliases(corpus.speakers) if visible else [],
            chat=any(source.chat for source, _ in self.sources),
            anonymous=self.anonymous,
            dropped=len(set(self.before.sources) - set(corpus.sources)) if self.job.replace else 0,
            remark=self.publisher.remark,
            pictures=tuple(self.pictures.items()),
            avatars=tuple(self.avatars.items()),
            first=self.first,
        )


def _duplicate(source: Source, among: Sequence[Source]) -> Source | None:
    """Return a source with exactly the same lines, whatever its file's name or encoding."""
    return next((one for one in among if one.fingerprint == source.fingerprint), None)


def _add(sources: list[Source], new: Source) -> None:
    """Add a source under a unique name. A source with the same file or lines is replaced in place."""
    for place, old in enumerate(sources):
        if old.file_digest == new.file_digest or old.lines_digest == new.lines_digest:
            sources[place] = replace(new, name=old.name, added_by=old.added_by)
            return
    taken = {source.name.casefold() for source in sources}
    names = (new.name, *(f"{new.name} ({number})" for number in range(2, len(sources) + 2)))
    sources.append(replace(new, name=next(name for name in names if name.casefold() not in taken)))


def _queue_training(job: Train, engine: Spec, corpus: Corpus, context: Context) -> str:
    """Queue a training and return its id. A training already queued for the same text is reused."""
    if corpus.all_words < FEWEST_WORDS:
        raise Refusal(
            f"{engine.article.title()} {engine.label} needs {FEWEST_WORDS:,} words, "
            f"and {corpus.name} has {corpus.all_words:,}. Add more text first."
        )
    key, chosen = name_key(corpus.name), context.envelope.id

    def change(catalog: Catalog) -> None:
        nonlocal chosen
        latest, running = catalog.require(corpus.name), catalog.trainings.get(key)
        if (
            running
            and (running.seen, running.engine) == (latest.fingerprints, engine.name)
            and job.minutes in (None, running.minutes)
        ):
            chosen = running.id
            return
        if not running and len(catalog.trainings) >= (most := context.runtime.setup.max_queued_jobs):
            raise Refusal(
                f"This server already has {counted(most, engine.label)} waiting. Try again when !jobs shows fewer."
            )
        chosen = context.envelope.id
        catalog.trainings[key] = Training.of(latest, engine.name, job.minutes, chosen)

    context.runtime.store.update(job.origin.space, change)
    return chosen
