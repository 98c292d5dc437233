"""Learning from channels, and members' own lines."""

from core.corpora.channels import ChannelInfo
from core.jobs import Change, Result


class Learning(Result):
    corpus: str
    began: bool  # this job turned it on


class Learn(Change[Learning]):
    """Without a name for the corpus, the channel keeps the one that it has, or gives its own to a new one."""

    info: ChannelInfo
    following: bool
    reading: bool
