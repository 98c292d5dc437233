"""The job that compares a channel's stored lines with a part of its history."""

import hashlib
from collections.abc import Iterable
from typing import ClassVar

from core.corpora.channels import Span
from core.jobs import BUILD, Job, Result
from core.lines import Line


class Differences(Result):
    deleted: dict[str, float]  # by message id: when it was written
    edited: list[str]
    missed: list[str]


class Compare(Job[Differences]):
    """Compare the messages that lie in `covered` and not in `compared`. The job carries no text."""

    default_queue: ClassVar[str] = BUILD
    channel: str
    covered: tuple[Span, ...]
    compared: tuple[Span, ...]
    present: list[str]  # the ids of all those messages
    edited: dict[str, str]  # of those that were ever edited: the digest of their lines, by id
    recent: list[str]  # those written during the gap


def digest_of(lines: Iterable[Line]) -> str:
    return hashlib.blake2b("\n".join(line.text for line in lines).encode(), digest_size=8).hexdigest()
