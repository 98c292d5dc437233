"""Errors that end a job without being a bug or a refusal."""

from core.jobs import NeedsRebuild


class RebuildNeeded(Exception):
    def __init__(self, space: str, blob: str) -> None:
        self.result = NeedsRebuild(space, blob)


class Unwanted(Exception):
    """The sender of a change stopped waiting for it while it ran."""
