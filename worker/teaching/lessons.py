"""Begins, lists and cancels the training of RNNs. `studying` does the training."""

from core.corpora.catalog import FEWEST_WORDS, Catalog, Corpus, Lesson
from core.errors import Refusal
from core.jobs import Done
from core.jobs.changes import Train
from core.jobs.lessons import CancelLesson, Lessons, ListLessons
from core.store.timetable import Timetable
from core.text.names import name_key
from core.text.numbers import counted
from worker.context import Context


def enrol(job: Train, corpus: Corpus, context: Context) -> str:
    """Return the lesson's id. One already under way on the same text goes on, and is not begun twice."""
    if corpus.all_words < FEWEST_WORDS:
        raise Refusal(
            f"An RNN needs {FEWEST_WORDS:,} words, and {corpus.name} has {corpus.all_words:,}. Add more text first."
        )
    key, chosen = name_key(corpus.name), context.order.id

    def change(catalog: Catalog) -> None:
        nonlocal chosen
        latest, running = catalog.require(corpus.name), catalog.lessons.get(key)
        if running and running.seen == latest.fingerprints and job.minutes in (None, running.minutes):
            chosen = running.id
            return
        if not running and len(catalog.lessons) >= (most := context.shop.setup.max_queued_jobs):
            raise Refusal(f"This server already has {counted(most, 'RNN')} waiting. Try again when !jobs shows fewer.")
        chosen = context.order.id
        catalog.lessons[key] = Lesson.of(latest, job.minutes, chosen)

    context.shop.store.update(job.place.space, change)
    return chosen


def list_lessons(job: ListLessons, context: Context) -> Lessons:
    catalog, rota = context.shop.stage(job.place).own.catalog, Timetable(context.shop.store)
    return Lessons(
        [
            (lesson.id, catalog.corpora[key].name, lesson.began, rota.status(job.place.space, lesson.id))
            for key, lesson in catalog.lessons.items()
        ]
    )


def cancel_lesson(job: CancelLesson, context: Context) -> Done:
    def change(catalog: Catalog) -> None:
        catalog.lessons = {key: lesson for key, lesson in catalog.lessons.items() if lesson.id != job.id}

    context.shop.store.update(job.place.space, change)
    return Done("")
