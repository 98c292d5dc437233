"""Who may remove text from a corpus: an admin or its maker. Any other trainer may remove only what they added."""

from core.corpora.catalog import Corpus
from core.errors import Refusal
from core.jobs import Origin


def check_may_remove(origin: Origin, old: Corpus, new: Corpus) -> None:
    """Refuse a change from `old` to `new` that loses somebody else's text, whichever command asks for it."""
    if origin.admin or (origin.user and origin.user == old.maker):
        return
    files = {source.file_digest for source in new.sources}
    lines = {source.lines_digest for source in new.sources}
    removed = [one for one in old.sources if one.file_digest not in files and one.lines_digest not in lines]
    others = any(not source.added_by or source.added_by != origin.user for source in removed)
    if others or len(new.channels) < len(old.channels) or not new.exists:
        raise Refusal(f"Somebody else made {old.name}, so only they or an admin can remove that. Nothing has changed.")
