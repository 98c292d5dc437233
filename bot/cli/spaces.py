"""`bray spaces`."""

import sys
from argparse import ArgumentParser

from bot.cli.operating import megabytes, moment, opened, shown
from bot.processes.supervisor import Supervisor
from core.corpora.catalog import SHARED, Corpus, TrainedModel
from core.engines.specs import ENGINES
from core.errors import Refusal
from core.settings import load_settings
from core.store.events import EventQueue
from core.store.store import Store
from core.store.usage import SpaceUsage, all_usage
from core.text.numbers import counted


def spaces(parser: ArgumentParser, arguments: list[str], supervisor: Supervisor) -> None:
    parser.add_argument("--wipe", metavar="SPACE", help="remove all that is kept of this space, for good")
    parser.add_argument("--yes", action="store_true", help="do not ask first")
    given = parser.parse_args(arguments)
    if given.yes and given.wipe is None:
        parser.error("--yes goes with --wipe")
    with opened(load_settings()) as store:
        if given.wipe is None:
            print("\n".join(map(_described, all_usage(store))) or "No space has anything yet. Begin with: bray")
        else:
            _wipe(store, given.wipe, given.yes)


def _wipe(store: Store, space: str, sure: bool) -> None:
    if not (found := next((one for one in all_usage(store) if one.space == space), None)):
        raise Refusal(f"Nothing is kept of a space called {shown(space)}. `bray spaces` lists them.")
    if space == SHARED and found.catalog:
        raise Refusal("Every space reads the shared one. Remove a corpus with !forget, in: bray chat --space shared")
    if not sure:
        warning = (
            f"{_described(found)}\n"
            "A wipe removes its corpora, settings, audit and members' opt-outs, and no backup restores it here."
        )
        if not sys.stdin.isatty():
            raise Refusal(f"{warning} If you are sure, add --yes.")
        print(f"{warning}\nWipe it? [y/N] ", end="", flush=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise Refusal("I have changed nothing.")
    EventQueue(store).wipe(space)
    print(f"I have wiped {shown(space)}.")


def _described(usage: SpaceUsage) -> str:
    due = f". To be wiped at {moment(usage.wipe_due)}" if usage.wipe_due else ""
    if not usage.catalog:
        return f"{shown(usage.space)}: damaged. Restore it from a backup, or wipe it{due}"
    corpora = usage.catalog.corpora
    count = "1 corpus" if len(corpora) == 1 else f"{len(corpora):,} corpora"
    words = counted(sum(corpus.all_words for corpus in corpora.values()), "word")
    rows = (f"  {_corpus(corpora[key], usage.catalog.trained_models.get(key))}" for key in sorted(corpora))
    return "\n".join([f"{shown(usage.space)}: {count}, {words}, {megabytes(usage.size)}{due}", *rows])


def _corpus(corpus: Corpus, trained: TrainedModel | None) -> str:
    facts = [counted(corpus.all_words, "word")]
    facts += [counted(len(corpus.sources), "source")] if corpus.sources else []
    facts += [f"{ENGINES[trained.engine].article} {ENGINES[trained.engine].label}"] if trained else []
    facts += [f"{'learns' if one.following else 'learned'} from #{shown(one.info.name)}" for one in corpus.channels]
    return f"{shown(corpus.name)}: {', '.join(facts)}"
