"""A snapshot of a space's permanent records, without blobs."""

from collections import defaultdict
from typing import Any

from msgspec import Struct, field

from core.config import Config
from core.corpora.catalog import SHARED, Catalog
from core.corpora.events import AnyEvent, Erasure
from core.corpora.members import Consent
from core.store import keys, state
from core.store.codec import Damaged
from core.store.store import Store

_PERMANENT_KINDS = {keys.kind(key) for key in keys.of_space("")} | {
    kind.name for kind in state.KINDS if kind.log_length
}


class SpaceData(Struct, omit_defaults=True):
    space: str
    catalog: Catalog | None = None
    config: Config = Config()
    consents: dict[str, Consent] = field(default_factory=dict, name="choices")
    events: list[AnyEvent] = []
    ledger: list[Erasure] = []
    records: dict[str, list[state.Row]] = {}  # by the name of their kind
    greeted: bool = False
    met: bool = False
    leaving: float | None = None
    starters: bytes | None = None  # see keys.SEEDS; only the shared space has it
    configured: bool = False  # `config` was stored, as it is once an admin changes a setting, even back to its default
    audit: list[dict[str, Any]] = []  # only in a backup of format 2

    def __post_init__(self) -> None:
        if self.audit:
            self.records, self.audit = {state.AUDIT.name: [state.Row("", one["time"], one) for one in self.audit]}, []


class Snapshot:
    """Reads a space in one transaction. Only the catalog is decoded at once, since its blobs may soon be freed."""

    def __init__(self, store: Store, space: str) -> None:
        self._space, self._redis, self._codec = space, store.redis, store.codec
        self.damaged = 0  # how many records were damaged and left out
        pipe = store.redis.pipeline().get(keys.catalog(space)).get(keys.config(space)).hgetall(keys.members(space))
        pipe.lrange(keys.events(space), 0, -1).lrange(keys.ledger(space), 0, -1)
        pipe.exists(keys.greeted(space)).sismember(keys.MET, space).get(keys.leaving(space)).get(keys.SEEDS)
        catalog, *self._rest = pipe.execute()
        self.catalog: Catalog | None = self._load(catalog, Catalog)
        self.catalog_damaged = bool(self.damaged)

    def space_data(self) -> SpaceData:
        config, consents, events, ledger, greeted, met, leaving, starters = self._rest
        config = self._load(config, Config)
        return SpaceData(
            self._space,
            self.catalog,
            config or Config(),
            {member.decode(): consent for member, one in consents.items() if (consent := self._load(one, Consent))},
            self._load_all(events, AnyEvent),
            self._load_all(ledger, Erasure),
            {kind.name: rows for kind in state.KINDS if kind.backed_up and (rows := self._rows(kind))},
            bool(greeted),
            bool(met),
            float(leaving) if leaving else None,
            starters if self._space == SHARED else None,
            config is not None,
        )

    def _rows(self, kind: state.Kind[Any]) -> list[state.Row]:
        rows = state.read_rows(self._redis, self._codec, kind, self._space)
        self.damaged += sum(not row.record for row in rows)
        return [row for row in rows if row.record]

    def _load(self, stored: bytes | None, kind: Any) -> Any:
        try:
            return self._codec.load(stored, kind) if stored else None
        except Damaged:
            self.damaged += 1
            return None

    def _load_all(self, stored: list[bytes], kind: Any) -> list[Any]:
        return [value for one in stored if (value := self._load(one, kind))]


def spaces(store: Store) -> dict[str, set[str]]:
    """Return every space that has stored data, sorted, with the kinds of key that it has."""
    found = defaultdict(set, {space.decode(): {keys.kind(keys.MET)} for space in store.redis.smembers(keys.MET)})
    for key in map(bytes.decode, store.redis.scan_iter(keys.EVERYTHING, count=1000)):
        if keys.kind(key) in _PERMANENT_KINDS:
            found[keys.space_of(key)].add(keys.kind(key))
    return dict(sorted(found.items()))
