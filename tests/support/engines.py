"""One line from an engine, with no store and no worker."""

from core.engines.api import Request
from core.engines.choose import choose_line
from core.engines.markov.speech import MarkovEngine
from core.engines.standalone import StandaloneVoice


def say(index, speaker, prompt, style, seed, *, chat=False, recent=b"", barred=lambda text: False):
    """A Markov line."""
    voice = StandaloneVoice(index, speaker, chat=chat)
    return choose_line(MarkovEngine(), voice, Request(prompt, (), style, seed, recent), barred)
