"""The line of the day."""

import hashlib
import time

from bot.messages import Reply
from bot.services import Services
from core.config import Config
from core.engines.specs import MARKOV
from core.jobs import Origin
from core.jobs.speak import Speak
from core.store.play_records import Said
from core.store.state import DAY, LINES_OF_THE_DAY


async def line_of_the_day(services: Services, origin: Origin, config: Config, channel: str, voice: str = "") -> Reply:
    """Return a channel's line in a voice: by default, that of its daily post. It is stored, since corpora change."""
    daily, today = config.daily.get(channel), f"{int(time.time() // DAY)} {origin.space} {channel}"
    voice = voice or (daily and daily.voice) or ""
    job = Speak(origin, voice=voice, engine=MARKOV.name, seed=int(_digest(today), 16), today=True)
    spoken = await services.workers.ask(job)
    new = Said(spoken.lines[0], spoken.path)

    def choose(old: Said | None) -> Said:
        return old if old and not config.censor.objects(old.text) else new

    said = choose(await services.store.state.update(LINES_OF_THE_DAY, origin.space, _digest(today + new.path), choose))
    return Reply(said.text, note="The line of the day.", voice=spoken.voice, engine=spoken.engine, said=said)


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=6).hexdigest()
