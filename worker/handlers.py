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
    changes.Train: "changing.training:train",
    changes.Forget: "changing.editing:forget",
    changes.Rollback: "changing.editing:rollback",
    changes.Alias: "changing.editing:alias",
    changes.Rename: "changing.editing:rename",
    changes.Share: "changing.editing:share",
    changes.Repair: "changing.repairing:repair",
    community.Learn: "changing.following:learn",
    community.ApplyEvents: "community.tending:apply_events",
    community.Export: "community.exporting:export",
    figures.GetStats: "performing.figures:get_stats",
    figures.Similar: "performing.meanings:similar",
    lessons.ListTrainings: "teaching.lessons:list_trainings",
    lessons.CancelTraining: "teaching.lessons:cancel_training",
    lessons.RunTraining: "teaching.studying:run_training",
    lessons.FindDevice: "teaching.studying:find_device",
    listing.ListVoices: "performing.listing:list_voices",
    listing.FindVoice: "performing.listing:find_voice",
    listing.FindCast: "performing.listing:find_cast",
    listing.ListChannels: "performing.listing:list_channels",
    listing.Suggest: "performing.listing:suggest",
    listing.ListSources: "performing.listing:list_sources",
    operations.Restore: "changing.restoring:restore",
    rewording.Predict: "performing.predicting:predict",
    rewording.Spin: "performing.spinning:spin",
    speaking.Speak: "performing.speaking:run_speak",
}
# Loaded before the first job. Other queues' libraries take seconds and hundreds of megabytes, and may go unused.
_WARM_UPS = {SPEAK: "performing.speaking:warm_up", BUILD: "changing.training:warm_up"}


@cache
def handler_for(kind: type) -> Handler:
    return cast(Handler, resolve_name(f"worker.{_HANDLERS[kind]}"))


def warm_up(queue: str) -> None:
    if queue in _WARM_UPS:
        resolve_name(f"worker.{_WARM_UPS[queue]}")()
        for kind in _HANDLERS:
            if getattr(kind, "default_queue", None) == queue:
                handler_for(kind)


def pong(job: Ping, context: Context) -> Done:
    return Done("")
