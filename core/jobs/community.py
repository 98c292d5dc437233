"""Learning from channels, and members' own lines."""

from typing import ClassVar

from core.corpora.channels import ChannelInfo
from core.jobs import BUILD, Change, Done, Job, Result


class Learning(Result):
    corpus: str
    began: bool  # this job turned it on


class Exported(Result):
    lines: int
    name: str
    data: bytes


class Learn(Change[Learning]):
    """Without a name for the corpus, the channel keeps the one that it has, or gives its own to a new one."""

    info: ChannelInfo
    following: bool
    reading: bool


class ApplyEvents(Job[Done], tag="Tend"):
    """Carry out a space's events, and whatever else is due in it. With no space, those of any that wait."""

    default_queue: ClassVar[str] = BUILD


class Export(Job[Exported]):
    default_queue: ClassVar[str] = BUILD
    member: str


Jobs = Learn | ApplyEvents | Export
Results = Learning | Exported
