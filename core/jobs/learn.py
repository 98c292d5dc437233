"""The job that turns learning from a channel on or off."""

from core.corpora.channels import ChannelInfo
from core.jobs import Change, Result


class Learning(Result):
    corpus: str
    began: bool  # this job turned learning on


class Learn(Change[Learning]):
    """Start, change or stop learning from a channel.

    If `corpus` is empty, the channel keeps its corpus, or gets a new one named after the channel.
    """

    info: ChannelInfo
    following: bool
    reading: bool
