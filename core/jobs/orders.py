"""Jobs and results as they travel."""

from msgspec import Struct

from core.jobs import (
    Crashed,
    Done,
    NeedsRebuild,
    Ping,
    Progress,
    Refused,
    changes,
    community,
    figures,
    lessons,
    listing,
    operations,
    rewording,
    speaking,
)

AnyJob = (
    Ping
    | changes.Jobs
    | community.Jobs
    | figures.Jobs
    | lessons.Jobs
    | listing.Jobs
    | operations.Jobs
    | rewording.Jobs
    | speaking.Jobs
)  # fmt: skip
AnyResult = (
    Progress | Refused | Crashed | NeedsRebuild | Done
    | changes.Results
    | community.Results
    | figures.Results
    | lessons.Results
    | listing.Results
    | operations.Results
    | rewording.Results
    | speaking.Results
)  # fmt: skip


class JobEnvelope(Struct, array_like=True):
    """A job as Celery carries it."""

    id: str
    inbox: str
    job: AnyJob
    sent: float = 0  # when


class ResultEnvelope(Struct, array_like=True):
    id: str
    result: AnyResult
