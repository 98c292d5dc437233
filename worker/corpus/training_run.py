"""Trains RNNs, a turn at a time, with checkpoints from which any worker can go on."""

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
from worker.runtime.shutdown import on_stop, told_to_stop, unsaved

log = logging.getLogger(__name__)
_STEP_SECONDS = 0.5  # between looks at whether to stop
_TURN_SECONDS = 15  # at least, before a waiting space gets its turn; also the least time between checkpoints
_OVERHEAD = 20  # learning goes on for this many times as long as it takes to load or save
_MOST_ATTEMPTS = 5
_MOST_MESSAGES = 500_000  # from channels


class _Withdrawn(Exception):
    """The lesson was cancelled or replaced, or another worker has it now."""


class TrainingRun:
    def __init__(self, runtime: Runtime, scheduler: TrainingQueue, space: str, training: Training) -> None:
        self.runtime, self.store, self.scheduler, self.space, self.training = (
            runtime,
            runtime.store,
            scheduler,
            space,
            training,
        )
        self._label = ENGINES[training.engine].label
        self._revision: bytes | None = None

    def run(self) -> None:
        try:
            try:
                self._train()
            except _Withdrawn, RedisError:
                raise
            except Missing:  # its text changed while it was being read, and the next turn takes it as it is then
                raise _Withdrawn from None
            except Refusal as refusal:
                self._give_up(str(refusal))
            except Exception as error:
                log_bug(log, self.training.id, error)
                exit_if_gpu_failed(error)
                self._give_up(apology(self.training.id))
        except _Withdrawn, RedisError:
            pass  # whatever is still to do is in the store, for the next turn

    def _train(self) -> None:
        if self.training.attempts >= _MOST_ATTEMPTS:
            raise Refusal(
                f"The {self._label} worker stopped each time it took this on, perhaps out of memory or on a failing "
                "GPU. Try a smaller corpus."
            )
        self._save(replace(self.training, attempts=self.training.attempts + 1))
        self.scheduler.report(self.training.id, TrainingStatus(f"Preparing the {self._label}"))
        began = time.monotonic()
        with on_stop(lambda: self._save(replace(self.training, attempts=self.training.attempts - 1))):
            trainer = self._trainer()
        with unsaved:
            self._run_steps(trainer, max(_TURN_SECONDS, _OVERHEAD * (time.monotonic() - began) / 4))

    def _run_steps(self, trainer: Trainer, pause: float) -> None:
        """Until it is finished, or another space's turn. `pause` is the time between checkpoints."""
        saved = time.monotonic()
        while not trainer.finished:
            self._check_still_mine()
            self.scheduler.report(self.training.id, _status(trainer, self._label))
            trainer.run(_STEP_SECONDS)
            if (time.monotonic() - saved > pause or told_to_stop()) and not trainer.finished:
                began = time.monotonic()
                if (self._checkpoint(trainer) and self.scheduler.waiting()) or told_to_stop():
                    self._save(replace(self.training, attempts=0))
                    self.scheduler.report(self.training.id, TrainingStatus("Waiting for its next turn", trainer.done))
                    return
                saved, pause = time.monotonic(), max(pause, _OVERHEAD * (time.monotonic() - began))
        self._publish(trainer)

    def _checkpoint(self, trainer: Trainer) -> bool:
        """False if Redis has no room for it. The finished RNN is far smaller, and may fit."""
        with contextlib.suppress(Refusal), Builder(self.store) as builder:
            self._save(replace(self.training, checkpoint=builder.stage(trainer.checkpoint()), attempts=1))
            return True
        return False

    def _gather(self) -> None:
        """Make one model of a corpus that has several: its sources, and the newest lines of its channels."""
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
        if not (model := self._intact(self.training.model)):
            self._gather()
            model = self.store.read(self.training.model)
        engine, training = self.runtime.engine(self.training.engine), self.training
        if not isinstance(engine, Trainable):
            raise Refusal(f"The {self._label} is not available here.")
        return engine.trainer(SuffixIndex.from_bytes(model), training.minutes, self._intact(training.checkpoint))

    def _intact(self, blob: str | None) -> bytes | None:
        """The lines are enough to begin again."""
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
        self._check_still_mine()
        self.scheduler.report(self.training.id, TrainingStatus(why, failed=True))
        self._save(None)

    def _save(self, training: Training | None, model: TrainedModel | None = None) -> None:
        """Only if the lesson is as this worker left it, so that text removed meanwhile is never published."""

        def change(catalog: Catalog) -> None:
            key = self._key_in(catalog)
            del catalog.trainings[key]
            if training:
                catalog.trainings[key] = training
            if model:
                catalog.trained_models[key] = model

        self.store.update(self.space, change)
        self.training = training or self.training

    def _check_still_mine(self) -> None:
        if not self.scheduler.holds_lock():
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
