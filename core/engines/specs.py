"""The list of engines. The bot knows them only from here, and a new engine edits no other file outside its folder."""

from typing import NamedTuple


class Spec(NamedTuple):
    name: str  # of its folder, and for `--engine`
    label: str  # what replies call it
    queue: str  # its own, since slow jobs must not block quick ones
    train_queue: str | None = None  # None if it stores nothing for a corpus
    wait: float = 0  # seconds before the Markov model's answer is used instead
    long_wait: float = 0  # the same, for a member who named the engine or gave a seed
    tools: bool = False  # it is a `WordModel`, so `!predict`, `!spin` and `!similar` can use it
    article: str = "a"  # before its label
    job_seconds: float = 9  # the longest that one of its jobs may run
    at_once: int = 2  # jobs that one space may have in its queue
    most_lines: int = 20  # for one `--count`


MARKOV = Spec("markov", "Markov model", "speak", tools=True)
TRANSFORMER = Spec(
    "transformer", "transformer", "transformer", wait=15, long_wait=120, job_seconds=120, at_once=1, most_lines=3
)
ENGINES = {
    spec.name: spec
    for spec in (
        MARKOV,
        Spec("rnn", "RNN", "rnn-speak", "rnn-train", wait=1.75, long_wait=30, tools=True, article="an"),
        TRANSFORMER,
    )
}

BY_QUEUE = {spec.queue: spec for spec in ENGINES.values()}
TRAINABLE = [spec for spec in ENGINES.values() if spec.train_queue]  # `!train --minutes` means the first
TRAIN_QUEUES = {spec.train_queue: spec for spec in TRAINABLE if spec.train_queue}
# The queues whose workers compute on BRAY_DEVICE.
DEVICE_QUEUES = (*(spec.queue for spec in ENGINES.values() if spec is not MARKOV), *TRAIN_QUEUES)
