"""Jobs that edit a corpus."""

from core.jobs import Change, Done


class Forget(Change[Done]):
    source: str | None = None
    sure: bool = False


class Rollback(Change[Done]):
    pass


class Alias(Change[Done]):
    old: str
    new: str


class Rename(Change[Done]):
    new: str


class Share(Change[Done]):
    open: bool
