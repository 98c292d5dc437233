"""What only the operator asks for."""

from core.jobs import Change, Result


class Restored(Result):
    wiped: bool = False  # since the backup, so it was not restored
    erasures: int = 0  # later ones, that removed something
    stopped: int = 0  # channels that the backup followed, and that are not followed now
    retraining: int = 0  # RNNs that had seen what was erased


class Restore(Change[Restored]):
    backup: str  # its id
    space_data: str  # a staged blob
