"""What the behaviour tests need from each platform: a person who types and reads."""

from dataclasses import dataclass, field


@dataclass
class Seen:
    """Bray's final answer, as a person would see it."""

    text: str  # as displayed: escapes undone, zero-width spaces gone, a note on a row of its own
    voice: str | None = None  # the name it was posted under, if not Bray's
    files: dict[str, bytes] = field(default_factory=dict)


class Driver:
    """`async with SomeDriver(router, settings) as driver` serves one new, empty space on its platform."""

    space: str
    pings: list[str]  # everybody whom the platform would have notified so far
    posts: list[Seen]  # every message that Bray has sent, each as last edited

    async def say(self, text, *, files=None, admin=True, user="ann", channel="general", direct=False):
        """Type `text`, wait until Bray has dealt with it, and return a Seen, or None after silence.

        `files` maps names to bytes. Users are "ann" and "bob"; channels are "general" and "mods".
        """
        raise NotImplementedError

    def mention(self, name):
        """What is sent when a person picks "@bob" or "#mods" while typing."""
        raise NotImplementedError


class PublicDriver(Driver):
    """Discord's or Slack's. Each method returns once Bray has dealt with what it did. "@bray" can be mentioned too."""

    privately: dict[str, list[Seen]]  # by user: what only they were shown; none of it is in `posts`

    def remember(self, text, *, user="ann", channel="general", thread=None, bot=False):
        """Put an old message in a channel's history, or in the thread under the message `thread`. Gives its id."""
        raise NotImplementedError

    async def write(self, text, *, user="ann", channel="general", thread=None, bot=False):
        """The same for a new message, which Bray hears."""
        raise NotImplementedError

    async def edit(self, id, text):
        raise NotImplementedError

    async def delete(self, *ids):
        """Several go in one event, where the platform has such a thing."""
        raise NotImplementedError

    async def reply(self, text, *, user="ann"):
        """Reply to Bray's last post, as people do on this platform. Gives what `say` would."""
        raise NotImplementedError

    async def press_remove(self, *, user, admin=False):
        """On Bray's last post, which leaves `posts` if it is removed."""
        raise NotImplementedError

    async def press_choice(self, label, *, user):
        """On the last question that has such a button."""
        raise NotImplementedError

    async def make_card(self):
        """Use the message menu on Bray's last post. Gives what `say` would."""
        raise NotImplementedError

    async def set_private(self, channel, private=True):
        """Both channels begin public."""
        raise NotImplementedError

    async def restart(self):
        """Stop the adapter, and start a new one with a new Router. The space stays."""
        raise NotImplementedError

    async def outage(self):
        """The platform drops the connection or loses the server for a moment, and then is back."""
        raise NotImplementedError

    async def kick(self):
        """The space removes Bray."""
        raise NotImplementedError
