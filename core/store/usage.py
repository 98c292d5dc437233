"""What each space holds, as the operator sees it."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from core.config import Config
from core.corpora.catalog import SHARED, Catalog
from core.store import keys, state
from core.store.codec import Damaged
from core.store.events import EventQueue
from core.store.snapshot import spaces
from core.store.store import Store

_LEFT_AFTER_WIPE = {"ledger", "catalog", "revision"}  # the only keys of a wiped space; its catalog is empty


@dataclass(frozen=True)
class SpaceUsage:
    space: str
    catalog: Catalog | None  # None if it is damaged
    size: int  # in Redis's memory, in bytes
    wipe_due: float | None


def all_usage(store: Store) -> Iterator[SpaceUsage]:
    for space, kinds in spaces(store).items():
        found = usage_of(store, space)
        if not found.catalog or found.catalog.corpora or kinds - _LEFT_AFTER_WIPE:
            yield found


def usage_of(store: Store, space: str) -> SpaceUsage:
    try:
        catalog = store.catalog(space)
    except Damaged:
        catalog = None
    pipe = store.redis.pipeline(transaction=False)
    for key in (
        *keys.of_space(space),
        keys.state(state.AUDIT.name, space),
        *map(keys.blob, catalog.blobs if catalog else ()),
    ):
        pipe.memory_usage(key, samples=0)
    return SpaceUsage(space, catalog, sum(filter(None, pipe.execute())), EventQueue(store).wipe_due(space))


def is_in_use(space: str, catalog: Catalog | None, config: Config, starters: Collection[str]) -> bool:
    """Whether a space has settings, or any corpus besides the starters. `starters` has their files' digests."""
    return config != Config() or any(
        space != SHARED or corpus.channels or any(source.file_digest not in starters for source in corpus.sources)
        for corpus in (catalog or Catalog()).corpora.values()
    )


def spaces_in_use(store: Store, starters: Collection[str]) -> Iterator[str]:
    for space in spaces(store):
        try:
            if is_in_use(space, store.catalog(space), store.config(space), starters):
                yield space
        except Damaged:
            yield space
