"""Every tag and field name in the store and in backups. Renaming one in Python takes `tag=` or `field(name=)`."""

from msgspec import inspect

from core.store.backups.backup_file import BackupSpace, Heading
from core.store.state import KINDS

# A struct to a row: its tag, or [] if its fields go by position, and then its fields. Rows only ever grow.
STORED = {
    "holdings blobs",
    "space catalog config choices events ledger records greeted met leaving starters configured audit",
    "corpora lessons rnns applied purges version",
    "name sources trained history aliases home open channels maker model lines words speakers",
    "name format file_digest lines_digest blob lines size chat people synonyms added_by personas other_names",
    "sources trained",
    "room began following bookmark reading full segments deleted",
    "id name private",
    "[] blob model lines words size first last",
    "[] name lines words",
    "id began minutes model seen speakers checkpoint attempts until engine",
    "id weights picture seen best n_gram seconds device minutes until due engine",
    "[] seconds train alone mixed",
    "Purged at author since until channel id",
    "prefix voice trainers channels cooldown avatars slurs blocked muted chatter retention"
    " content names personas talk by_channel disabled daily pictures",
    "voice cooldown names content disabled",
    "minute voice since",
    "by_channel",
    "id question opener opened thread guesses",
    "line choices answer speaker path prompt source",
    "[] name choice",
    "used",
    "by_member",
    "[] name right guesses",
    "text path user",
    "day",
    "png",
    "lines members talks scene",
    "voice until",
    "paths names subject engine members",
    "learned voice erased handle",
    "Heard room lines after bookmark id",
    "[] text speaker author message time thread local",
    "Mark id",
    "Deleted channel messages instead id",
    "ThreadDeleted channel thread id",
    "Erased member handle id",
    "Forgotten digests channels corpus id",
    "Wiped id",
    "[] token time record",
    "id made",
    "job asked_by user",
    "place text voice engine style count",
    "[] space channels voice censor members",
    "[] id name asking",
    "order temperature words about",
    "time user name channel command words voice admin ok",
}


def rows(kind):
    if isinstance(kind, inspect.StructType):
        yield " ".join([kind.tag or "[]" * kind.array_like, *(field.encode_name for field in kind.fields)]).strip()
        inner = [field.type for field in kind.fields]
    else:
        inner = [getattr(kind, name) for name in ("item_type", "value_type") if hasattr(kind, name)]
        inner += getattr(kind, "types", ())
    for one in inner:
        yield from rows(one)


def test_no_stored_name_changes():
    roots = (BackupSpace, Heading, *(kind.record for kind in KINDS))
    assert {row for root in roots for row in rows(inspect.type_info(root))} == STORED
