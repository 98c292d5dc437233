"""Refuses chat exports that Bray recognises but cannot read. As plain text, their lines would have no authors."""

import re

from core.readers.unreadable import Unreadable

_SAMPLE_CHARS = 200_000
_PAGES = {
    "DiscordChatExporter's HTML; export the chat again as JSON": r"""class=["']?chatlog\b|\.chatlog__""",
    "Telegram's HTML export; export the chat again as JSON": r'class="(?:message (?:default|service)|from_name)',
    "an IRC log made into a web page; send the plain log": r'class="irclog"',
}


def refuse_unsupported_chat(text: str) -> None:
    if text[:1000].lstrip().startswith("<"):
        for cause, pattern in _PAGES.items():
            if re.search(pattern, text[:_SAMPLE_CHARS]):
                raise Unreadable(f"is {cause}.")
