"""The job behind `bray restore`, which only the operator can run."""

from core.jobs import Change, Result


class Restored(Result):
    wiped: bool = False  # the space was wiped after the backup, so it was not restored
    erasures: int = 0  # erasures made after the backup that removed something from it
    stopped: int = 0  # channels that the backup followed, and that are not followed now
    retraining: int = 0  # trained models that had seen erased text


class Restore(Change[Restored]):
    backup: str  # the backup's id
    space_data: str  # a staged blob
