"""What Bray has acknowledged, and the check that its store holds just that."""

import hashlib
import re
import time
from collections import Counter

import msgspec

from benchmarks.faults.rig import PATIENCE, SPACE
from core.corpora.catalog import SHARED
from core.index.suffix_index import SuffixIndex
from core.lines import Line
from core.store import keys
from core.store.staging import LEASE_SECONDS
from tests.support.processes import wait_for
from tests.support.traces import in_memory

_SLACK_SECONDS = 20


class Promises:
    """A request without an acknowledgement may have happened or not, until a check has seen that it did."""

    def __init__(self, rig):
        self.rig, self.store = rig, rig.store
        self.cooldown = None
        self.corpora = {}  # the lists of sources that each may have; the last is the newest
        self.sizes = {}  # lines, by file
        self.words = {}  # the numbers of lines that may hold each; the last is the newest
        self.trained_models = set()
        self.doomed = set()  # the keys that must leave the append-only file
        self._strays = {}  # when each was first seen

    def check(self):
        catalog = wait_for(self._consistent)
        assert self.store.config(SPACE).cooldown == self.cooldown, "a setting was lost"
        for name, allowed in self.corpora.items():
            corpus = catalog.get(name)
            sources = corpus.sources if corpus else ()
            self.corpora[name] = _narrowed(allowed, tuple(source.name for source in sources), f"{name}'s sources")
            assert all(one.chat or one.lines == self.sizes[one.name] for one in sources), "a file was cut short"
            assert not corpus or corpus.lines == sum(one.lines for one in sources), "a model is not of its lines"
            assert not corpus or len(corpus.history) <= len(sources) + 1, "a training happened twice"
        assert self.trained_models <= catalog.trained_models.keys(), "an RNN was never finished"
        counts = Counter(word for blob in self._chats(catalog) for word in self._words_in(blob))
        for word, allowed in list(self.words.items()):
            self.words[word] = _narrowed(allowed, counts[word], "the lines that hold a word")
            if self.words[word] == [0]:
                assert set(in_memory(self.rig.url, word, self.store.codec.key)) <= self.strays(), "erased text is kept"
                del self.words[word]
        self.strays()
        assert not re.search(r"ERROR (bot|core|worker)\b", self.rig.log), "a bug was logged"

    def doom(self, word):
        self.doomed |= {key for key in in_memory(self.rig.url, word, self.store.codec.key) if keys.kind(key) == "blob"}

    def strays(self):
        """The blobs that no catalog names. Each must be on its way out."""
        lives = {key.decode(): self.store.redis.ttl(key) for key in self.store.redis.scan_iter(keys.blob("*"), 1000)}
        named = {keys.blob(blob) for space in (SPACE, SHARED) for blob in self.store.catalog(space).blobs}
        strays = {key for key in lives if key not in named and self.store.redis.exists(key)}
        for key in strays:
            age = time.monotonic() - self._strays.setdefault(key, time.monotonic())
            assert 0 <= lives[key] <= LEASE_SECONDS and age < LEASE_SECONDS + _SLACK_SECONDS, "a chunk is orphaned"
            if lives[key] < LEASE_SECONDS - _SLACK_SECONDS:  # nobody is renewing it
                self.doomed.add(key)
        return strays

    def check_at_last(self):
        """Wait until the last leftover has lapsed, and has left the disk along with all that was erased."""
        while self.strays():
            time.sleep(1)
        wait_for(lambda: time.sleep(0.5) or not self._on_disk(), PATIENCE)
        return len(self._strays)

    def _consistent(self):
        """The catalog, if all that it names is whole. None if it changed meanwhile."""
        revision, catalog = self.store.revisions(SPACE), self.rig.catalog
        try:
            for blob in catalog.blobs:
                assert self.store.redis.ttl(keys.blob(blob)) == -1, "a catalog names a blob that is gone or will go"
            for corpus in catalog.corpora.values():
                for source in corpus.all_sources:
                    assert hashlib.sha256(self.store.read(source.blob)).hexdigest() == source.lines_digest
                for model, _ in corpus.models:
                    SuffixIndex.from_bytes(self.store.read(model))  # which refuses one that is cut short
        except Exception:
            if self.store.revisions(SPACE) == revision:
                raise
            return None
        return catalog

    def _chats(self, catalog):
        for corpus in catalog.corpora.values():
            yield from (part.blob for part in (*(one for one in corpus.all_sources if one.chat), *corpus.segments))

    def _words_in(self, blob):
        lines = msgspec.json.decode(self.store.read(blob), type=list[Line])
        return [word for line in lines for word in set(re.findall(r"zq\w+", line.text))]

    def _on_disk(self):
        files = self.rig.disk
        return self.doomed & {key.decode() for key in re.findall(rb"bray:blob:[0-9a-f]{24}(?:\.unfinished)?", files)}


def _narrowed(allowed, found, what):
    assert found in allowed, f"{what}: {found}, and not one of {allowed}"
    return allowed[allowed.index(found) :]
