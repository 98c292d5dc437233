"""Which function runs each type of job. A process imports only what the jobs of its own queue need."""

from collections.abc import Callable
from functools import cache
from pkgutil import resolve_name
from typing import Any, cast

from core.jobs import (
    BUILD,
    SPEAK,
    Done,
    Ping,
    changes,
    community,
    figures,
    lessons,
    listing,
    operations,
    rewording,
    speaking,
)
from core.jobs.orders import AnyResult
from worker.context import Context

Handler = Callable[[Any, Context], AnyResult]

_HANDLERS: dict[type, str] = {
    Ping: "handlers:pong",
    changes.Train: "training:train",
    changes.Forget: "editing:forget",
    changes.Rollback: "editing:rollback",
    changes.Alias: "editing:alias",
    changes.Rename: "editing:rename",
    changes.Share: "editing:share",
    changes.Repair: "repairing:repair",
    community.Learn: "following:learn",
    community.Tend: "tending:tend",
    community.Export: "exporting:export",
    figures.Describe: "figures:describe",
    figures.Similar: "meanings:similar",
    lessons.ListLessons: "lessons:list_lessons",
    lessons.CancelLesson: "lessons:cancel_lesson",
    lessons.Study: "studying:study",
    lessons.FindDevice: "studying:find_device",
    listing.ListVoices: "listing:list_voices",
    listing.FindVoice: "listing:find_voice",
    listing.FindCast: "listing:find_cast",
    listing.ListChannels: "listing:list_channels",
    listing.Suggest: "listing:suggest",
    listing.ListSources: "listing:list_sources",
    operations.Restore: "restoring:restore",
    rewording.Predict: "predicting:predict",
    rewording.Spin: "spinning:spin",
    speaking.Speak: "speaking:run_speak",
}
# Loaded before the first job. Other queues' libraries take seconds and hundreds of megabytes, and may go unused.
_WARM_UPS = {SPEAK: "speaking:warm_up", BUILD: "training:warm_up"}


@cache
def handler_for(kind: type) -> Handler:
    return cast(Handler, resolve_name(f"worker.{_HANDLERS[kind]}"))


def warm_up(queue: str) -> None:
    if queue in _WARM_UPS:
        resolve_name(f"worker.{_WARM_UPS[queue]}")()
        for kind in _HANDLERS:
            if getattr(kind, "lane", None) == queue:
                handler_for(kind)


def pong(job: Ping, context: Context) -> Done:
    return Done("")
