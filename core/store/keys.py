"""Every Redis key. Names that people choose are values, never keys."""

from urllib.parse import quote, unquote

FORMAT = "bray:format"
TRAINING_QUEUE = "bray:rota"  # the spaces with an RNN to train, by when each last had a turn
EVENT_QUEUE = "bray:chores"  # the spaces with events to carry out, or something else to come, by when
AOF_REWRITES = "bray:scrubs"  # requests to rewrite the append-only file, by when
MET = "bray:met"  # the spaces on platforms that Bray has been in
WORKER_STATS = "bray:vitals"  # what workers have lately said of themselves, by when
STAGED = "bray:staged"  # the blobs that their writers have yet to account for
DURABLE = "bray:durable"  # written only to be waited for
AOF_REPAIRED = "bray:mended"  # the failures to write that the last rewrite put right
KEY_CHECK = "bray:seal"  # encrypted, if the store is
FREED = "bray:freed"  # not a key but a channel: the blobs and catalogs that caches must drop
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
    """A copy of the catalog, which unlike a model cannot be made again."""
    return _in_space(space, "spare")


def revision(space: str) -> str:
    """Changes whenever the catalog does."""
    return _in_space(space, "revision")


def config(space: str) -> str:
    return _in_space(space, "config")


def greeted(space: str) -> str:
    return _in_space(space, "greeted")


def members(space: str) -> str:
    return _in_space(space, "members")


def channels(space: str) -> str:
    """A copy of part of the catalog, for the bot to consult at each message."""
    return _in_space(space, "channels")


def events(space: str) -> str:
    return _in_space(space, "events")


def ledger(space: str) -> str:
    """Every erasure there has been, without any text."""
    return _in_space(space, "ledger")


def leaving(space: str) -> str:
    """When a space that has removed Bray is to be wiped."""
    return _in_space(space, "leaving")


def of_space(space: str) -> list[str]:
    """All that last, blobs aside."""
    return [key(space) for key in (catalog, revision, config, greeted, members, channels, events, ledger, leaving)]


def space_of(key: str) -> str:
    """For those of `of_space`."""
    return unquote(key.split(":", 2)[2])


def restored(backup_id: str) -> str:
    """The spaces that an unfinished restore has done."""
    return f"bray:restored:{backup_id}"


def tries(space: str) -> str:
    """How often each of its events has been begun and not finished."""
    return _in_space(space, "tries")


def receipt(event_id: str) -> str:
    return f"bray:receipt:{event_id}"


def jobs(space: str) -> str:
    return _in_space(space, "jobs")


def blob(blob_id: str) -> str:
    return f"bray:blob:{blob_id}"


def inbox(inbox_id: str) -> str:
    return f"bray:inbox:{inbox_id}"


def pending(job_id: str) -> str:
    """Lives while somebody waits for the job."""
    return f"bray:wanted:{job_id}"


def lease(job_id: str) -> str:
    """Lives while a worker holds the job."""
    return f"bray:lease:{job_id}"


def cancelled(job_id: str) -> str:
    return f"bray:cancelled:{job_id}"


def lock(scheduler: str, space: str) -> str:
    """Lives while a worker has the space."""
    return _in_space(space, f"turn:{kind(scheduler)}")


def status(training_id: str) -> str:
    return f"bray:status:{training_id}"


def heartbeat(role: str, host: str = "") -> str:
    """Lives while a process serves a queue, or is the bot: on that host, or on any."""
    return f"bray:pulse:{role}:{quote(host)}"


def state(kind: str, space: str, token: str | None = None) -> str:
    """A log of `state.KINDS`, or with a token, one record of another kind."""
    return _in_space(space, kind) + ("" if token is None else f":{quote(token)}")


def seen(event: str) -> str:
    return f"bray:seen:{quote(event, safe=':')}"


def starts(platform: str) -> str:
    return f"bray:starts:{platform}"
