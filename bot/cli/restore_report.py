"""What `bray restore` says about a space that did not come back exactly as it was saved."""

from bot.cli.operating import shown
from core.config import Config
from core.corpora.catalog import Catalog, Corpus
from core.engines.specs import TRAINABLE
from core.jobs.restore import Restored
from core.store.snapshot import SpaceData
from core.text.numbers import counted

_LABELS = {
    "blocked": "blocked phrases",
    "muted": "mutes",
    "by_channel": "channels' own settings",
}  # other settings go by their names in !config


def remark(result: Restored, saved: SpaceData, restored: SpaceData) -> str:
    if result.wiped:
        return "Not restored: it has been wiped since, or was due to be."
    kept = [*_kept_settings(saved.config, restored.config), *_kept_for_corpora(saved.catalog, restored.catalog)]
    models = counted(result.retraining, TRAINABLE[0].label)
    remarks = {
        f"Left out what was removed by {counted(result.erasures, 'later erasure')}.": result.erasures,
        f"{models} had seen erased text, and will be trained again.": result.retraining,
        f"Learning stays off in {counted(result.stopped, 'channel')}, until an admin sends !learn on.": result.stopped,
        f"Kept what is stricter here than in the backup: {', '.join(kept)}.": kept,
    }
    return " ".join(text for text, holds in remarks.items() if holds)


def _kept_settings(saved: Config, restored: Config) -> list[str]:
    return [
        _LABELS.get(name, name) for name in Config.__struct_fields__ if getattr(saved, name) != getattr(restored, name)
    ]


def _kept_for_corpora(saved: Catalog | None, restored: Catalog | None) -> list[str]:
    kept = []
    for before in saved.corpora.values() if saved else ():
        if restored and (after := restored.get(before.name)):
            if before.open and not after.open:
                kept.append(f"{shown(after.name)} stays unshared")
            if _exports(before, people=True) & _exports(after, people=False) - _exports(before, people=False):
                kept.append(f"the people in {shown(after.name)} stay anonymous")
    return kept


def _exports(corpus: Corpus, *, people: bool) -> set[str]:
    return {source.file_digest for source in corpus.sources if source.people == people}
