"""Every Redis key. Names that people choose are values, never keys."""

from urllib.parse import quote, unquote

FORMAT = "bray:format"
TRAINING_QUEUE = "bray:rota"  # spaces with a model to train, scored by when each last ran
EVENT_QUEUE = "bray:chores"  # spaces with events to apply or other scheduled work, scored by due time
AOF_REWRITES = "bray:scrubs"  # requests to rewrite the append-only file, scored by due time
MET = "bray:met"  # the Discord and Slack spaces that Bray has joined
REVEALS = "bray:reveals"  # rounds that have a clock, as "space channel id", scored by when each ends
WORKER_STATS = "bray:vitals"  # workers' recent `WorkerStats`, scored by time
STAGED = "bray:staged"  # staged blobs that are not yet known to be committed or dropped
DURABLE = "bray:durable"  # a dummy write for WAITAOF to wait on
AOF_REPAIRED = "bray:mended"  # marks the write failures that the last AOF rewrite repaired
KEY_CHECK = "bray:seal"  # a known value, encrypted with the store's key: see `key_check`
FREED = "bray:freed"  # a pub/sub channel: the blobs and catalogs that caches must drop
EVERYTHING = "bray:*"
ALL_HEARTBEATS = "bray:pulse:*"
# The kinds of key whose values the codec wrote, besides those of `state.KINDS`.
ENCODED = {
    "catalog",
    "spare",
    "config",
    "blob",
    "members",
    "channels",
    "events",
    "ledger",
    "status",
    "wanted",
}
SEEDS = "bray:seeds"  # a digest of the starter corpora last loaded


def kind(key: str) -> str:
    return key.split(":")[1]


def _in_space(space: str, what: str) -> str:
    return f"bray:{what}:{quote(space, safe=':')}"


def catalog(space: str) -> str:
    return _in_space(space, "catalog")


def catalog_copy(space: str) -> str:
    """A second copy of the catalog, since unlike a model it cannot be rebuilt."""
    return _in_space(space, "spare")


def revision(space: str) -> str:
    """A random token that changes whenever the catalog does."""
    return _in_space(space, "revision")


def config(space: str) -> str:
    return _in_space(space, "config")


def greeted(space: str) -> str:
    return _in_space(space, "greeted")


def members(space: str) -> str:
    return _in_space(space, "members")


def channels(space: str) -> str:
    """A copy of the catalog's channels, which the bot reads for each message."""
    return _in_space(space, "channels")


def events(space: str) -> str:
    return _in_space(space, "events")


def ledger(space: str) -> str:
    """A list of all the space's erasures, without any text."""
    return _in_space(space, "ledger")


def leaving(space: str) -> str:
    """When a space that has removed Bray is to be wiped."""
    return _in_space(space, "leaving")


def of_space(space: str) -> list[str]:
    """Return the keys of a space's permanent records, without blobs."""
    return [key(space) for key in (catalog, revision, config, greeted, members, channels, events, ledger, leaving)]


def space_of(key: str) -> str:
    """Return the space that a key from `of_space` belongs to."""
    return unquote(key.split(":", 2)[2])


def restored(backup_id: str) -> str:
    """The spaces that an unfinished restore has done."""
    return f"bray:restored:{backup_id}"


def tries(space: str) -> str:
    """How often each of the space's events has been started and not finished."""
    return _in_space(space, "tries")


def heard(space: str) -> str:
    """The space's learned channels, each scored by the time up to which no message was missed."""
    return _in_space(space, "heard")


def compared(space: str) -> str:
    """How far each channel's unfinished comparison with its history has come."""
    return _in_space(space, "compared")


def receipt(event_id: str) -> str:
    return f"bray:receipt:{event_id}"


def jobs(space: str) -> str:
    return _in_space(space, "jobs")


def blob(blob_id: str) -> str:
    return f"bray:blob:{blob_id}"


def inbox(inbox_id: str) -> str:
    return f"bray:inbox:{inbox_id}"


def pending(job_id: str) -> str:
    """Exists while somebody waits for the job."""
    return f"bray:wanted:{job_id}"


def lease(job_id: str) -> str:
    """Exists while a worker holds the job."""
    return f"bray:lease:{job_id}"


def cancelled(job_id: str) -> str:
    return f"bray:cancelled:{job_id}"


def lock(scheduler: str, space: str) -> str:
    """Exists while a worker holds the space's lock in this scheduler."""
    return _in_space(space, f"turn:{kind(scheduler)}")


def status(training_id: str) -> str:
    return f"bray:status:{training_id}"


def heartbeat(role: str, host: str = "") -> str:
    """Exists while a worker for the queue `role`, or the bot, is running: on `host`, or by default on any."""
    return f"bray:pulse:{role}:{quote(host)}"


def state(kind: str, space: str, token: str | None = None) -> str:
    """The key of a `state.Kind`'s log, or with a token, of one record."""
    return _in_space(space, kind) + ("" if token is None else f":{quote(token)}")


def seen(event: str) -> str:
    return f"bray:seen:{quote(event, safe=':')}"


def starts(platform: str) -> str:
    return f"bray:starts:{platform}"
