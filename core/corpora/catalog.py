"""The catalog: a space's stored record of its corpora. Lines and models are in blobs that it refers to by id."""

import re
import secrets
import time
from collections.abc import Collection
from math import inf

from msgspec import Struct, field
from msgspec.structs import replace

from core.corpora.channels import OUTSIDERS, Channel, Segment
from core.corpora.events import Purged
from core.errors import Refusal
from core.text.names import did_you_mean, name_key, quoted

SHARED = "shared"  # the operator's space, which every other may read
MAX_NAME = 40
FEWEST_WORDS = 1_000  # needed to train a model
GRACE_SECONDS = 24 * 3600  # how long a trained model may stay in use after one of its messages is deleted
_FORMAT_2_ENGINE = "rnn"  # before format 3, records named no engine
VERSION = 1  # version of the privacy rules that a catalog was built under; workers upgrade older catalogs


class Source(Struct, frozen=True, omit_defaults=True):
    name: str
    format: str
    file_digest: str
    lines_digest: str
    blob: str
    lines: int
    size: int  # of its lines, in bytes
    chat: bool = False  # real people wrote it
    people: bool = False  # an admin confirmed that they agree to be voices
    synonyms: bool = False  # each line lists synonyms, and is not text to imitate
    added_by: str | None = None  # a user's id
    personas: tuple[tuple[str, str], ...] = ()  # the name and description from each character card
    other_names: tuple[tuple[str, str], ...] = ()  # a speaker in a novel, and another name that they go by

    @property
    def fingerprint(self) -> str:
        """Identifies the source's lines, and whether their writers may be used as voices."""
        return f"{self.lines_digest}{'+people' if self.people else ''}"


class Speaker(Struct, frozen=True, array_like=True):
    name: str
    lines: int
    words: int


class Version(Struct, frozen=True):
    """An earlier state of a corpus, for `!rollback`. No sources means that the corpus did not exist."""

    sources: tuple[Source, ...]
    trained: float


class Measurement(Struct, frozen=True, array_like=True):
    """Perplexities at one moment of a training. `alone` and `mixed` are measured on held-out text."""

    seconds: float
    train: float
    alone: float
    mixed: float  # with the n-gram


class Corpus(Struct, frozen=True, omit_defaults=True):
    name: str
    sources: tuple[Source, ...] = ()
    trained: float = 0
    history: tuple[Version, ...] = ()
    aliases: dict[str, str] = {}  # from a speaker's name key to the name to show instead
    home: str | None = None  # the channel that its chat exports were uploaded to
    open: bool = False  # whether its chat exports may be used outside `home`
    channels: tuple[Channel, ...] = ()  # the channels that it learns from
    maker: str | None = None  # the id of the user who first trained it
    # The rest is derived from the sources, and leaves the channels out.
    model: str = ""
    lines: int = 0
    words: int = 0
    speakers: tuple[Speaker, ...] = ()  # most words first; a speaker's position is its number in the model

    @property
    def exists(self) -> bool:
        return bool(self.sources or self.channels)

    @property
    def segments(self) -> list[Segment]:
        return [segment for channel in self.channels for segment in channel.segments]

    @property
    def models(self) -> list[tuple[str, int]]:
        """(blob id, word count) of the sources' model and of each segment's, the largest first."""
        models = [(self.model, self.words), *((segment.model, segment.words) for segment in self.segments)]
        return sorted((model for model in models if model[0]), key=lambda model: -model[1])

    @property
    def all_lines(self) -> int:
        return self.lines + sum(channel.lines for channel in self.channels)

    @property
    def all_words(self) -> int:
        return self.words + sum(segment.words for segment in self.segments)

    @property
    def exports(self) -> bool:
        return any(source.chat for source in self.sources)

    @property
    def chat(self) -> bool:
        """Whether the corpus holds real people's messages."""
        return bool(self.channels) or self.exports

    @property
    def private(self) -> Channel | None:
        """The corpus's private channel, if any. A corpus that has one holds nothing else."""
        return next((channel for channel in self.channels if channel.info.private), None)

    @property
    def confined(self) -> bool:
        """Whether the corpus may not be used in every channel."""
        return bool(self.private) or (self.exports and not self.open)

    def allowed_in(self, channels: tuple[str, ...]) -> bool:
        """Whether the corpus may be used in a channel, given as in `Origin.channels`."""
        shared = self.open and OUTSIDERS not in channels  # sharing with the whole space does not cover outsiders
        exports_allowed = not self.exports or shared or self.home in channels
        return exports_allowed and all(channel.info.heard_in(channels) for channel in self.channels)

    def channel(self, id: str) -> Channel | None:
        return next((channel for channel in self.channels if channel.info.id == id), None)

    def with_channel(self, id: str, channel: Channel | None) -> "Corpus":
        """Return a copy with the channel added or replaced, or removed if `channel` is None."""
        by_id = {one.info.id: one for one in self.channels} | {id: channel}
        return replace(self, channels=tuple(filter(None, by_id.values())))

    @property
    def prominent(self) -> list[Speaker]:
        """The main speakers. The others need a name that is no common word, or "All" would capture "all right"."""
        return [speaker for speaker in self.speakers if speaker.words >= min(200, 0.02 * self.words)]

    @property
    def fingerprints(self) -> tuple[str, ...]:
        """The fingerprints of every source and channel that a training would use."""
        files = (source.fingerprint for source in self.sources if not source.synonyms)
        return (*files, *(channel.fingerprint for channel in self.channels))

    @property
    def all_sources(self) -> set[Source]:
        return set(self.sources).union(*(version.sources for version in self.history))


class Training(Struct, frozen=True, omit_defaults=True):
    """A queued or running training. It is stored, so it survives restarts of the bot and the workers."""

    id: str
    began: float
    minutes: float | None
    model: str  # blob of the corpus's index when queued, which holds the text; with channels, the worker builds it
    seen: tuple[str, ...]  # see Corpus.fingerprints
    speakers: tuple[str, ...]
    checkpoint: str | None = None
    attempts: int = 0  # since the last checkpoint
    until: float | None = None  # time of its newest line from a channel; set once `model` is built
    engine: str = _FORMAT_2_ENGINE

    @classmethod
    def of(cls, corpus: Corpus, engine: str, minutes: float | None, id: str = "") -> "Training":
        model, speakers = "" if corpus.channels else corpus.model, tuple(speaker.name for speaker in corpus.speakers)
        return cls(
            id or secrets.token_hex(6), time.time(), minutes, model, corpus.fingerprints, speakers, engine=engine
        )


class TrainedModel(Struct, frozen=True):
    id: str  # of the `Training` that produced it
    weights: str
    picture: str  # blob of the training curve's image
    seen: tuple[str, ...]
    best: Measurement
    n_gram: float  # perplexity on the same held-out text
    seconds: float
    device: str
    minutes: float | None = None  # this and `until` are copied from the `Training`
    until: float | None = None
    due: float | None = None  # when to delete it, because it was trained on messages that were later deleted
    engine: str = _FORMAT_2_ENGINE

    @property
    def better(self) -> bool:
        """Whether the model beats the n-gram by over 2%.

        The margin is needed because the mixture is fitted on the held-out text, so even a useless model gains a little
        there.
        """
        return self.best.mixed < 0.98 * self.n_gram


class Catalog(Struct, omit_defaults=True):
    corpora: dict[str, Corpus] = {}  # by name key, as are the next two
    trainings: dict[str, Training] = field(default_factory=dict, name="lessons")
    trained_models: dict[str, TrainedModel] = field(default_factory=dict, name="rnns")
    applied: list[str] = []  # ids of the last jobs that changed it, so that a resent job is not applied twice
    purges: tuple[Purged, ...] = ()  # kept so that they also apply to text that is added later
    version: int = 0

    def get(self, name: str) -> Corpus | None:
        return self.corpora.get(name_key(name))

    def require(self, name: str) -> Corpus:
        if corpus := self.get(name):
            return corpus
        hint = did_you_mean(name, (corpus.name for corpus in self.corpora.values()), "!voices lists them.")
        raise Refusal(f"There is no corpus called {quoted(name)} here. {hint}")

    @property
    def channel_ids(self) -> set[str]:
        return {channel.info.id for corpus in self.corpora.values() for channel in corpus.channels}

    def free_name(self, like: str) -> str:
        try:
            base = corpus_name(like)[: MAX_NAME - 4]
        except Refusal:
            base = "channel"
        return next(
            name for name in (base, *(f"{base}-{n}" for n in range(2, len(self.corpora) + 2))) if not self.get(name)
        )

    def find_channel(self, channel: str) -> tuple[Corpus, Channel] | None:
        return next(((corpus, found) for corpus in self.corpora.values() if (found := corpus.channel(channel))), None)

    def put(self, name: str, corpus: Corpus) -> None:
        """Replace a corpus, or remove it if it is empty, and invalidate what was trained on text that is gone."""
        old, new = name_key(name), name_key(corpus.name)
        self.corpora.pop(old, None)
        training, model = self.trainings.pop(old, None), self.trained_models.pop(old, None)
        if not corpus.exists:
            return
        self.corpora[new] = corpus
        if training:
            self.trainings[new] = training
        if model:
            self.trained_models[new] = model
        seen = {fingerprint for one in (training, model) if one for fingerprint in one.seen}
        self.invalidate(new, seen.difference(corpus.fingerprints))

    def invalidate(
        self, key: str, removed: Collection[str] | None = None, since: float = -inf, grace: float = 0
    ) -> None:
        """Invalidate a corpus's trained model and training after text is removed. All engines share this one rule.

        `removed` has the fingerprints of the sources and channels that lost text, or is None for all. The text was
        written at `since` or later. A training that saw it starts again. A model that saw it is deleted and trained
        again, at once or after `grace` seconds.
        """

        def saw_it(one: Training | TrainedModel) -> bool:
            touched = removed is None or any(fingerprint in removed for fingerprint in one.seen)
            return touched and (one.until is None or since <= one.until)

        if (training := self.trainings.get(key)) and saw_it(training):
            self._train_again(key, self.trainings.pop(key))
        if (model := self.trained_models.get(key)) and saw_it(model):
            if grace:
                self.trained_models[key] = replace(model, due=model.due or time.time() + grace)
            else:
                self._train_again(key, self.trained_models.pop(key))

    def end_grace(self, now: float) -> bool:
        """Delete and train again each model whose grace is over. Return whether there was any."""
        overdue = [key for key, model in self.trained_models.items() if model.due and model.due <= now]
        for key in overdue:
            self._train_again(key, self.trained_models.pop(key))
        return bool(overdue)

    def replace_damaged(self, blob: str) -> None:
        """Restart every training, and retrain every model, that depends on this damaged blob."""
        for key, training in list(self.trainings.items()):
            if blob in (training.model, training.checkpoint):
                self._train_again(key, self.trainings.pop(key))
        for key, model in list(self.trained_models.items()):
            if blob in (model.weights, model.picture):
                self._train_again(key, self.trained_models.pop(key))

    def _train_again(self, key: str, like: Training | TrainedModel) -> None:
        if key not in self.trainings and self.corpora[key].all_words >= FEWEST_WORDS:
            self.trainings[key] = Training.of(self.corpora[key], like.engine, like.minutes)

    @property
    def blobs(self) -> set[str]:
        return {
            *(blob for corpus in self.corpora.values() for blob, _ in corpus.models),
            *(segment.blob for corpus in self.corpora.values() for segment in corpus.segments),
            *(source.blob for corpus in self.corpora.values() for source in corpus.all_sources),
            *(blob for training in self.trainings.values() for blob in (training.model, training.checkpoint) if blob),
            *(blob for model in self.trained_models.values() for blob in (model.weights, model.picture)),
        }

    @property
    def size(self) -> int:
        files = {source.blob: source.size for corpus in self.corpora.values() for source in corpus.all_sources}
        return sum(files.values()) + sum(
            segment.size for corpus in self.corpora.values() for segment in corpus.segments
        )


def corpus_name(typed: str) -> str:
    """Turn typed text into a corpus name that is one word in a command, in any script."""
    name = "-".join(re.findall(r"[^\s/\\\"“”<>@#`*|~:\x00-\x1f\x7f-\x9f]+", typed))[:MAX_NAME].strip("-.")
    if not any(char.isalnum() for char in name) or name_key(name) == SHARED:
        raise Refusal(f"{quoted(typed)} cannot name a corpus. Choose another word, with a letter or digit in it.")
    return name
