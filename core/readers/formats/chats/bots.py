"""Tells bots from people in logs that do not mark them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from core.lines import Line
from core.readers.formats.chats.messages import BOTS
from core.readers.reading import Reading

_COMMAND = re.compile(r"[!/.?$][a-zA-Z]")
# Plain "…bot" is not enough: there are people called Talbot.
_BOT_NAME = re.compile(r"(?:Bot|[ _-]bot|^bot|BOT)[\d_]*$|^(?:Chan|Nick|Memo|Oper)Serv$")
_FEWEST_ANSWERS = 10


def without_bots(lines: Iterable[Line], reading: Reading) -> Iterator[Line]:
    """Drop bots' messages. A bot has a bot's name, or mostly speaks straight after someone else's !command."""
    lines = list(lines)
    messages = Counter(line.speaker for line in lines)
    answers = Counter(
        lines[place].speaker
        for place in range(1, len(lines))
        if _COMMAND.match(lines[place - 1].text)
        and not _COMMAND.match(lines[place].text)
        and lines[place].speaker != lines[place - 1].speaker
    )
    bots = {name for name, count in messages.items() if name and _is_bot(name, count, answers[name])}
    for line in lines:
        if line.speaker in bots:
            reading.skipped[BOTS] += 1
        else:
            yield line


def _is_bot(name: str, messages: int, answers: int) -> bool:
    fewest = 1 if "bot" in name.lower() else _FEWEST_ANSWERS
    return bool(_BOT_NAME.search(name)) or answers >= max(fewest, 0.4 * messages)
