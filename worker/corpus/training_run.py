"""Runs one time slice of a model's training, with checkpoints from which any worker can resume."""

import contextlib
import logging
import time
from bisect import bisect_left
from itertools import accumulate

from msgspec.structs import replace
from redis import RedisError

from core.corpora.catalog import Catalog, TrainedModel, Training
from core.engines.api import Trainable, Trainer
from core.engines.specs import ENGINES
from core.errors import Refusal, apology
from core.index.suffix_index import SuffixIndex
from core.logs import log_bug
from core.store.blobs import Missing
from core.store.codec import Damaged
from core.store.training import TrainingQueue, TrainingStatus
from core.text.numbers import span
from core.tools.pictures.curve import draw_curve
from worker.corpus.building import Builder
from worker.runtime.context import Runtime
from worker.runtime.gpu_failure import exit_if_gpu_failed
from worker.runtime.shutdown import on_stop, told_to_stop, unsaved_training

log = logging.getLogger(__name__)
_STEP_SECONDS = 0.5  # between checks on whether to stop
_SLICE_SECONDS = 15  # the least time between checkpoints, and so before yielding to a waiting space
_OVERHEAD = 20  # train for this many times as long as it takes to load or save
_MOST_ATTEMPTS = 5
_MOST_MESSAGES = 500_000  # from channels


class _Withdrawn(Exception):
    """The training was cancelled or replaced, or another worker holds its lock."""


class TrainingRun:
    def __init__(self, runtime: Runtime, queue: TrainingQueue, space: str, training: Training) -> None:
        self.runtime, self.store, self.queue = runtime, runtime.store, queue
        self.space, self.training = space, training
        self._label = ENGINES[training.engine].label
        self._revision: bytes | None = None

    def run(self) -> None:
        try:
            try:
                self._train()
            except _Withdrawn, RedisError:
                raise
            except Missing:  # the corpus changed while it was being read; the next slice reads the new text
                raise _Withdrawn from None
            except Refusal as refusal:
                self._give_up(str(refusal))
            except Exception as error:
                log_bug(log, self.training.id, error)
                exit_if_gpu_failed(error)
                self._give_up(apology(self.training.id))
        except _Withdrawn, RedisError:
            pass  # any remaining work is recorded in the store, for the next slice

    def _train(self) -> None:
        if self.training.attempts >= _MOST_ATTEMPTS:
            raise Refusal(
                f"The {self._label} worker stopped each time it took this on, perhaps out of memory or on a failing "
                "GPU. Try a smaller corpus."
            )
        self._save(replace(self.training, attempts=self.training.attempts + 1))
        self.queue.report(self.training.id, TrainingStatus(f"Preparing the {self._label}"))
        began = time.monotonic()
        with on_stop(lambda: self._save(replace(self.training, attempts=self.training.attempts - 1))):
            trainer = self._trainer()
        with unsaved_training:
            self._run_steps(trainer, max(_SLICE_SECONDS, _OVERHEAD * (time.monotonic() - began) / 4))

    def _run_steps(self, trainer: Trainer, interval: float) -> None:
        """Train until finished, or until another space is waiting. `interval` is the seconds between checkpoints."""
        saved = time.monotonic()
        while not trainer.finished:
            self._check_not_withdrawn()
            self.queue.report(self.training.id, _status(trainer, self._label))
            trainer.run(_STEP_SECONDS)
            if (time.monotonic() - saved > interval or told_to_stop()) and not trainer.finished:
                began = time.monotonic()
                if (self._checkpoint(trainer) and self.queue.waiting()) or told_to_stop():
                    self._save(replace(self.training, attempts=0))
                    self.queue.report(self.training.id, TrainingStatus("Waiting for its next turn", trainer.done))
                    return
                saved, interval = time.monotonic(), max(interval, _OVERHEAD * (time.monotonic() - began))
        self._publish(trainer)

    def _checkpoint(self, trainer: Trainer) -> bool:
        """Save a checkpoint. Return False if Redis has no room: the finished model is far smaller, and may fit."""
        with contextlib.suppress(Refusal), Builder(self.store) as builder:
            self._save(replace(self.training, checkpoint=builder.stage(trainer.checkpoint()), attempts=1))
            return True
        return False

    def _build_index(self) -> None:
        """Build one index to train on, from the corpus's sources and the newest lines of its channels."""
        catalog, seen = self.store.catalog(self.space), self.training.seen
        corpus = catalog.corpora[self._key_in(catalog)]
        sources = [source for source in corpus.sources if source.fingerprint in seen]
        segments = [one for channel in corpus.channels if channel.fingerprint in seen for one in channel.segments]
        segments.sort(key=lambda segment: -segment.last)
        segments = segments[: 1 + bisect_left(list(accumulate(segment.lines for segment in segments)), _MOST_MESSAGES)]
        with Builder(self.store) as builder:
            model, speakers, _ = builder.model(corpus, [*sources, *segments])
            names, until = tuple(speaker.name for speaker in speakers), segments[0].last if segments else 0
            blob = builder.stage(model.to_bytes())
            self._save(replace(self.training, model=blob, speakers=names, until=until, checkpoint=None))

    def _trainer(self) -> Trainer:
        if not (model := self._read_or_none(self.training.model)):
            self._build_index()
            model = self.store.read(self.training.model)
        engine, training = self.runtime.engine(self.training.engine), self.training
        if not isinstance(engine, Trainable):
            raise Refusal(f"The {self._label} is not available here.")
        return engine.trainer(SuffixIndex.from_bytes(model), training.minutes, self._read_or_none(training.checkpoint))

    def _read_or_none(self, blob: str | None) -> bytes | None:
        """Read a blob, or return None if it is damaged or missing. The training can restart from the lines."""
        try:
            return self.store.read(blob) if blob else None
        except Damaged, Missing:
            return None

    def _publish(self, trainer: Trainer) -> None:
        training, result = self.training, trainer.result(list(self.training.speakers))
        with Builder(self.store) as builder:
            weights = builder.stage(result.weights)
            picture = builder.stage(draw_curve(result.curve, result.n_gram, self._label))
            figures = result.best, result.n_gram, result.seconds, trainer.device
            model = TrainedModel(
                training.id,
                weights,
                picture,
                training.seen,
                *figures,
                training.minutes,
                training.until,
                engine=training.engine,
            )
            self._save(None, model)

    def _give_up(self, why: str) -> None:
        self._check_not_withdrawn()
        self.queue.report(self.training.id, TrainingStatus(why, failed=True))
        self._save(None)

    def _save(self, training: Training | None, model: TrainedModel | None = None) -> None:
        """Store the training (None removes it) and any finished model.

        Raises `_Withdrawn` if the stored training has changed, so that text removed meanwhile is never published.
        """

        def change(catalog: Catalog) -> None:
            key = self._key_in(catalog)
            del catalog.trainings[key]
            if training:
                catalog.trainings[key] = training
            if model:
                catalog.trained_models[key] = model

        self.store.update(self.space, change)
        self.training = training or self.training

    def _check_not_withdrawn(self) -> None:
        if not self.queue.holds_lock():
            raise _Withdrawn
        if (revision := self.store.revisions(self.space)[0]) != self._revision:
            self._key_in(self.store.catalog(self.space))
            self._revision = revision

    def _key_in(self, catalog: Catalog) -> str:
        for key, training in catalog.trainings.items():
            if training == self.training:
                return key
        raise _Withdrawn


def _status(trainer: Trainer, label: str) -> TrainingStatus:
    step = f"Training the {label} on {trainer.device}"
    if curve := trainer.curve:
        step += f", about {span(trainer.seconds_left)} left. "
        step += f"Perplexity: {curve[-1].train:.0f} train, {curve[-1].alone:.0f} validation"
    return TrainingStatus(step, trainer.done)
